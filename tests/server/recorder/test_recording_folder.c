/* What is deleted from the folder of recordings, what is offered, and who may fill it. */
#include "server/recorder/recording_file.h"
#include "server/replay/container.h"
#include "tests/support/recorder_rig.h"
#include "tests/support/wait.h"

#include <fcntl.h>
#include <unistd.h>

enum { OLD_TICKS = 100, MALLORY = 7, ADA = 8 };

typedef struct {
    const char *room;
    int second; /* of 1970, when it was played */
    sp_origin origin;
    bool release_1;
} old_match;

static uint8_t hide_new_chunks(void *context, uint8_t kind, sp_byte_buffer *body) {
    (void)context, (void)body;
    return kind == SP_CHUNK_ORIGIN || kind == SP_CHUNK_FILE_NAME ? 'z' : kind;
}

/* Puts a finished recording in the folder, as a server would have. Returns its size. */
static int64_t put_old(recorder_rig *work, old_match match) {
    sp_replay_label label = {.started = match.second, .origin = match.origin};
    snprintf(label.room, sizeof label.room, "%s", match.room);
    sp_recording_file_name name = sp_recording_file_name_of(&label, 1);
    sp_lockstep game;
    sp_writer writer;
    uint64_t chance = 1;
    require(sp_lockstep_create(&game, &work->yard.setup, SP_PLAYER, &(sp_error){""}));
    require(sp_writer_create(&writer, game.match->world, &label));
    sp_writer_file_name(&writer, name.text);
    for (int tick = 0; tick < OLD_TICKS; tick++) {
        play_at_random(&game, &chance);
        sp_writer_follow(&writer, game.match->world);
    }
    sp_writer_finish(&writer, sp_replay_result_of(game.match->world));
    sp_byte_buffer old = forge(&writer.output, hide_new_chunks, NULL);
    const sp_byte_buffer *file = match.release_1 ? &old : &writer.output;
    int64_t size = (int64_t)file->size;
    const char *path = write_scratch(&work->place, name.text, file->bytes, file->size);
    struct timespec times[2] = {{match.second, 0}, {match.second, 0}};
    require(utimensat(AT_FDCWD, path, times, 0) == 0);
    require(chmod(path, match.origin.is_private ? 0600 : 0644) == 0);
    sp_byte_buffer_destroy(&old);
    sp_writer_destroy(&writer);
    sp_lockstep_destroy(&game);
    return size;
}

static void rename_file(recorder_rig *work, const char *pattern, const char *name) {
    require(count_files(work, pattern) == 1);
    scratch from = work->place;
    require(rename(from.path, scratch_path(&work->place, name)) == 0);
}

/* Waits for all that is queued, and starts again. */
static void restart(recorder_rig *work, int64_t limit) {
    sp_recorder_destroy(work->recorder);
    start_recorder(work, limit);
}

static void open_folder(recorder_rig *work) {
    umask(022);
    open_recorder_rig(work, 0);
}

/* Starts a match that soon writes more than ten of the old ones. */
static void begin_giant(recorder_rig *work) {
    char line[201] = {0};
    memset(line, 'x', sizeof line - 1);
    begin(work, "giant", true, 500);
    for (int i = 0; i < 100; i++)
        sp_recorder_ops_of(NULL).chat(work->recording, 0, "Mallory", line);
}

TEST(the_oldest_recordings_go_first_and_only_as_many_as_need_to) {
    recorder_rig work;
    open_folder(&work);
    int64_t size = put_old(&work, (old_match){"first", 1, {.is_private = true}, true});
    size += put_old(&work, (old_match){"second", 2, .release_1 = true});
    size += put_old(&work, (old_match){"third", 3});
    size += put_old(&work, (old_match){"fourth", 4});
    static const char *const ORDER[] = {"*first*", "*second*", "*third*", "*fourth*"};
    for (int i = 0; i < SP_COUNT(ORDER); i++) {
        restart(&work, size + size / 8);
        assert_int_equal(count_files(&work, ORDER[i]), 1);
        record_briefly(&work, "new", false);
        restart(&work, 0);
        assert_int_equal(count_files(&work, ORDER[i]), 0);
        assert_int_equal(count_files(&work, "*"), 4);
    }
    close_recorder_rig(&work);
}

