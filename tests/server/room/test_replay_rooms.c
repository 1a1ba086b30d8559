/* Rooms that replay a recording. The rig requires that their frames are those of the match. */
#include "common/os/file.h"
#include "common/text/text.h"
#include "server/replay/replay.h"
#include "tests/support/disk.h"
#include "tests/support/party.h"

#include <unistd.h>

enum { TICKS = 600 };

/* Records a match of ten seconds as 1.spate, with a line of chat after two. */
static party record_match(disk *drive) {
    rig *world = create_gentle_rig(3, 1);
    world->config.main.settings.rules.time_limit = TICKS / 60;
    world->config.limits.max_replays = 2;
    world->services.recordings = open_disk(drive);
    rig_start(world);
    party all = join_party(world);
    begin_match(all.ada);
    sp_link_steer(&all.bob->link, 48, 32);
    rig_run(world, 2000);
    SEND(all.bob, chat, .text = "for all");
    SEND(all.bob, chat, .text = "for allies", .to_allies = true);
    rig_run_until(all.ada, spate_PHASE_RESULT);
    return all;
}

static client *open_replay_room(rig *world) {
    return JOIN(world, "Host", .recording = "1.spate", .detail = spate_DETAIL_1);
}

static client *join_as_guest(const client *host) {
    spate_Join join = {.detail = spate_DETAIL_1};
    memcpy(join.room, host->link.joined.room, sizeof join.room);
    return rig_join(host->owner, "Guest", join);
}

static void close_all(party all, disk *drive) {
    rig_destroy(all.world);
    assert_int_equal(close_disk(drive), 1);
}

TEST(a_recording_is_replayed_with_its_names_public_chat_and_result) {
    disk drive = {0};
    party all = record_match(&drive);
    SEND(all.eve, list_recordings, 0);
    assert_string_equal(all.eve->recordings.recordings[0].name, "1.spate");
    client *host = open_replay_room(all.world);
    const spate_Room *room = &host->link.room;
    assert_true(room->replay && room->unlisted && room->host == host->link.joined.member);
    assert_string_equal(room->seats[1].name, "Bob");
    assert_true(host->link.team == -1 && host->timeline.complete && host->timeline.ticks == TICKS);
    rig_run_until(host, spate_PHASE_RESULT);
    rig_run(all.world, 1000);
    assert_true(host->last_tick == TICKS && !host->gaps && host->lines == 1 && host->results == 1);
    assert_string_equal(host->line.text, "for all");
    assert_int_equal(host->result.ending, all.bob->result.ending);
    assert_int_equal(host->result.teams[1].army, all.bob->result.teams[1].army);
    assert_string_equal(host->result.recording, "1.spate");
    assert_string_equal(all.bob->result.recording, "1.spate");
    assert_string_equal(host->result.teams[1].controllers[0].name, "Bob");
    assert_int_equal(host->result.teams[2].controllers[0].ticks, TICKS);
    assert_int_equal(all.world->logged_results, 1);
    SEND(host, start, 0);
    assert_phase(host, spate_PHASE_PLAYING);
    assert_in_range(host->last_tick, 0, 10);
    close_all(all, &drive);
}

TEST(the_host_pauses_seeks_steps_and_sets_the_speed_for_everyone) {
    disk drive = {0};
    party all = record_match(&drive);
    client *host = open_replay_room(all.world);
    client *guest = join_as_guest(host);
    SEND(host, pause, true);
    assert_phase(guest, spate_PHASE_PAUSED);
    static const uint32_t STOPS[] = {450, 451, 299, 0, 301};
    for (int i = 0; i < SP_COUNT(STOPS); i++) {
        SEND(host, seek, STOPS[i]);
        rig_run(all.world, 100);
        assert_true(host->last_tick == STOPS[i] && guest->last_tick == STOPS[i]);
    }
    SEND(guest, seek, 5);
    assert_refused(guest, spate_REASON_NOT_ALLOWED, "host");
    SEND(host, set_speed, 801);
    assert_refused(host, spate_REASON_BAD_VALUE, "25 to 800");
    SEND(host, pause, false);
    for (uint32_t speed = 25; speed <= 200; speed *= 8) {
        SEND(host, set_speed, speed);
        uint32_t from = guest->last_tick;
        rig_run(all.world, 1000);
        assert_in_range(guest->last_tick - from, speed * 6 / 10 - 4, speed * 6 / 10 + 4);
        assert_int_equal(guest->link.room.speed, speed);
    }
    SEND(host, leave, 0);
    SEND(guest, seek, UINT32_MAX);
    assert_phase(guest, spate_PHASE_RESULT);
    assert_int_equal(guest->last_tick, TICKS);
    close_all(all, &drive);
}

