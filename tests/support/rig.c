#include "tests/support/rig.h"

#include "tests/support/maps.h"
#include "tests/support/test.h"

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool fill_pipe(client *self, const sp_packet *packet) {
    for (; self->unsent_from < packet->size && self->written - self->delivered < PIPE_BYTES;
         self->unsent_from++)
        self->pipe[self->written++ % PIPE_BYTES] = packet->bytes[self->unsent_from];
    if (self->unsent_from < packet->size) return false;
    self->unsent_from = 0;
    return true;
}

static bool write_packet(void *socket, sp_packet *packet) {
    client *self = socket;
    require(!self->unsent[0]);
    if (fill_pipe(self, packet)) return true;
    self->unsent[0] = sp_packet_retain(packet);
    return false;
}

static void close_socket(void *socket, sp_packet *goodbye) {
    client *self = socket;
    self->connection = NULL;
    self->unsent[1] = sp_packet_retain(goodbye);
}

static void drop_match(rig *world, int index) {
    sp_field_cache_destroy(world->matches[index].cache);
    sp_live_release(world->matches[index].live);
    world->matches[index] = world->matches[--world->match_count];
}

/* Returns false if it failed, and has been dropped. */
static bool prepare_match(rig *world, int index) {
    sp_live_match *live = world->matches[index].live;
    sp_live_prepare(live);
    world->wake_at = world->now;
    if (sp_live_state_of(live) == SP_LIVE_FAILED) {
        drop_match(world, index);
        return false;
    }
    if (!sp_live_source(live))
        world->matches[index].cache = sp_field_cache_create(&sp_live_layout(live)->tree);
    return true;
}

static bool play(void *context, sp_live_match *live) {
    rig *world = context;
    if (world->match_count == RIG_MATCHES) return false;
    world->matches[world->match_count].live = sp_live_retain(live);
    world->matches[world->match_count].cache = NULL;
    world->matches[world->match_count++].next_tick = world->now + world->build_time;
    if (!world->build_time) prepare_match(world, world->match_count - 1);
    return true;
}

static void draw(void *context, void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)sp_random(&((rig *)context)->chance, 256);
}

static void log_text(void *context, const char *line) {
    rig *world = context;
    if (strlen(world->log) + strlen(line) + 2 > sizeof world->log) world->log[0] = '\0';
    size_t used = strlen(world->log);
    snprintf(world->log + used, sizeof world->log - used, "%s\n", line);
}

static void log_json(void *context, const char *json) {
    ((rig *)context)->logged_results += strstr(json, "{\"event\":\"result\"") == json;
    log_text(context, json);
}

static int64_t unix_time(void *context) {
    return RIG_EPOCH + ((const rig *)context)->now / SP_SECOND;
}

void rig_use_store(rig *world, const char *path) {
    sp_store_destroy(world->services.store);
    sp_error error;
    world->services.store = sp_store_create(
        &(sp_store_config){path ? path : ":memory:", unix_time, .warn = log_text, .context = world},
        &error);
    if (!world->services.store) fail_msg("%s", error.text);
}

rig *rig_create(void) {
    rig *world = calloc(1, sizeof *world);
    require(world);
    world->catalog.maps[0] = (sp_named_map){.name = "yard", .map = make_map(MAP_PILLARS, 96, 64)};
    world->catalog.maps[1] =
        (sp_named_map){.name = "field", .map = make_map(MAP_PILLARS, 256, 192)};
    world->catalog.count = 2;
    world->config = (sp_game_config){.catalog = &world->catalog,
                                     .main.settings = {world->catalog.maps, 2, sp_rules_default()},
                                     .main.bot = SP_BOT_CHASER,
                                     .seed = 1,
                                     .operator_token = RIG_TOKEN};
    world->services = (sp_services){.write = write_packet,
                                    .close = close_socket,
                                    .play = play,
                                    .random = draw,
                                    .unix_time = unix_time,
                                    .log_text = log_text,
                                    .log_json = log_json,
                                    .context = world};
    sp_options_reset(SP_LIMIT_OPTIONS, &world->config.limits);
    world->now = 1000 * SP_SECOND;
    return world;
}

