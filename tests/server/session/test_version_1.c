/* Today's server, given the bytes that a client of version 1 sent to release 0.1.0, answers as that
 * release did. The answers are compared by what they mean, since a message may gain fields. Pings
 * and rosters go by the clock, and are left out. */
#include "common/base/hash.h"
#include "common/os/file.h"
#include "tests/support/hex.h"
#include "tests/support/party.h"

enum { MAX_ANSWERS = 64, MAX_WAIT_MS = 5000 };

typedef struct {
    char text[512]; /* empty for a message that is left out */
} meaning;

typedef struct {
    int count;
    meaning each[MAX_ANSWERS];
} answers;

#define ADD(to, ...) \
    snprintf((to)->text + strlen((to)->text), sizeof(to)->text - strlen((to)->text), __VA_ARGS__)

static void describe_room(meaning *to, const spate_Room *room) {
    ADD(to, "room %s: phase %d, match %u, host %u, map %s", room->name, (int)room->phase,
        room->match, room->host, room->map);
    for (const spate_Seat *seat = room->seats; seat < room->seats + room->seats_count; seat++)
        ADD(to, "; seat of %u, %s, bot %s", seat->member, seat->name, seat->bot);
}

static void describe_frame(meaning *to, const spate_Frame *frame) {
    ADD(to, "frame %u: detail %d, keyframe %d, picture %zu, checksum %u", frame->tick,
        (int)frame->detail, frame->keyframe, frame->picture.size, frame->checksum);
    for (const spate_Team *team = frame->teams; team < frame->teams + frame->teams_count; team++)
        ADD(to, "; cursor %u,%u, army %u at %u,%u, input %u", team->cursor_x, team->cursor_y,
            team->army, team->centre_x, team->centre_y, team->sequence);
}

static void describe_result(meaning *to, const spate_Result *result) {
    ADD(to, "result %u: ending %d after %u", result->match, (int)result->ending, result->ticks);
    for (int i = 0; i < result->winners_count; i++)
        ADD(to, "; winner %u", result->winners[i]);
    for (int i = 0; i < result->teams_count; i++)
        ADD(to, "; %s has %u", result->teams[i].name, result->teams[i].army);
}

static meaning meaning_of(const spate_ServerMessage *message) {
    meaning result = {""};
    const spate_Joined *joined = &message->kind.joined;
    const spate_Map *map = &message->kind.map;
    const spate_ChatLine *line = &message->kind.chat_line;
    switch (message->which_kind) {
    case spate_ServerMessage_ping_tag:
    case spate_ServerMessage_roster_tag: break;
    case spate_ServerMessage_room_tag: describe_room(&result, &message->kind.room); break;
    case spate_ServerMessage_frame_tag: describe_frame(&result, &message->kind.frame); break;
    case spate_ServerMessage_result_tag: describe_result(&result, &message->kind.result); break;
    case spate_ServerMessage_welcome_tag:
        ADD(&result, "welcome to version %u", message->kind.welcome.version);
        break;
    case spate_ServerMessage_joined_tag:
        ADD(&result, "joined %s as %u, %s", joined->room, joined->member, joined->name);
        break;
    case spate_ServerMessage_map_tag:
        ADD(&result, "map %s: %ux%u, walls %llx", map->name, map->width, map->height,
            (unsigned long long)sp_hash(map->walls.data, map->walls.size, 0));
        break;
    case spate_ServerMessage_chat_line_tag:
        ADD(&result, "chat from %s of %d: %.99s", line->name, line->team, line->text);
        break;
    case spate_ServerMessage_goodbye_tag:
        ADD(&result, "goodbye %d", (int)message->kind.goodbye.reason);
        break;
    default: ADD(&result, "message %d", message->which_kind);
    }
    return result;
}

/* A room's state may be told again, so a repeat is not kept. */
static bool keep(answers *list, const spate_ServerMessage *message) {
    meaning next = meaning_of(message);
    if (!next.text[0] || (list->count && strcmp(next.text, list->each[list->count - 1].text) == 0))
        return false;
    require(list->count < MAX_ANSWERS);
    list->each[list->count++] = next;
    return true;
}

static void on_answer(void *self, const spate_ServerMessage *message) {
    keep(((client *)self)->context, message);
}

static sp_bytes body_of(sp_bytes bytes) {
    require(bytes.size >= SP_PREFIX_BYTES);
    return (sp_bytes){bytes.data + SP_PREFIX_BYTES, bytes.size - SP_PREFIX_BYTES};
}

/* The rig's link answers the pings that come now, so the recorded pongs are not sent. */
static void send_recorded(client *old, sp_bytes bytes) {
    spate_ClientMessage message;
    require(
        sp_message_decode(spate_ClientMessage_fields, &message, body_of(bytes), &(sp_error){0}));
    if (message.which_kind == spate_ClientMessage_pong_tag) return;
    require(old->connection);
    sp_lobby_receive(old->owner->lobby, old->connection, bytes, old->owner->now);
}

static void expect_recorded(client *old, answers *recorded, sp_bytes bytes) {
    spate_ServerMessage message;
    require(
        sp_message_decode(spate_ServerMessage_fields, &message, body_of(bytes), &(sp_error){0}));
    if (!keep(recorded, &message)) return;
    const answers *today = old->context;
    int last = recorded->count - 1;
    for (int waited = 0; today->count <= last && waited < MAX_WAIT_MS; waited += 4)
        rig_run(old->owner, 4);
    assert_string_equal(today->each[last].text, recorded->each[last].text);
}

static rig *start_as_recorded(void) {
    rig *world = rig_create();
    sp_rules *rules = &world->config.main.settings.rules;
    world->config.main.settings.map =
        sp_catalog_load(&world->catalog, "open-320x240", &(sp_error){0});
    require(world->config.main.settings.map);
    rules->particles = 400;
    rules->cursor_speed = 360;
    rules->tick_rate = 20;
    rules->time_limit = 1;
    rig_start(world);
    return world;
}

TEST(a_conversation_of_version_1_without_pictures_goes_as_it_did) {
    char *text =
        sp_file_read_text(SP_SOURCE "/tests/server/session/conversation-1.txt", &(sp_error){0});
    require(text);
    answers recorded = {0};
    answers today = {0};
    rig *world = start_as_recorded();
    client *old = rig_connect(world, NULL, NULL, 0);
    sp_link_sent(&old->link, old->link.output_size); /* drops today's hello */
    old->on_message = on_answer;
    old->context = &today;
    char *rest;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (strncmp(line, "sends ", 6) == 0)
            send_recorded(old, from_hex(line + 6));
        else if (strncmp(line, "hears ", 6) == 0)
            expect_recorded(old, &recorded, from_hex(line + 6));
        else
            assert_int_equal(line[0], '#');
    }
    assert_int_equal(today.count, recorded.count);
    assert_int_equal(old->frames, 21);
    assert_disconnected(old, spate_REASON_LEFT, "Left");
    rig_destroy(world);
    free(text);
}

RUN_TESTS(CASE(a_conversation_of_version_1_without_pictures_goes_as_it_did))
