/* A recorder with a disk that the test controls. The test is its lobby and its ticker. */
#pragma once

#include "server/recorder/recorder.h"
#include "tests/support/program.h"
#include "tests/support/sample_replay.h"

typedef struct {
    scratch place;
    ground yard;
    sp_recorder *recorder;
    atomic_long space, written;
    atomic_long disk_bytes; /* the size that the disk claims, or 0 */
    atomic_bool frozen, stuck;
    atomic_int wakes, warnings;
    atomic_long synced; /* how much had been written by the last sync of a file */

    sp_lockstep game;
    sp_recording *recording;
    uint32_t owner; /* of the next recording */
    uint64_t chance;
} recorder_rig;

void open_recorder_rig(recorder_rig *work, int64_t max_bytes);
void close_recorder_rig(recorder_rig *work);

/* For a recorder_rig whose recorder has been destroyed. */
void start_recorder(recorder_rig *work, int64_t max_bytes);

/* The steps of one recording, and then all of them for a match of 100 ticks. */
void begin(recorder_rig *work, const char *room, bool hidden, int ticks);
void play(recorder_rig *work, int ticks);
void finish(recorder_rig *work);
void release_recording(recorder_rig *work);
void record_briefly(recorder_rig *work, const char *room, bool hidden);

/* Requires that the recording stops with these words, and then ends its match. */
void await_failure(recorder_rig *work, const char *words);

/* How many files match. `place.path` is left as the first. */
int count_files(recorder_rig *work, const char *pattern);

/* What a reader would find on the disk at this moment: the ticks, and WHOLE more if it is whole. */
enum { WHOLE = 1000000 };
int on_disk(recorder_rig *work, const char *pattern);

uint32_t listed(sp_recorder *recorder);
bool found(sp_recorder *recorder, const char *path);
