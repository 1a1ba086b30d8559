#include "tests/support/recorder_rig.h"

#include "tests/support/wait.h"

#include <errno.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

static ssize_t write_slowly(void *context, int file, const void *bytes, size_t size) {
    recorder_rig *work = context;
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
    ((recorder_rig *)context)->wakes++;
}

static int note_sync(void *context, int file) {
    recorder_rig *work = context;
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) work->synced = work->written;
    return 0;
}

static void count_warning(void *context, const char *room, const char *cause) {
    ((recorder_rig *)context)->warnings +=
        strcmp(room, "den") == 0 && strstr(cause, "the disk is full");
}

static sp_disk_space report_space(void *context) {
    const recorder_rig *work = context;
    return (sp_disk_space){work->disk_bytes, work->disk_bytes - work->written};
}

void start_recorder(recorder_rig *work, int64_t max_bytes) {
    work->recorder = sp_recorder_create(
        &(sp_recorder_config){scratch_path(&work->place, ""), max_bytes, count_wake, write_slowly,
                              work, note_sync, count_warning, report_space},
        &(sp_error){""});
    require(work->recorder);
}

void open_recorder_rig(recorder_rig *work, int64_t max_bytes) {
    *work = (recorder_rig){.space = INT32_MAX};
    open_ground(&work->yard, MAP_PILLARS, 48, 32, 2);
    work->yard.setup.rules.attack = 1;
    work->yard.setup.rules.advantage = 0;
    start_recorder(work, max_bytes);
}

void close_recorder_rig(recorder_rig *work) {
    sp_recorder_destroy(work->recorder);
    close_ground(&work->yard);
    remove_scratch(&work->place);
}

void play(recorder_rig *work, int ticks) {
    for (; ticks > 0; ticks--) {
        play_at_random(&work->game, &work->chance);
        sp_recorder_ops_of(NULL).tick(work->recording, work->game.match);
    }
}

void begin(recorder_rig *work, const char *room, bool hidden, int ticks) {
    work->chance = 1;
    work->recording = sp_recorder_ops_of(NULL).record(
        work->recorder, &(sp_recording_request){room, "yard", hidden, work->owner});
    require(work->recording &&
            sp_lockstep_create(&work->game, &work->yard.setup, SP_PLAYER, &(sp_error){""}));
    sp_recorder_ops_of(NULL).name(work->recording, 0, "Ada");
    sp_recorder_ops_of(NULL).tick(work->recording, work->game.match);
    play(work, ticks);
}

void finish(recorder_rig *work) {
    sp_recorder_ops_of(NULL).finish(
        work->recording,
        &(spate_Result){.ending = spate_ENDING_FORFEIT, .winners_count = 1, .winners = {1}});
}

void release_recording(recorder_rig *work) {
    sp_recorder_ops_of(NULL).release_match(work->recording);
    sp_recorder_ops_of(NULL).release(work->recording);
    sp_lockstep_destroy(&work->game);
}

int count_files(recorder_rig *work, const char *pattern) {
    glob_t found;
    int count =
        glob(scratch_path(&work->place, pattern), 0, NULL, &found) ? 0 : (int)found.gl_pathc;
    if (count) snprintf(work->place.path, sizeof work->place.path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

int on_disk(recorder_rig *work, const char *pattern) {
    sp_replay *replay =
        count_files(work, pattern) ? sp_replay_load(work->place.path, &(sp_error){""}) : NULL;
    int ticks = replay ? (int)replay->ticks + WHOLE * replay->complete : 0;
    sp_replay_release(replay);
    return ticks;
}

uint32_t listed(sp_recorder *recorder) {
    spate_RecordingList list;
    sp_recorder_ops_of(NULL).list(recorder, 0, &list);
    return list.total;
}

bool found(sp_recorder *recorder, const char *path) {
    return sp_recorder_ops_of(NULL).find(recorder, strrchr(path, '/') + 1,
                                         (char[SP_RECORDING_PATH_BYTES]){0});
}

void record_briefly(recorder_rig *work, const char *room, bool hidden) {
    begin(work, room, hidden, 100);
    finish(work);
    release_recording(work);
}

void await_failure(recorder_rig *work, const char *words) {
    WAIT_UNTIL(sp_recorder_ops_of(NULL).failure(work->recording) && work->wakes);
    assert_contains(sp_recorder_ops_of(NULL).failure(work->recording), words);
    play(work, 50);
    finish(work);
    release_recording(work);
    assert_int_equal(atomic_exchange(&work->wakes, 0), 1);
}
