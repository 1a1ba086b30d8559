/* Spectators who are delayed: nothing that they can get is newer than the delay allows. */
#include "tests/support/disk.h"
#include "tests/support/party.h"

#define DELAY (3 * SP_SECOND)

static void require_old_frames(void *self, const spate_ServerMessage *message) {
    if (message->which_kind == spate_ServerMessage_frame_tag)
        require(((client *)self)->frame_age >= DELAY);
    require(message->which_kind != spate_ServerMessage_field_tag);
    require(message->which_kind != spate_ServerMessage_roster_tag);
}

static client *watch(rig *world, spate_Detail detail) {
    client *viewer = rig_connect(world, "Fan", NULL, 0);
    viewer->on_message = require_old_frames;
    SEND(viewer, join, .detail = detail);
    return viewer;
}

static party open_delayed(disk *drive) {
    rig *world = create_gentle_rig(3, 1);
    if (drive) world->services.recordings = open_disk(drive);
    rig_start(world);
    party all = join_party(world);
    all.eve->on_message = require_old_frames;
    SEND(all.ada, set_delay, DELAY / SP_SECOND);
    return all;
}

TEST(spectators_see_every_frame_of_the_match_late_and_players_see_it_now) {
    party all = open_delayed(NULL);
    begin_match(all.ada);
    assert_int_equal(all.bob->link.room.spectator_delay, 3);
    sp_link_steer(&all.bob->link, 10, 10);
    rig_run(all.world, 6000);
    assert_phase(all.eve, spate_PHASE_PLAYING);
    assert_in_range(all.eve->frame_age, DELAY, DELAY + SP_SECOND / 2);
    assert_in_range(all.bob->frame_age, 0, 20 * SP_MILLISECOND);
    assert_int_equal(all.eve->link.frame.teams[1].cursor_x, 10);
    SEND(all.ada, abort, 0);
    rig_run(all.world, 2700);
    assert_int_equal(all.eve->results, 0);
    assert_phase(all.eve, spate_PHASE_PLAYING);
    rig_run(all.world, 1000);
    assert_true(all.eve->results == 1 && !all.eve->gaps);
    assert_int_equal(all.eve->last_tick, all.bob->result.ticks);
    rig_destroy(all.world);
}

TEST(no_request_of_a_spectator_gets_anything_newer) {
    party all = open_delayed(NULL);
    begin_match(all.ada);
    rig_run(all.world, 4000);
    for (int detail = 0; detail <= spate_DETAIL_NONE; detail += sp_max(detail, 1)) {
        const client *late = watch(all.world, detail);
        SEND(all.eve, set_detail, detail);
        rig_run(all.world, 300);
        assert_true(late->frames > 0);
    }
    SEND(all.eve, show_field, true, 0);
    assert_refused(all.eve, spate_REASON_NOT_ALLOWED, "delayed");
    SEND(all.eve, take_seat, 2);
    assert_refused(all.eve, spate_REASON_NOT_ALLOWED, "delay");
    assert_disconnected(JOIN(all.world, "Spy", .play = true), spate_REASON_ROOM_FULL, "delay");

    SEND(all.ada, pause, true);
    SEND(all.eve, list_rooms, 0);
    assert_int_equal(all.eve->rooms.rooms[0].phase, spate_PHASE_PLAYING);
    assert_phase(watch(all.world, 1), spate_PHASE_PLAYING);
    SEND(all.ada, abort, 0);
    assert_int_equal(watch(all.world, 1)->results, 0);
    rig_destroy(all.world);
}

static void audit_published_frame(void *self, const spate_ServerMessage *message) {
    client *reader = self;
    if (message->which_kind != spate_ServerMessage_frame_tag) return;
    rig *world = reader->owner;
    reader->frames++;
    reader->frame_age =
        world->now - audit_frame(&world->checked, &message->kind.frame, &reader->link.view.picture);
    require(reader->frame_age >= DELAY);
}

/* Plays a file of the broadcast, as docs/replay-format.md lays it out, if it exists yet. */
static bool play_segment(client *reader, const char *stream, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "/live/main/%.16s-%s.seg", stream, name);
    sp_page page = {0};
    require(sp_routes_answer(reader->owner->routes, path, &page, reader->owner->now));
    for (size_t at = 12; page.status == 200 && at < page.body->size;) {
        const uint8_t *message = page.body->bytes + at + 4;
        size_t size = SP_PREFIX_BYTES + (size_t)(message[1] << 16 | message[2] << 8 | message[3]);
        sp_link_receive(&reader->link, (sp_bytes){message, size}, 0);
        at += 4 + size;
    }
    sp_packet_release(page.body);
    return page.status == 200;
}

