/* Records a match that is played with no clock, as by `spate sim`, on the caller's thread. */
#pragma once

#include "server/engine/match/match.h"
#include "server/replay/writer.h"

#include <stdio.h>

typedef struct {
    const char *path;
    FILE *stream;
    sp_writer writer;
    sp_replay_credits credits;
    bool failed;
    sp_error failure;
} sp_sim_recording;

/* `match` is at tick 0, and bots steer it. On failure there is nothing to close. */
bool sp_sim_recording_open(sp_sim_recording *file, const char *path, const sp_match *match,
                           const char *map, sp_error *error);

/* Returns false if the disk fails, and `failure` says why. After that, only close it. */
bool sp_sim_recording_tick(sp_sim_recording *file, const sp_world *world);

/* Returns whether the file is whole. If not, `failure` says why. */
bool sp_sim_recording_close(sp_sim_recording *file, const sp_world *world);