void rig_start(rig *world) {
    world->lobby = sp_lobby_create(&world->config, &world->services, world->now);
    require(world->lobby);
    world->routes = sp_routes_create(world->lobby);
    require(world->routes);
}

void rig_stop(rig *world) {
    sp_routes_destroy(world->routes);
    sp_lobby_destroy(world->lobby);
}

void rig_forget(client *leaver) {
    rig *world = leaver->owner;
    if (leaver->connection) sp_lobby_lost(leaver->owner->lobby, leaver->connection, world->now);
    if (leaver->link.state == SP_LINK_PROTOCOL_ERROR)
        fail_msg("%s", leaver->link.close_reason.text);
    int kept = 0;
    for (int i = 0; i < world->client_count; i++)
        if (world->clients[i] != leaver) world->clients[kept++] = world->clients[i];
    world->client_count = kept;
    sp_link_destroy(&leaver->link);
    sp_packet_release(leaver->unsent[0]);
    sp_packet_release(leaver->unsent[1]);
    free(leaver);
}

void rig_destroy(rig *world) {
    rig_stop(world);
    while (world->match_count)
        drop_match(world, 0);
    for (int i = world->client_count - 1; i >= 0; i--)
        rig_forget(world->clients[i]);
    sp_store_destroy(world->services.store);
    sp_catalog_destroy(&world->catalog);
    free(world);
}

static void note_frame(client *self, const spate_Frame *frame) {
    self->gaps += self->frames && frame->tick > self->last_tick + 2;
    self->frames++;
    self->keyframes += frame->keyframe;
    self->last_tick = frame->tick;
    if (self->owner->skips_audit) return;
    self->frame_age =
        self->owner->now - audit_frame(&self->owner->checked, frame, &self->link.view.picture);
}

static void note_message(void *context, const spate_ServerMessage *message) {
    client *self = context;
    switch (message->which_kind) {
    case spate_ServerMessage_frame_tag: note_frame(self, &message->kind.frame); break;
    case spate_ServerMessage_result_tag:
        self->results++, self->result = message->kind.result;
        break;
    case spate_ServerMessage_chat_line_tag:
        self->lines++, self->line = message->kind.chat_line;
        break;
    case spate_ServerMessage_notice_tag:
        self->notices++, self->notice = message->kind.notice;
        break;
    case spate_ServerMessage_field_tag:
        self->fields++, self->ways_size = message->kind.field.ways.size;
        break;
    case spate_ServerMessage_leaves_tag:
        self->leaves_size = message->kind.leaves.leaves.size;
        break;
    case spate_ServerMessage_timeline_tag: self->timeline = message->kind.timeline; break;
    case spate_ServerMessage_recording_list_tag:
        self->recordings = message->kind.recording_list;
        break;
    case spate_ServerMessage_roster_tag: self->roster = message->kind.roster; break;
    case spate_ServerMessage_room_list_tag: self->rooms = message->kind.room_list; break;
    default: break;
    }
    if (self->on_message) self->on_message(self, message);
}

static void carry_down(client *self) {
    rig *world = self->owner;
    sp_time step = world->now / RIG_STEP;
    self->written_by[step % PIPE_STEPS] = self->written;
    uint64_t arrived = self->written_by[(step - self->delay_steps) % PIPE_STEPS];
    size_t size = self->stalled || arrived < self->delivered ? 0 : arrived - self->delivered;
    if (self->bytes_per_second)
        size = smaller(size, (size_t)(self->bytes_per_second * RIG_STEP / SP_SECOND));
    while (size) {
        size_t at = self->delivered % PIPE_BYTES;
        size_t piece = smaller(smaller(size, PIPE_BYTES - at), self->piece ? self->piece : size);
        sp_link_receive(&self->link, (sp_bytes){self->pipe + at, piece}, world->now);
        self->delivered += piece;
        size -= piece;
    }
    for (int i = 0; i < SP_COUNT(self->unsent); i++) {
        if (!self->unsent[i]) continue;
        if (!fill_pipe(self, self->unsent[i])) return;
        sp_packet_release(self->unsent[i]);
        self->unsent[i] = NULL;
        if (self->connection) sp_lobby_writable(self->owner->lobby, self->connection, world->now);
    }
}