TEST(a_replay_cannot_be_played_in_or_changed) {
    disk drive = {0};
    party all = record_match(&drive);
    client *host = JOIN(all.world, "Host", .recording = "1.spate", .play = true);
    SEND(host, take_seat, 0);
    assert_refused(host, spate_REASON_NOT_ALLOWED, "replay");
    SEND(host, configure, .map = "field");
    assert_refused(host, spate_REASON_BAD_VALUE, "replay");
    SEND(host, abort, 0);
    assert_refused(host, spate_REASON_BAD_VALUE, "replay");
    SEND(host, input, 1, 1, 1);
    assert_phase(host, spate_PHASE_PLAYING);
    SEND(all.ada, seek, 0);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "only in a replay");
    close_all(all, &drive);
}

TEST(a_flood_of_seeks_costs_no_more_frames_than_playing) {
    disk drive = {0};
    party all = record_match(&drive);
    client *host = open_replay_room(all.world);
    int frames = host->frames;
    for (uint32_t step = 0; step < 250; step++) {
        sp_link_send(&host->link, &(spate_ClientMessage){.which_kind = spate_ClientMessage_seek_tag,
                                                         .kind.seek = {step * 277 % TICKS}});
        rig_run(all.world, 4);
    }
    assert_in_range(host->frames - frames, 1, 31);
    assert_int_equal(host->notice.reason, spate_REASON_TOO_FAST);
    close_all(all, &drive);
}

TEST(replay_rooms_are_limited_and_end_with_their_audience) {
    disk drive = {0};
    party all = record_match(&drive);
    client *first = open_replay_room(all.world);
    open_replay_room(all.world);
    assert_disconnected(open_replay_room(all.world), spate_REASON_SERVER_FULL,
                        "limit of 2 replays");
    rig_hang_up(first);
    assert_int_equal(all.world->match_count, 1);
    assert_phase(open_replay_room(all.world), spate_PHASE_PLAYING);
    assert_disconnected(JOIN(all.world, "Host", .recording = "../1.spate"),
                        spate_REASON_NO_SUCH_ROOM, "no recording called");
    close_all(all, &drive);
}

TEST(a_recording_that_is_cut_short_plays_and_one_that_is_ruined_is_explained) {
    disk drive = {0};
    party all = record_match(&drive);
    const char *path = scratch_path(&drive.folder, "1.spate");
    sp_replay *whole = sp_replay_load(path, &(sp_error){0});
    require(whole && truncate(path, (off_t)whole->size * 2 / 3) == 0);
    sp_replay_release(whole);
    client *host = open_replay_room(all.world);
    assert_true(!host->timeline.complete && host->timeline.ticks < TICKS);
    rig_run_until(host, spate_PHASE_RESULT);

    require(truncate(path, 50) == 0);
    const client *unlucky = open_replay_room(all.world);
    assert_disconnected(unlucky, spate_REASON_BAD_VALUE, "cannot be played");
    assert_null(strstr(unlucky->link.close_reason.text, drive.folder.folder));
    rig_destroy(all.world);
    remove_scratch(&drive.folder);
}