TEST(nor_does_the_broadcast_over_http) {
    party all = open_delayed(NULL);
    char index[256];
    assert_int_equal(rig_get(all.world, "/live/main/index.json", index, sizeof index), 200);
    const char *stream = strstr(index, "\"stream\":\"");
    require(stream);
    stream += strlen("\"stream\":\"");
    begin_match(all.ada);

    static client reader;
    reader.owner = all.world;
    sp_link_init(&reader.link,
                 &(sp_link_config){.on_message = audit_published_frame, .context = &reader}, 0);
    require(play_segment(&reader, stream, "stage-0") || play_segment(&reader, stream, "stage-1"));
    for (char next[] = "0"; next[0] < '6'; rig_run(all.world, 20)) {
        require(rig_world(all.world)->tick < 1000);
        next[0] += play_segment(&reader, stream, next);
    }
    assert_true(sp_link_is_open(&reader.link) && reader.frames > 150);
    assert_in_range(reader.frame_age, DELAY, DELAY + SP_SECOND);
    sp_link_destroy(&reader.link);
    rig_destroy(all.world);
}

TEST(a_player_who_stands_up_joins_the_past_and_one_who_returns_the_present) {
    party all = open_delayed(NULL);
    begin_match(all.ada);
    SEND(all.bob, show_field, true, 0);
    rig_run(all.world, 4000);
    rig_hang_up(all.ada);
    const client *back = rejoin(all.ada);
    SEND(all.bob, stand, 0);
    all.bob->on_message = require_old_frames;
    int frames = all.bob->frames;
    rig_run(all.world, 1500);
    assert_true(all.bob->frames > frames + 30);
    assert_true(back->frames > 30 && back->frame_age < SP_SECOND);
    rig_destroy(all.world);
}

TEST(players_chat_reaches_spectators_late_and_theirs_arrives_at_once) {
    party all = open_delayed(NULL);
    begin_match(all.ada);
    SEND(all.ada, chat, .text = "I am going left");
    assert_true(all.bob->lines == 1 && all.eve->lines == 0);
    rig_run(all.world, 2700);
    assert_int_equal(all.eve->lines, 0);
    rig_run(all.world, 400);
    assert_string_equal(all.eve->line.text, "I am going left");
    SEND(all.eve, chat, .text = "nice");
    assert_true(all.bob->lines == 2 && all.eve->lines == 2);
    rig_destroy(all.world);
}

TEST(a_recording_is_not_offered_until_spectators_have_seen_its_end) {
    disk drive = {0};
    party all = open_delayed(&drive);
    begin_match(all.ada);
    SEND(all.ada, abort, 0);
    rig_run(all.world, 2500);
    SEND(all.eve, list_recordings, 0);
    assert_int_equal(all.eve->recordings.total, 0);
    rig_run(all.world, 1000);
    SEND(all.eve, list_recordings, 0);
    assert_int_equal(all.eve->recordings.total, 1);
    rig_destroy(all.world);
    assert_int_equal(close_disk(&drive), 1);
}

TEST(cutting_the_delay_hurries_nothing_that_was_played_under_it) {
    party all = open_delayed(NULL);
    begin_match(all.ada);
    rig_run(all.world, 1000);
    SEND(all.ada, set_delay, 0);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "until the match is over");
    SEND(all.ada, abort, 0);
    SEND(all.ada, set_delay, 121);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "at most 120 seconds");
    SEND(all.ada, set_delay, 0);
    SEND(all.ada, configure, .map = "field");
    assert_int_equal(all.eve->link.view.map_width, 96);
    rig_run(all.world, 4000);
    assert_true(all.eve->results == 1 && all.eve->link.view.map_width == 256);
    all.eve->on_message = NULL;
    begin_match(all.ada);
    assert_phase(all.eve, spate_PHASE_PLAYING);
    rig_destroy(all.world);
}

TEST(a_shutdown_gives_spectators_the_results_that_they_were_waiting_for) {
    disk drive = {0};
    party all = open_delayed(&drive);
    SEND(all.ada, set_delay, 60);
    begin_match(all.ada);
    SEND(all.ada, abort, 0);
    begin_match(all.ada);
    sp_lobby_shut_down(all.world->lobby, all.world->now);
    assert_int_equal(all.eve->results, 0);
    rig_run(all.world, 200);
    assert_true(all.bob->results == 2 && all.eve->results == 2);
    assert_true(all.eve->result.match == 2 && all.eve->result.ending == spate_ENDING_ABORT);
    assert_disconnected(all.eve, spate_REASON_SHUTTING_DOWN, "shutting down");
    rig_destroy(all.world);
    assert_int_equal(close_disk(&drive), 2);
}

RUN_TESTS(CASE(spectators_see_every_frame_of_the_match_late_and_players_see_it_now),
          CASE(no_request_of_a_spectator_gets_anything_newer),
          CASE(nor_does_the_broadcast_over_http),
          CASE(a_player_who_stands_up_joins_the_past_and_one_who_returns_the_present),
          CASE(players_chat_reaches_spectators_late_and_theirs_arrives_at_once),
          CASE(a_recording_is_not_offered_until_spectators_have_seen_its_end),
          CASE(cutting_the_delay_hurries_nothing_that_was_played_under_it),
          CASE(a_shutdown_gives_spectators_the_results_that_they_were_waiting_for))