TEST(a_file_that_was_renamed_changed_linked_or_protected_outlives_the_limit) {
    static const char *const NAMES[] = {
        "19700101-000001-main KEEP.spate",  "19700101-000001-main-keep.spate",
        "19700101-000001-main_final.spate", "19700101-000001-main_02.spate",
        "19700101-000009-main.spate",       "private-19700101-000001-main.spate"};
    for (int release_1 = 0; release_1 < 2; release_1++) {
        recorder_rig work;
        open_folder(&work);
        int64_t size = 0;
        for (int i = 0; i < SP_COUNT(NAMES); i++) {
            size += put_old(&work, (old_match){"main", 1, .release_1 = release_1});
            rename_file(&work, "19700101-000001-main.spate", NAMES[i]);
        }
        size += put_old(&work, (old_match){"numbered", 1});
        rename_file(&work, "*numbered*", "19700101-000001-numbered_2.spate");
        size += put_old(&work, (old_match){"protected", 2, .release_1 = release_1});
        require(chmod(work.place.path, 0444) == 0);
        int64_t one = put_old(&work, (old_match){"longer", 3, .release_1 = release_1});
        require(truncate(work.place.path, one + 1) == 0);
        size += one + put_old(&work, (old_match){"linked", 4, .release_1 = release_1});
        scratch linked = work.place;
        require(link(linked.path, scratch_path(&work.place, "link")) == 0);
        write_scratch(&work.place, "19700101-000005-notes.spate", "notes", 5);
        int kept = count_files(&work, "*");
        put_old(&work, (old_match){"crashed", 6, .release_1 = release_1});
        require(truncate(work.place.path, one - 20) == 0);

        restart(&work, size + one * 3 / 2);
        record_briefly(&work, "new", false);
        WAIT_UNTIL(on_disk(&work, "*new*") == WHOLE + 100);
        assert_int_equal(count_files(&work, "*crashed*"), 0);
        begin(&work, "long", false, 500);
        await_failure(&work, "the folder has reached its limit");
        restart(&work, 0);
        assert_int_equal(count_files(&work, "*"), kept + 1); /* in vain, nothing is deleted */
        close_recorder_rig(&work);
    }
}

TEST(no_rename_publishes_a_private_recording_and_the_command_does) {
    for (int release_1 = 0; release_1 < 2; release_1++) {
        recorder_rig work;
        open_folder(&work);
        put_old(&work, (old_match){"den", 1, {.is_private = true}, release_1});
        rename_file(&work, "private-*", "19700101-000001-den.spate");
        put_old(&work, (old_match){"den", 2, {.is_private = true}, release_1});
        rename_file(&work, "private-*", "final.spate");
        if (!release_1) require(chmod(work.place.path, 0644) == 0); /* as a copy may have */
        put_old(&work, (old_match){"open", 0, .release_1 = release_1});
        restart(&work, 0);
        WAIT_UNTIL(found(work.recorder, "/19700101-000000-open.spate"));
        assert_int_equal(listed(work.recorder), 1);

        program run;
        for (int time = 0; time < 2; time++) {
            run_program(&run, WORDS("replay", "publish", scratch_path(&work.place, "final.spate")));
            assert_contains(run.out, " 19700101-000002-den.spate");
        }
        restart(&work, 0);
        WAIT_UNTIL(listed(work.recorder) == 2);
        assert_false(found(work.recorder, "/final.spate"));
        sp_replay_release(load_verified(scratch_path(&work.place, "19700101-000002-den.spate")));
        close_recorder_rig(&work);
    }
}

/* Fills the folder with the operator's recordings, and returns its size. */
static int64_t fill(recorder_rig *work, int count) {
    int64_t size = 0;
    for (int i = 0; i < count; i++)
        size += put_old(work, (old_match){"main", i + 1});
    return size;
}

TEST(many_matches_of_one_visitor_push_out_only_their_own_after_the_first_share) {
    recorder_rig work;
    open_folder(&work);
    int64_t limit = fill(&work, 20);
    work.owner = MALLORY;
    for (int i = 0; i < 12; i++) {
        restart(&work, limit);
        record_briefly(&work, "flood", false);
    }
    restart(&work, limit);
    assert_in_range(count_files(&work, "*main*"), 17, 18);
    assert_in_range(count_files(&work, "*flood*"), 2, 3);
    int others = count_files(&work, "*main*");
    begin_giant(&work);
    await_failure(&work, "their share of the folder");
    restart(&work, limit);
    assert_int_equal(count_files(&work, "*main*"), others);
    work.owner = ADA;
    record_briefly(&work, "ada", false);
    WAIT_UNTIL(on_disk(&work, "*ada*") == WHOLE + 100);
    close_recorder_rig(&work);
}