TEST(a_full_disk_stops_the_recording_and_not_the_match_and_the_host_is_told_once) {
    disk drive = {0};
    rig *world = create_gentle_rig(2, 0);
    world->services.recordings = open_disk(&drive);
    rig_start(world);
    party all = join_party(world);
    begin_match(all.ada);
    rig_run(world, 2000);
    drive.full = true;
    rig_run(world, 2000);
    assert_refused(all.ada, spate_REASON_RECORDING_STOPPED, "the disk is full");
    assert_contains(world->log, "the disk is full");
    assert_true(!all.bob->notices && !all.bob->gaps && all.bob->last_tick >= 238);
    SEND(all.ada, abort, 0);
    drive.full = false;
    begin_match(all.ada);
    SEND(all.ada, abort, 0);
    assert_int_equal(drive.count, 2);
    close_all(all, &drive);
}

TEST(the_recording_of_a_room_that_is_not_public_is_not_offered) {
    disk drive = {0};
    rig *world = rig_create();
    world->services.recordings = open_disk(&drive);
    rig_start(world);
    client *hosts[] = {JOIN(world, "Ada", .create = true, .unlisted = true),
                       JOIN(world, "Bob", .create = true, .password = "sesame")};
    for (int i = 0; i < SP_COUNT(hosts); i++) {
        begin_match(hosts[i]);
        SEND(hosts[i], abort, 0);
    }
    assert_true(world->logged_results == 2 && drive.count == 0);
    rig_destroy(world);
    close_disk(&drive);
}

/* Starts the server again with another limit, and keeps its recordings. */
static void restart_with_cells(rig *world, int max_cells) {
    rig_stop(world);
    world->config.limits.max_cells = max_cells;
    rig_start(world);
}

TEST(replays_count_toward_the_limit_on_cells) {
    disk drive = {0};
    party all = record_match(&drive);
    restart_with_cells(all.world, 2 * 96 * 64);
    client *first = open_replay_room(all.world);
    assert_disconnected(open_replay_room(all.world), spate_REASON_SERVER_FULL,
                        "limit of 12,288 cells");
    assert_int_equal(all.world->match_count, 1);
    rig_hang_up(first);
    assert_phase(open_replay_room(all.world), spate_PHASE_PLAYING);
    restart_with_cells(all.world, 6000);
    assert_disconnected(open_replay_room(all.world), spate_REASON_BAD_VALUE,
                        "over the server's limit");
    close_all(all, &drive);
}

/* Offers the recording under another name too, padded to this many MiB. */
static void add_padded_copy(disk *drive, const char *name, int mebibytes) {
    size_t size;
    uint8_t *bytes =
        sp_file_read(scratch_path(&drive->folder, "1.spate"), 1 << 20, &size, &(sp_error){0});
    require(bytes);
    require(truncate(write_scratch(&drive->folder, name, bytes, size), (off_t)mebibytes << 20) ==
            0);
    free(bytes);
    spate_RecordingInfo *entry = &drive->listed.recordings[drive->listed.recordings_count++];
    SP_TEXT_SET(entry->name, name);
}

static client *watch_from(rig *world, int host, const char *name) {
    spate_Join join = {0};
    SP_TEXT_SET(join.recording, name);
    return join_at(world, host, "Viewer", join);
}

TEST(rooms_share_one_copy_of_a_recording_and_large_ones_share_a_budget) {
    disk drive = {0};
    party all = record_match(&drive);
    all.world->config.limits.max_replays = 16;
    restart_with_cells(all.world, all.world->config.limits.max_cells);
    add_padded_copy(&drive, "long.spate", 65);
    add_padded_copy(&drive, "other.spate", 5);
    add_padded_copy(&drive, "huge.spate", 200);
    all.world->build_time = SP_SECOND; /* so that they come while the first is still loading */
    client *viewers[5];
    for (int i = 0; i < SP_COUNT(viewers); i++)
        viewers[i] = watch_from(all.world, i + 1, "long.spate");
    SEND(viewers[4], pause, true);
    SEND(viewers[4], seek, 77);
    rig_run(all.world, 3000);
    all.world->build_time = 0;
    for (int i = 0; i < SP_COUNT(viewers); i++)
        assert_true(sp_link_is_open(&viewers[i]->link) && viewers[i]->frames);
    assert_int_equal(viewers[4]->last_tick, 77);

    assert_disconnected(watch_from(all.world, 1, "other.spate"), spate_REASON_SERVER_FULL, "large");
    assert_disconnected(watch_from(all.world, 9, "huge.spate"), spate_REASON_SERVER_FULL, "large");
    assert_phase(watch_from(all.world, 9, "other.spate"), spate_PHASE_PLAYING);
    assert_phase(watch_from(all.world, 1, "1.spate"), spate_PHASE_PLAYING);
    drive.listed.recordings_count = 1;
    close_all(all, &drive);
}