static void carry_up(client *self) {
    while (self->connection && sp_link_output(&self->link).size) {
        sp_bytes output = sp_link_output(&self->link);
        if (self->piece) output.size = smaller(output.size, self->piece);
        sp_lobby_receive(self->owner->lobby, self->connection, output, self->owner->now);
        sp_link_sent(&self->link, output.size);
    }
}

/* Stands for threads, which take tasks in any order. */
static void run_backwards(void *context, sp_task *task, void *argument, int count) {
    (void)context;
    while (count--)
        task(argument, count);
}
static const sp_parallel BACKWARDS = {2, run_backwards};

/* A match that has a source is not audited: its frames must be those of the first playing. */
static void tick_matches(rig *world) {
    for (int i = world->match_count - 1; i >= 0; i--) {
        sp_live_match *live = world->matches[i].live;
        if (world->now < world->matches[i].next_tick) continue;
        if (sp_live_state_of(live) == SP_LIVE_PREPARING && !prepare_match(world, i)) continue;
        world->matches[i].next_tick += SP_SECOND / sp_live_tick_rate(live);
        sp_field_cache *cache = world->matches[i].cache;
        if (cache && !sp_live_get_match(live)->world->tick)
            audit_world(&world->checked, sp_live_get_match(live)->world, world->now);
        if (sp_live_tick(live, NULL).lobby) world->wake_at = world->now;
        while (!world->encoders_held && sp_live_encode(live, &BACKWARDS))
            world->wake_at = world->now;
        if (cache) audit_world(&world->checked, sp_live_get_match(live)->world, world->now);
        if (cache && !world->workers_held) sp_live_solve(live, cache);
        if (sp_live_state_of(live) == SP_LIVE_OVER) drop_match(world, i);
    }
}

/* The lobby is advanced only when the real server would advance it. */
void rig_run(rig *world, int milliseconds) {
    for (sp_time end = world->now + milliseconds * SP_MILLISECOND; world->now < end;) {
        world->now += RIG_STEP;
        tick_matches(world);
        while (world->services.store && !world->store_held && sp_store_work(world->services.store))
            world->wake_at = world->now;
        if (world->now >= world->wake_at) {
            world->wake_at = SP_NEVER;
            sp_time next = sp_routes_update(world->routes, world->now);
            next = sp_min64(next, sp_lobby_update(world->lobby, world->now));
            world->wake_at = sp_min64(world->wake_at, next);
        }
        sp_lobby_flush_batches(world->lobby, world->now);
        for (int i = 0; i < world->client_count; i++) {
            if (world->clients[i]->cut) continue;
            carry_down(world->clients[i]);
            carry_up(world->clients[i]);
        }
    }
}

void rig_run_until(client *member, spate_Phase phase) {
    for (int waited = 0; member->link.room.phase != phase; waited += 20) {
        require(waited < 400000 && sp_link_is_open(&member->link));
        rig_run(member->owner, 20);
    }
}

client *rig_connect(rig *world, const char *name, const char *operator_token, int host) {
    return rig_connect_with_key(world, name, operator_token, host, NULL);
}

