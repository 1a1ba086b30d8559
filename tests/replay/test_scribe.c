#include "server/runtime/scribe.h"
#include "tests/replay/take.h"
#include "tests/support/patience.h"
#include "tests/support/program.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

/* A scribe with a disk that the test controls. The test is its lobby and its ticker. */
typedef struct {
    scratch place;
    ground yard;
    sp_scribe *scribe;
    atomic_long space, written;
    atomic_bool frozen, stuck;
    atomic_int wakes, warnings;
    atomic_long synced; /* how much had been written by the last sync of a file */

    sp_lockstep game;
    sp_recording *recording;
    uint64_t chance;
} desk;

static ssize_t write_slowly(void *context, int file, const void *bytes, size_t size) {
    desk *work = context;
    while (work->frozen) {
        work->stuck = true;
        uv_sleep(1);
    }
    long count = sp_min(sp_min((int)size, 100), (int)(work->space - work->written));
    if (count) count = write(file, bytes, (size_t)count);
    errno = ENOSPC;
    work->written += count;
    return count ? count : -1;
}

static void count_wake(void *context) {
    ((desk *)context)->wakes++;
}

static int note_sync(void *context, int file) {
    desk *work = context;
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) work->synced = work->written;
    return 0;
}

static void count_warning(void *context, const char *room, const char *cause) {
    ((desk *)context)->warnings += strcmp(room, "den") == 0 && strstr(cause, "the disk is full");
}

static void start_scribe(desk *work, int64_t most_bytes) {
    work->scribe =
        sp_scribe_create(&(sp_scribe_config){scratch_path(&work->place, ""), most_bytes, count_wake,
                                             write_slowly, work, note_sync, count_warning},
                         &(sp_error){""});
    require(work->scribe);
}

static void open_desk(desk *work, int64_t most_bytes) {
    *work = (desk){.space = INT32_MAX};
    open_ground(&work->yard, MAP_PILLARS, 48, 32, 2);
    work->yard.setup.rules.attack = 1;
    work->yard.setup.rules.advantage = 0;
    start_scribe(work, most_bytes);
}

static void close_desk(desk *work) {
    sp_scribe_destroy(work->scribe);
    close_ground(&work->yard);
    remove_scratch(&work->place);
}

static void play(desk *work, int ticks) {
    for (; ticks > 0; ticks--) {
        play_at_random(&work->game, &work->chance);
        sp_recording_tick(work->recording, work->game.match);
    }
}

static void begin(desk *work, const char *room, bool hidden, int ticks) {
    work->chance = 1;
    work->recording = sp_scribe_record(work->scribe, &(sp_recording_request){room, "yard", hidden});
    require(work->recording &&
            sp_lockstep_create(&work->game, &work->yard.setup, SP_PLAYER, &(sp_error){""}));
    sp_recording_name(work->recording, 0, "Ada");
    sp_recording_tick(work->recording, work->game.match);
    play(work, ticks);
}

static void finish(desk *work) {
    sp_recording_finish(
        work->recording,
        &(spate_Result){.ending = spate_ENDING_FORFEIT, .winners_count = 1, .winners = {1}});
}

static void let_go(desk *work) {
    sp_recording_let_go(work->recording);
    sp_recording_release(work->recording);
    sp_lockstep_destroy(&work->game);
}