TEST(a_presenter_who_reloads_finds_the_replay_paused_where_it_was) {
    disk drive = {0};
    party all = record_match(&drive);
    sp_replay *replay = sp_replay_load(scratch_path(&drive.folder, "1.spate"), &(sp_error){0});
    all.world->config.replay = replay;
    restart_with_cells(all.world, all.world->config.limits.max_cells);
    client *host = JOIN(all.world, "Presenter", .play = false);
    SEND(host, pause, true);
    static const uint32_t STOPS[] = {250, TICKS};
    for (int i = 0; i < SP_COUNT(STOPS); i++) {
        SEND(host, seek, STOPS[i]);
        rig_hang_up(host);
        rig_run(all.world, 2000);
        host = rejoin(host);
        rig_run(all.world, 1000);
        assert_true(is_host(host) && host->frames && host->last_tick == STOPS[i]);
        assert_phase(host, i ? spate_PHASE_RESULT : spate_PHASE_PAUSED);
    }
    rig_hang_up(host);
    rig_run(all.world, (int)(all.world->config.limits.seat_time / SP_MILLISECOND) + 1000);
    const client *next = JOIN(all.world, "Next", .play = false);
    assert_phase(next, spate_PHASE_PLAYING);
    assert_in_range(next->last_tick, 0, 10);
    close_all(all, &drive);
    sp_replay_release(replay);
}

static bool refuse_to_play(void *context, sp_live_match *live) {
    (void)context;
    (void)live;
    return false;
}

/* The seek must not reach the freed source of the refused match, as a sanitizer would show. */
TEST(a_seek_that_comes_with_the_join_is_safe_when_the_server_is_too_busy) {
    sp_error error;
    rig *world = rig_create();
    sp_replay *replay = sp_replay_load(SP_SOURCE "/tests/replay/golden/rules-1-bots.spate", &error);
    world->config.replay = replay;
    world->services.play = refuse_to_play;
    rig_start(world);
    client *host = rig_connect(world, "Host", NULL, 0);
    sp_link_send(&host->link, &(spate_ClientMessage){.which_kind = spate_ClientMessage_join_tag});
    SEND(host, seek, 10);
    assert_disconnected(host, spate_REASON_SERVER_FULL, "too busy");
    rig_destroy(world);
    sp_replay_release(replay);
}

RUN_TESTS(CASE(rooms_share_one_copy_of_a_recording_and_large_ones_share_a_budget),
          CASE(a_presenter_who_reloads_finds_the_replay_paused_where_it_was),
          CASE(a_recording_is_replayed_with_its_names_public_chat_and_result),
          CASE(the_host_pauses_seeks_steps_and_sets_the_speed_for_everyone),
          CASE(a_replay_cannot_be_played_in_or_changed),
          CASE(a_flood_of_seeks_costs_no_more_frames_than_playing),
          CASE(replay_rooms_are_limited_and_end_with_their_audience),
          CASE(a_recording_that_is_cut_short_plays_and_one_that_is_ruined_is_explained),
          CASE(a_full_disk_stops_the_recording_and_not_the_match_and_the_host_is_told_once),
          CASE(the_recording_of_a_room_that_is_not_public_is_not_offered),
          CASE(replays_count_toward_the_limit_on_cells),
          CASE(a_seek_that_comes_with_the_join_is_safe_when_the_server_is_too_busy))
