/* Rooms as HTTP segments: who gets a slot, and what outlasts the players. */
#include "tests/support/party.h"

/* Somebody who follows a broadcast. */
typedef struct {
    rig *world;
    const char *room;
    char stream[17];
    int first, next;
    bool ended;
} viewer;

static int ask_index(rig *world, const char *room, char index[256]) {
    char path[128];
    snprintf(path, sizeof path, "/live/%s/index.json", room);
    return rig_get(world, path, index, 256);
}

static int status_of(rig *world, const char *room) {
    return ask_index(world, room, (char[256]){0});
}

static const char *after(const char *text, const char *key) {
    const char *found = strstr(text, key);
    require(found);
    return found + strlen(key);
}

static viewer read_index(rig *world, const char *room) {
    char index[256];
    assert_int_equal(ask_index(world, room, index), 200);
    viewer self = {world, room, .first = (int)strtol(after(index, "\"first\":"), NULL, 10),
                   .next = (int)strtol(after(index, "\"next\":"), NULL, 10),
                   .ended = *after(index, "\"ended\":") == 't'};
    memcpy(self.stream, after(index, "\"stream\":\""), sizeof self.stream - 1);
    return self;
}

/* Whether a segment, which must exist, leaves a result on show. */
static bool ends_on_result(const viewer *self, int number) {
    char path[128];
    snprintf(path, sizeof path, "/live/%s/%s-%d.seg", self->room, self->stream, number);
    sp_page page = {0};
    require(sp_routes_answer(self->world->routes, path, &page, self->world->now) &&
            page.status == 200);
    bool shown = false;
    for (size_t at = 12; at < page.body->size;) {
        const uint8_t *entry = page.body->bytes + at + 4;
        size_t size = SP_PREFIX_BYTES + (size_t)(entry[1] << 16 | entry[2] << 8 | entry[3]);
        sp_packet *packet = sp_packet_copy(entry, size);
        spate_ServerMessage message;
        require(packet && sp_packet_decode(packet, &message, &(sp_error){0}));
        shown |= message.which_kind == spate_ServerMessage_result_tag;
        if (message.which_kind == spate_ServerMessage_room_tag)
            shown &= message.kind.room.phase == spate_PHASE_RESULT;
        sp_packet_release(packet);
        at += 4 + size;
    }
    sp_packet_release(page.body);
    return shown;
}

/* Starts a match against a bot, and broadcasts five seconds of it. */
static viewer broadcast_match(client *player, const char *room) {
    read_index(player->owner, room);
    begin_match(player);
    play_on(player, NULL, 5);
    return read_index(player->owner, room);
}

TEST(a_broadcast_keeps_its_result_when_the_room_is_gone_and_made_again) {
    rig *world = open_rig(2, 0);
    client *ada = JOIN(world, "Ada", .room = "den", .create = true, .play = true);
    viewer early = broadcast_match(ada, "den");
    SEND(ada, leave, 0);
    rig_run(world, 6000);
    viewer late = read_index(world, "den");
    assert_string_equal(late.stream, early.stream);
    assert_true(late.ended && ends_on_result(&late, late.next - 1));

    assert_phase(JOIN(world, "Bob", .room = "den", .create = true), spate_PHASE_LOBBY);
    assert_string_not_equal(read_index(world, "den").stream, early.stream);
    assert_true(ends_on_result(&late, late.next - 1));
    rig_destroy(world);
}

TEST(a_persistent_room_shows_its_result_for_a_while_before_it_is_reset) {
    rig *world = open_rig(2, 0);
    client *ada = JOIN(world, "Ada", .play = true);
    viewer early = broadcast_match(ada, "main");
    SEND(ada, leave, 0);
    rig_run(world, 12000);
    viewer late = read_index(world, "main");
    int showing = 0;
    for (int number = early.next; number < late.next; number++)
        showing += ends_on_result(&late, number);
    assert_in_range(showing, 2, 3);
    assert_false(ends_on_result(&late, late.next - 1));
    rig_destroy(world);
}

TEST(a_server_that_stops_waits_a_few_seconds_for_viewers_to_fetch_the_end) {
    rig *world = open_rig(2, 0);
    viewer early = broadcast_match(JOIN(world, "Ada", .play = true), "main");
    assert_false(ends_on_result(&early, 0));
    sp_lobby_shut_down(world->lobby, world->now);
    for (int second = 0; second < 5; second++) {
        rig_run(world, 1000);
        viewer late = read_index(world, "main");
        assert_true(late.ended && ends_on_result(&late, late.next - 1));
        assert_true(sp_routes_have_viewers_behind(world->routes));
    }
    rig_run(world, 1500);
    assert_true(sp_lobby_is_finished(world->lobby) &&
                !sp_routes_have_viewers_behind(world->routes));
    rig_destroy(world);
}

TEST(a_lone_viewer_who_pauses_can_still_rewind) {
    rig *world = open_rig(2, 0);
    viewer early = read_index(world, "main");
    rig_run(world, 240000);
    viewer late = read_index(world, "main");
    assert_string_equal(late.stream, early.stream);
    assert_true(late.first == 0 && !ends_on_result(&late, 0));
    rig_run(world, 301000);
    assert_string_not_equal(read_index(world, "main").stream, early.stream);
    rig_destroy(world);
}

static int broadcast_from(rig *world, int host, const char *room) {
    spate_Join join = {.create = true};
    snprintf(join.room, sizeof join.room, "%s", room);
    join_at(world, host, "Host", join);
    return status_of(world, room);
}

TEST(an_address_gets_a_share_of_the_slots_and_a_persistent_room_always_gets_one) {
    rig *world = rig_create();
    world->config.limits.max_broadcasts = 2;
    rig_start(world);
    assert_int_equal(broadcast_from(world, 1, "one"), 200);
    assert_int_equal(broadcast_from(world, 1, "two"), 503);
    assert_int_equal(broadcast_from(world, 2, "three"), 200);
    assert_int_equal(broadcast_from(world, 3, "four"), 503);
    assert_int_equal(status_of(world, "main"), 200);
    rig_run(world, 61000);
    assert_int_equal(status_of(world, "four"), 200);
    rig_destroy(world);
}

TEST(a_room_whose_name_would_not_make_a_safe_path_has_no_broadcast) {
    rig *world = open_rig(2, 0);
    static const char *const NAMES[] = {"x/../main", "x\\..\\main", "..", ".", "main/"};
    for (int i = 0; i < SP_COUNT(NAMES); i++) {
        spate_Join join = {.create = true};
        snprintf(join.room, sizeof join.room, "%s", NAMES[i]);
        const client *host = rig_join(world, "Host", join);
        assert_string_equal(host->link.room.name, NAMES[i]);
        assert_string_equal(host->link.room.broadcast, "");
        assert_int_equal(status_of(world, NAMES[i]), 404);
    }
    rig_destroy(world);
}

RUN_TESTS(CASE(a_broadcast_keeps_its_result_when_the_room_is_gone_and_made_again),
          CASE(a_persistent_room_shows_its_result_for_a_while_before_it_is_reset),
          CASE(a_server_that_stops_waits_a_few_seconds_for_viewers_to_fetch_the_end),
          CASE(a_lone_viewer_who_pauses_can_still_rewind),
          CASE(an_address_gets_a_share_of_the_slots_and_a_persistent_room_always_gets_one),
          CASE(a_room_whose_name_would_not_make_a_safe_path_has_no_broadcast))
