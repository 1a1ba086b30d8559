/* Records a match that has no clock, straight to a file. */
#pragma once

#include "server/engine/match/match.h"
#include "server/replay/writer.h"

typedef struct {
    const char *path;
    FILE *stream;
    sp_writer writer;
    sp_replay_credits credits;
    bool failed;
} sp_replay_file;

/* `match` is at tick 0, and bots steer it. On failure there is nothing to close.
 * From here on the first SIGINT or SIGTERM does not end the program, but only asks it to. */
bool sp_replay_file_open(sp_replay_file *file, const char *path, const sp_match *match,
                         const char *map, sp_error *error);
bool sp_replay_file_interrupted(void);

/* If the disk fails, this says so on standard error and writes no more. */
void sp_replay_file_tick(sp_replay_file *file, const sp_world *world);

/* Returns whether the file is whole. */
bool sp_replay_file_close(sp_replay_file *file, const sp_world *world);