/* How many files match. `place.path` is left as the first. */
static int count_files(desk *work, const char *pattern) {
    glob_t found;
    int count =
        glob(scratch_path(&work->place, pattern), 0, NULL, &found) ? 0 : (int)found.gl_pathc;
    if (count) snprintf(work->place.path, sizeof work->place.path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

/* What a reader would find on the disk at this moment: the ticks, and 1,000,000 more if it is
 * whole. */
enum { WHOLE = 1000000 };
static int on_disk(desk *work, const char *pattern) {
    sp_replay *replay =
        count_files(work, pattern) ? sp_replay_load(work->place.path, &(sp_error){""}) : NULL;
    int ticks = replay ? (int)replay->ticks + WHOLE * replay->complete : 0;
    sp_replay_release(replay);
    return ticks;
}

static uint32_t listed(sp_scribe *scribe) {
    spate_RecordingList list;
    sp_scribe_list(scribe, 0, &list);
    return list.total;
}

static bool found(sp_scribe *scribe, const char *path) {
    return sp_scribe_find(scribe, strrchr(path, '/') + 1, (char[SP_RECORDING_PATH_BYTES]){0});
}

static void record_briefly(desk *work, const char *room, bool hidden) {
    begin(work, room, hidden, 100);
    finish(work);
    let_go(work);
}

TEST(ticks_reach_the_disk_while_the_match_stands_still) {
    desk work;
    open_desk(&work, 0);
    begin(&work, "den", false, 7);
    sp_recording_chat(work.recording, -1, "Eve", "hello");
    sp_recording_name(work.recording, 0, "Ada");
    WAIT_UNTIL(on_disk(&work, "*.spate") == 7);
    play(&work, SP_CHECKPOINT_TICKS);
    finish(&work);
    WAIT_UNTIL(on_disk(&work, "*.spate") == WHOLE + 7 + SP_CHECKPOINT_TICKS);
    sp_replay *replay = load_verified(work.place.path);
    assert_int_equal(replay->state_hash, sp_world_hash(work.game.match->world));
    assert_int_equal(replay->checkpoint_count, 2);
    assert_int_equal(replay->verdict.ending, spate_ENDING_FORFEIT);
    assert_int_equal(replay->verdict.winners, 2);
    assert_int_equal(replay->remark_count, 2);
    assert_int_equal(replay->remarks[1].tick, 7);
    sp_replay_release(replay);
    let_go(&work);
    close_desk(&work);
}

TEST(only_public_recordings_that_the_lobby_has_let_go_are_listed) {
    desk work;
    open_desk(&work, 0);
    record_briefly(&work, "secret", true);
    begin(&work, "held", false, 100);
    finish(&work);
    sp_recording *held = work.recording;
    sp_recording_let_go(held);
    sp_lockstep_destroy(&work.game);
    WAIT_UNTIL(on_disk(&work, "*held.spate") > WHOLE && on_disk(&work, "private-*") > WHOLE);
    write_scratch(&work.place, "notes.spate", "not a replay", 12);
    record_briefly(&work, "open", false);

    /* A second server in the same folder is held to the same. */
    sp_scribe *scribes[] = {
        work.scribe,
        sp_scribe_create(&(sp_scribe_config){.folder = work.place.folder}, &(sp_error){""})};
    for (int i = 0; i < 2; i++) {
        WAIT_UNTIL(count_files(&work, "*open.spate") && found(scribes[i], work.place.path));
        assert_int_equal(listed(scribes[i]), 1);
        assert_true(count_files(&work, "*held.spate") && !found(scribes[i], work.place.path));
        assert_true(count_files(&work, "private-*") && !found(scribes[i], work.place.path));
        assert_false(found(scribes[i], "/notes.spate"));
    }
    sp_scribe_destroy(scribes[1]);
    sp_recording_release(held);
    WAIT_UNTIL(listed(work.scribe) == 2);

    spate_RecordingList list;
    sp_scribe_list(work.scribe, 1, &list);
    assert_int_equal(list.recordings_count, 1);
    assert_string_equal(list.recordings[0].map, "yard");
    assert_string_equal(list.recordings[0].names[0], "Ada");
    assert_int_equal(list.recordings[0].seconds, 2);
    char path[SP_RECORDING_PATH_BYTES];
    char roundabout[300];
    snprintf(roundabout, sizeof roundabout, "./%s", list.recordings[0].name);
    assert_false(sp_scribe_find(work.scribe, roundabout, path));
    close_desk(&work);
}

TEST(a_rooms_name_cannot_choose_a_path_or_overwrite_a_file) {
    desk work;
    open_desk(&work, 0);
    for (int i = 0; i < 3; i++)
        record_briefly(&work, "../Up & \"Away\"/", false);
    record_briefly(&work, "池塘", false);
    WAIT_UNTIL(listed(work.scribe) == 4);
    assert_int_equal(count_files(&work, "[0-9]*-[0-9]*-up-away*.spate"), 3);
    assert_int_equal(count_files(&work, "[0-9]*-[0-9]*-room.spate"), 1);
    close_desk(&work);
}

TEST(a_match_that_is_dropped_ends_as_aborted_and_one_never_played_leaves_nothing) {
    desk work;
    open_desk(&work, 0);
    begin(&work, "never", false, 0);
    let_go(&work);
    begin(&work, "dropped", false, 10);
    sp_recording_release(work.recording);
    play(&work, 1); /* a ticker may be a tick behind its lobby */
    sp_recording_let_go(work.recording);
    sp_lockstep_destroy(&work.game);
    sp_scribe_destroy(work.scribe);
    work.scribe = NULL;
    assert_int_equal(count_files(&work, "*"), 1);
    sp_replay *replay = load_verified(work.place.path);
    assert_int_equal(replay->ticks, 11);
    assert_int_equal(replay->verdict.ending, spate_ENDING_ABORT);
    sp_replay_release(replay);
    close_desk(&work);
}

static void await_failure(desk *work, const char *words) {
    WAIT_UNTIL(sp_recording_failure(work->recording) && work->wakes);
    assert_contains(sp_recording_failure(work->recording), words);
    play(work, 50);
    finish(work);
    let_go(work);
    assert_int_equal(atomic_exchange(&work->wakes, 0), 1);
}

TEST(a_full_disk_stops_the_recording_and_keeps_its_start) {
    desk work;
    open_desk(&work, 0);
    begin(&work, "den", false, 100);
    WAIT_UNTIL(on_disk(&work, "*.spate") == 100);
    work.space = work.written + 10;
    play(&work, 100);
    await_failure(&work, "the disk is full");
    WAIT_UNTIL(listed(work.scribe) == 1);
    assert_int_equal(on_disk(&work, "*.spate"), 100);

    begin(&work, "nothing", false, 100);
    await_failure(&work, "the disk is full");
    work.space = INT32_MAX;
    record_briefly(&work, "later", false);
    WAIT_UNTIL(on_disk(&work, "*later.spate") == WHOLE + 100 && count_files(&work, "*") == 2);
    close_desk(&work);
}

TEST(a_disk_that_hangs_stops_the_recording_and_never_the_match) {
    desk work;
    open_desk(&work, 0);
    work.frozen = true;
    begin(&work, "den", false, 1);
    WAIT_UNTIL(work.stuck);
    play(&work, 600);
    assert_null(sp_recording_failure(work.recording));
    play(&work, 1);
    await_failure(&work, "too slow");
    work.frozen = false;
    WAIT_UNTIL(listed(work.scribe) == 1);
    assert_int_equal(on_disk(&work, "*.spate"), 601);
    close_desk(&work);
}

static void put_old_file(desk *work, const char *name, time_t age) {
    static const uint8_t FILLING[3000];
    struct timespec times[2] = {{1000000 - age, 0}, {1000000 - age, 0}};
    assert_int_equal(
        utimensat(AT_FDCWD, write_scratch(&work->place, name, FILLING, sizeof FILLING), times, 0),
        0);
}

TEST(the_oldest_recordings_go_to_keep_the_folder_within_its_limit) {
    desk work;
    open_desk(&work, 12100);
    put_old_file(&work, "diary.txt", 9);
    put_old_file(&work, "the-final.spate", 8);
    put_old_file(&work, "private-20200102-030405-main.spate", 7);
    put_old_file(&work, "20200101-030405-main.spate", 6);
    put_old_file(&work, "20200103-030405-main.spate", 5);
    record_briefly(&work, "new", false);
    WAIT_UNTIL(listed(work.scribe) == 1);
    assert_int_equal(count_files(&work, "private-*"), 0);
    assert_int_equal(count_files(&work, "*"), 5);

    /* A match that outgrows the limit stops, and a file that was renamed outlives everything. */
    begin(&work, "long", false, 0);
    WAIT_UNTIL((play(&work, 1), sp_recording_failure(work.recording)));
    await_failure(&work, "limit of 12,100 bytes");
    assert_int_equal(count_files(&work, "[dt]*"), 2);
    assert_in_range(on_disk(&work, "*long.spate"), 1, WHOLE - 1);
    struct stat status;
    assert_true(stat(work.place.path, &status) == 0 && status.st_size + 3000 <= 12100);
    close_desk(&work);
}

TEST(a_folder_that_cannot_be_made_is_refused_at_once) {
    scratch place = {0};
    sp_error error;
    write_scratch(&place, "file", "", 0);
    assert_null(
        sp_scribe_create(&(sp_scribe_config){.folder = scratch_path(&place, "file/in")}, &error));
    assert_contains(error.text, "file/in: Not a directory");
    remove_scratch(&place);
}

TEST(a_file_is_synced_before_it_is_offered_and_one_that_cannot_be_ended_is_warned_of) {
    desk work;
    open_desk(&work, 0);
    record_briefly(&work, "den", false);
    WAIT_UNTIL(listed(work.scribe) == 1);
    assert_true(work.synced == work.written && !work.warnings);

    begin(&work, "den", true, 100);
    WAIT_UNTIL(on_disk(&work, "private-*") == 100);
    work.space = work.written;
    finish(&work);
    let_go(&work);
    close_desk(&work);
    assert_int_equal(work.warnings, 1);
}

TEST(a_flood_of_changes_of_seat_does_not_stop_the_recording) {
    desk work;
    open_desk(&work, 0);
    work.frozen = true;
    begin(&work, "den", false, 10);
    WAIT_UNTIL(work.stuck);
    for (int i = 0; i < 5000; i++)
        sp_recording_name(work.recording, 1, i % 2 ? "Pest" : "Normal bot 2");
    assert_null(sp_recording_failure(work.recording));
    work.frozen = false;
    finish(&work);
    let_go(&work);
    WAIT_UNTIL(on_disk(&work, "*.spate") == WHOLE + 10);
    close_desk(&work);
}

RUN_TESTS(CASE(ticks_reach_the_disk_while_the_match_stands_still),
          CASE(only_public_recordings_that_the_lobby_has_let_go_are_listed),
          CASE(a_rooms_name_cannot_choose_a_path_or_overwrite_a_file),
          CASE(a_match_that_is_dropped_ends_as_aborted_and_one_never_played_leaves_nothing),
          CASE(a_full_disk_stops_the_recording_and_keeps_its_start),
          CASE(a_disk_that_hangs_stops_the_recording_and_never_the_match),
          CASE(the_oldest_recordings_go_to_keep_the_folder_within_its_limit),
          CASE(a_folder_that_cannot_be_made_is_refused_at_once),
          CASE(a_file_is_synced_before_it_is_offered_and_one_that_cannot_be_ended_is_warned_of),
          CASE(a_flood_of_changes_of_seat_does_not_stop_the_recording))