client *rig_connect_with_key(rig *world, const char *name, const char *operator_token, int host,
                             const sp_device_key *key) {
    client *self = calloc(1, sizeof *self);
    require(self && world->client_count < RIG_CLIENTS);
    world->clients[world->client_count++] = self;
    self->owner = world;
    if (key) self->key = *key;
    sp_link_init(&self->link,
                 &(sp_link_config){.name = name,
                                   .operator_token = operator_token,
                                   .on_message = note_message,
                                   .context = self,
                                   .key = key ? &self->key : NULL},
                 world->now);
    sp_address address = {.bytes = {host ? 10 : 127, 0, 0, (uint8_t)host}, .loopback = !host};
    snprintf(address.text, sizeof address.text, host ? "10.0.0.%d" : "127.0.0.1", host);
    self->connection = sp_lobby_connect(world->lobby, self, &address, world->now);
    world->wake_at = world->now;
    return self;
}

client *rig_join(rig *world, const char *name, spate_Join join) {
    client *self = rig_connect(world, name, NULL, 0);
    rig_send(self,
             (spate_ClientMessage){.which_kind = spate_ClientMessage_join_tag, .kind.join = join});
    return self;
}

void rig_send(client *sender, spate_ClientMessage message) {
    require(sp_link_send(&sender->link, &message));
    rig_run(sender->owner, 120);
}

void rig_hang_up(client *leaver) {
    leaver->cut = true;
    sp_lobby_lost(leaver->owner->lobby, leaver->connection, leaver->owner->now);
    rig_run(leaver->owner, 120);
}

void rig_send_bytes(client *sender, const void *bytes, size_t size) {
    require(sender->connection);
    sp_lobby_receive(sender->owner->lobby, sender->connection, (sp_bytes){bytes, size},
                     sender->owner->now);
    rig_run(sender->owner, 120);
}

sp_world *rig_world(const rig *world) {
    sp_world *found = NULL;
    for (int i = 0; i < world->match_count; i++) {
        if (!world->matches[i].cache) continue;
        require(!found);
        found = sp_live_get_match(world->matches[i].live)->world;
    }
    require(found);
    return found;
}

void rig_beat(rig *world, int loser, int winner) {
    sp_world *match = rig_world(world);
    for (int y = 0; y < match->board.height; y++)
        for (int x = 0; x < match->board.width; x++)
            if (sp_board_owner(&match->board, x, y) == loser + 1)
                put_particle(match, winner, x, y, SP_FULL_HEALTH);
    rig_run(world, 120);
}

int rig_get(rig *world, const char *path, char *body, size_t capacity) {
    sp_page page = {0};
    body[0] = '\0';
    if (!sp_routes_answer(world->routes, path, &page, world->now)) return 0;
    if (page.body) {
        size_t size = smaller(page.body->size, capacity - 1);
        memcpy(body, page.body->bytes, size);
        body[size] = '\0';
    }
    sp_packet_release(page.body);
    world->wake_at = world->now;
    return page.status;
}

long long rig_metric(rig *world, const char *name) {
    char page[1 << 14];
    char start[128];
    snprintf(start, sizeof start, "\nspate_%s ", name);
    require(rig_get(world, "/metrics", page, sizeof page) == 200);
    const char *line = strstr(page, start);
    require(line);
    return strtoll(line + strlen(start), NULL, 10);
}

void assert_phase(const client *member, spate_Phase phase) {
    if (!sp_link_is_open(&member->link)) fail_msg("%s", member->link.close_reason.text);
    assert_int_equal(member->link.room.phase, phase);
}

void assert_disconnected(const client *member, spate_Reason reason, const char *words) {
    assert_int_equal(member->link.state, SP_LINK_DISCONNECTED);
    assert_contains(member->link.close_reason.text, words);
    assert_int_equal(member->link.reason, reason);
    assert_null(member->connection);
}

void assert_refused(client *member, spate_Reason reason, const char *words) {
    assert_int_equal(member->notices, 1);
    assert_contains(member->notice.text, words);
    assert_int_equal(member->notice.reason, reason);
    assert_true(sp_link_is_open(&member->link));
    member->notices = 0;
}
