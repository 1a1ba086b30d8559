/* The real server, as it records and replays. */
#include "common/os/file.h"
#include "common/text/text.h"
#include "tests/support/peer.h"
#include "tests/support/pictures.h"
#include "tests/support/sample_replay.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>

#define YARD "--map", "pillars-320x240", "--teams", "2", "--particles", "2000", "--attack", "1"

static void join(peer *self, const program *server, spate_Join wish) {
    open_peer(self, server, false, NULL);
    wish.detail = spate_DETAIL_1;
    sp_link_join(&self->link, &wish);
    PUMP_UNTIL(self, self->link.room.seats_count);
}

/* Returns NULL until the folder holds one replay. */
static sp_replay *only_replay(scratch *place) {
    glob_t found;
    sp_error error;
    sp_replay *replay = NULL;
    if (glob(scratch_path(place, "*"), 0, NULL, &found) == 0 && found.gl_pathc == 1) {
        snprintf(place->path, sizeof place->path, "%s", found.gl_pathv[0]);
        replay = sp_replay_load(place->path, &error);
    }
    globfree(&found);
    return replay;
}

static uint32_t ticks_on_disk(scratch *place) {
    sp_replay *replay = only_replay(place);
    uint32_t ticks = replay ? replay->ticks : 0;
    sp_replay_release(replay);
    return ticks;
}

/* Requires that a frame which a viewer got is, cell for cell, the replay's at that tick. */
static void assert_was_shown(sp_replay *replay, const spate_Frame *frame) {
    sp_replay_player *player = make_player(replay);
    const sp_world *world = sp_replay_player_match(player)->world;
    assert_true(sp_replay_player_verify(player) && sp_replay_player_go(player, frame->tick));
    assert_int_equal(world->tick, frame->tick);
    assert_int_equal(checksum_of_board(&world->board), frame->checksum);
    sp_replay_player_destroy(player);
}

static spate_Frame watch_a_recording(program *server, scratch *place) {
    start_server(server, WORDS(YARD, "--bots", "2", "--record", scratch_path(place, "")));
    peer viewer;
    join(&viewer, server, (spate_Join){0});
    PUMP_UNTIL(&viewer, viewer.link.frame.tick >= 40);
    spate_Frame seen = viewer.link.frame;
    close_peer(&viewer);
    return seen;
}

TEST(a_server_that_is_killed_leaves_what_it_showed_and_the_next_one_offers_it) {
    scratch place = {0};
    program server;
    spate_Frame seen = watch_a_recording(&server, &place);
    WAIT_UNTIL(ticks_on_disk(&place) >= seen.tick);
    char address[300];
    snprintf(address, sizeof address, "/recordings%s", strrchr(place.path, '/'));
    static http_reply reply;
    http_get(&server, address, &reply);
    assert_int_equal(reply.status, 404);
    kill_program(&server);

    sp_replay *replay = only_replay(&place);
    require(replay);
    assert_false(replay->complete);
    assert_was_shown(replay, &seen);

    start_server(&server, WORDS(YARD, "--record", place.folder));
    WAIT_UNTIL((http_get(&server, address, &reply), reply.status == 200));
    size_t size;
    uint8_t *bytes = sp_file_read(place.path, SIZE_MAX, &size, &(sp_error){""});
    require(bytes && size == reply.body_size);
    assert_memory_equal(reply.body, bytes, size);
    free(bytes);

    spate_Join wish = {0};
    snprintf(wish.recording, sizeof wish.recording, "%s", strrchr(place.path, '/') + 1);
    peer viewer;
    join(&viewer, &server, wish);
    PUMP_UNTIL(&viewer, viewer.results && viewer.link.frame.tick == replay->ticks);
    assert_int_equal(viewer.result.ending, spate_ENDING_UNKNOWN);
    assert_was_shown(replay, &viewer.link.frame);
    close_peer(&viewer);
    stop_server(&server);
    sp_replay_release(replay);
    remove_scratch(&place);
}

TEST(either_signal_finishes_the_file) {
    for (int i = 0; i < 2; i++) {
        scratch place = {0};
        program server;
        spate_Frame seen = watch_a_recording(&server, &place);
        kill(server.pid, i ? SIGINT : SIGTERM);
        finish_program(&server);
        assert_int_equal(server.status, 0);
        sp_replay *replay = only_replay(&place);
        require(replay && replay->complete);
        assert_int_equal(replay->result.ending, spate_ENDING_ABORT);
        assert_was_shown(replay, &seen);
        sp_replay_release(replay);
        remove_scratch(&place);
    }
}

static void start_hosting(peer *host, const program *server) {
    join(host, server, (spate_Join){.play = true});
    SAY(host, start, 0);
    PUMP_UNTIL(host, host->link.frame.tick > 0);
}