TEST(a_visitor_who_filled_the_free_room_is_the_first_to_give_it_back) {
    recorder_rig work;
    open_folder(&work);
    int64_t size = fill(&work, 4);
    for (int i = 0; i < 8; i++)
        size += put_old(&work, (old_match){"flood", 100 + i, {.owner = MALLORY}});
    restart(&work, size);
    for (int i = 0; i < 4; i++)
        record_briefly(&work, "new", false);
    restart(&work, 0);
    assert_true(count_files(&work, "*main*") == 4 && count_files(&work, "*new*") == 4);
    close_recorder_rig(&work);
}

TEST(many_visitors_together_leave_half_of_the_folder_to_persistent_rooms) {
    recorder_rig work;
    open_folder(&work);
    int64_t limit = fill(&work, 12);
    for (work.owner = 1; work.owner <= 12; work.owner++) {
        restart(&work, limit);
        record_briefly(&work, "visitor", false);
    }
    restart(&work, 0);
    assert_in_range(count_files(&work, "*main*"), 5, 7);
    close_recorder_rig(&work);
}

TEST(with_no_limit_a_visitor_stops_first_and_everybody_before_the_disk_is_full) {
    recorder_rig work;
    open_folder(&work);
    work.disk_bytes = 100000;
    work.owner = MALLORY;
    begin_giant(&work);
    await_failure(&work, "their share of the disk");
    assert_in_range(work.written, 0, 100000 / 8);
    work.owner = 0;
    record_briefly(&work, "main", false);
    WAIT_UNTIL(on_disk(&work, "*main*") == WHOLE + 100);
    work.disk_bytes = work.written + work.written / 10;
    begin(&work, "late", false, 1);
    await_failure(&work, "the disk is nearly full");
    close_recorder_rig(&work);
}

TEST(recordings_follow_a_folder_that_is_moved_or_deleted) {
    recorder_rig work;
    open_folder(&work);
    record_briefly(&work, "before", false);
    WAIT_UNTIL(listed(work.recorder) == 1);
    scratch moved = {0};
    scratch_path(&moved, "");
    require(rename(work.place.folder, moved.folder) == 0);
    begin(&work, "during", false, 10);
    WAIT_UNTIL(on_disk(&work, "*during*") == 10);
    require(unlink(work.place.path) == 0 && rmdir(work.place.folder) == 0);
    play(&work, 10);
    finish(&work);
    release_recording(&work);
    WAIT_UNTIL(on_disk(&work, "*during*") == WHOLE + 20 && found(work.recorder, work.place.path));
    assert_int_equal(listed(work.recorder), 1);
    remove_scratch(&moved);
    close_recorder_rig(&work);
}

TEST(the_writer_stops_at_the_size_that_readers_take_and_what_it_wrote_plays) {
    recorder_rig work;
    open_folder(&work);
    sp_writer writer;
    require(sp_lockstep_create(&work.game, &work.yard.setup, SP_PLAYER, &(sp_error){""}));
    require(sp_writer_create(&writer, work.game.match->world, &(sp_replay_label){0}));
    assert_int_equal(writer.max_size, SP_MAX_REPLAY_BYTES);
    writer.max_size = writer.size + 1000;
    for (int tick = 0; tick < 600; tick++) {
        play_at_random(&work.game, &work.chance);
        sp_writer_follow(&writer, work.game.match->world);
    }
    sp_writer_finish(&writer, sp_replay_result_of(work.game.match->world));
    assert_true(writer.full && writer.output.size <= writer.max_size);
    sp_replay *replay = open_copy(writer.output.bytes, writer.output.size, &(sp_error){""});
    require(replay);
    assert_true(replay->cut_short && replay->ticks > 0);
    sp_replay_release(replay);
    sp_writer_destroy(&writer);
    sp_lockstep_destroy(&work.game);
    close_recorder_rig(&work);
}

RUN_TESTS(CASE(the_oldest_recordings_go_first_and_only_as_many_as_need_to),
          CASE(a_file_that_was_renamed_changed_linked_or_protected_outlives_the_limit),
          CASE(no_rename_publishes_a_private_recording_and_the_command_does),
          CASE(many_matches_of_one_visitor_push_out_only_their_own_after_the_first_share),
          CASE(a_visitor_who_filled_the_free_room_is_the_first_to_give_it_back),
          CASE(many_visitors_together_leave_half_of_the_folder_to_persistent_rooms),
          CASE(with_no_limit_a_visitor_stops_first_and_everybody_before_the_disk_is_full),
          CASE(recordings_follow_a_folder_that_is_moved_or_deleted),
          CASE(the_writer_stops_at_the_size_that_readers_take_and_what_it_wrote_plays))