TEST(a_file_has_the_names_and_public_chat_of_its_match) {
    scratch place = {0};
    program server;
    peer host;
    start_server(&server, WORDS(YARD, "--record", scratch_path(&place, "")));
    start_hosting(&host, &server);
    SAY(&host, chat, "a plot", true);
    SAY(&host, chat, "good luck", false);
    sp_link_steer(&host.link, 160, 120);
    PUMP_UNTIL(&host, host.link.frame.teams[0].cursor_x == 160);
    SAY(&host, abort, 0);
    PUMP_UNTIL(&host, host.results);
    WAIT_UNTIL((SAY(&host, list_recordings, 0), uv_sleep(100), pump(&host), host.recordings.total));
    assert_string_equal(host.recordings.recordings[0].names[0], host.link.joined.name);

    sp_replay *replay = only_replay(&place);
    require(replay && replay->complete);
    assert_int_equal(replay->ticks, host.result.ticks);
    assert_was_shown(replay, &host.link.frame);
    assert_string_equal(sp_replay_name(replay, 1, 0), "Normal bot 2");
    char chat[64] = "";
    for (int i = 0; i < replay->event_count; i++)
        sp_text_append(chat, sizeof chat, "%s", replay->events[i].text);
    assert_string_equal(chat, "good luck");
    sp_replay_release(replay);
    close_peer(&host);
    stop_server(&server);
    remove_scratch(&place);
}

TEST(a_disk_that_refuses_is_told_to_the_host_and_the_match_goes_on) {
    scratch place = {0};
    program server;
    peer host;
    start_server(&server, WORDS(YARD, "--record", scratch_path(&place, "")));
    struct rlimit max = {2500, 2500}; /* it holds for the log too, which is shorter */
    assert_int_equal(prlimit(server.pid, RLIMIT_FSIZE, &max, NULL), 0);
    start_hosting(&host, &server);
    PUMP_UNTIL(&host, host.notice.reason == spate_REASON_RECORDING_STOPPED);
    assert_contains(host.notice.text, "File too large");
    uint32_t tick = host.link.frame.tick;
    PUMP_UNTIL(&host, host.link.frame.tick > tick + 30);
    close_peer(&host);
    stop_server(&server);
    assert_contains(server.err, "File too large");
    assert_in_range(ticks_on_disk(&place), 0, tick);
    remove_scratch(&place);
}

TEST(all_who_watch_a_replay_see_the_moment_that_its_host_chooses) {
    ground yard;
    open_ground(&yard, MAP_PILLARS, 96, 64, 2);
    yard.setup.rules.attack = 1;
    sample_replay *made = make_sample_replay(&yard.setup, 3000, NULL);
    sp_replay *replay = open_sample_replay(made);
    scratch place = {0};
    program server;
    start_server(&server, WORDS("--replay", write_scratch(&place, "a.spate", made->file.bytes,
                                                          made->file.size)));
    static peer viewers[2];
    peer *host = &viewers[0];
    join(host, &server, (spate_Join){0});
    SAY(host, pause, true);
    PUMP_UNTIL(host, host->link.room.phase == spate_PHASE_PAUSED);
    join(&viewers[1], &server, (spate_Join){0});
    SAY(&viewers[1], seek, 5);
    PUMP_UNTIL(&viewers[1], viewers[1].notice.reason == spate_REASON_NOT_ALLOWED);

    const uint32_t ticks[] = {2599, 700, 701, 700, 0};
    for (int i = 0; i < SP_COUNT(ticks); i++) {
        SAY(host, seek, ticks[i]);
        for (peer *viewer = viewers; viewer < viewers + 2; viewer++)
            PUMP_UNTIL(viewer, viewer->frames && viewer->link.frame.tick == ticks[i]);
        assert_int_equal(viewers[1].link.frame.checksum, host->link.frame.checksum);
        assert_was_shown(replay, &host->link.frame);
    }
    close_peer(&viewers[1]);

    SAY(host, set_speed, 800);
    SAY(host, seek, 2500);
    SAY(host, pause, false);
    int frames = host->frames;
    PUMP_UNTIL(host, host->results);
    assert_in_range(host->frames - frames, 1, 500 / 8);
    assert_int_equal(host->result.ticks, 3000);
    close_peer(host);
    stop_server(&server);
    remove_scratch(&place);
    sp_replay_release(replay);
    free_sample_replay(made);
    close_ground(&yard);
}

TEST(a_replay_over_the_limit_on_cells_is_refused_at_the_start) {
    ground yard;
    open_ground(&yard, MAP_PILLARS, 96, 64, 2);
    sample_replay *made = make_sample_replay(&yard.setup, 10, NULL);
    scratch place = {0};
    const char *path = write_scratch(&place, "a.spate", made->file.bytes, made->file.size);
    assert_fails(WORDS("serve", "--check", "--map", "open-320x240", "--scale", "0.25",
                       "--max-cells", "6000", "--replay", path),
                 2, "6,144 cells. Raise --max-cells");
    remove_scratch(&place);
    free_sample_replay(made);
    close_ground(&yard);
}

RUN_TESTS(CASE(a_server_that_is_killed_leaves_what_it_showed_and_the_next_one_offers_it),
          CASE(either_signal_finishes_the_file),
          CASE(a_file_has_the_names_and_public_chat_of_its_match),
          CASE(a_disk_that_refuses_is_told_to_the_host_and_the_match_goes_on),
          CASE(all_who_watch_a_replay_see_the_moment_that_its_host_chooses),
          CASE(a_replay_over_the_limit_on_cells_is_refused_at_the_start))
