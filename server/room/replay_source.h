/* Plays a recording as a live match's source, under a room's control. It belongs to the match,
 * so the room may use it only while it retains that. */
#pragma once

#include "server/live/live_match.h"
#include "server/replay/replay.h"
#include "server/room/limits.h"

typedef struct sp_replay_source sp_replay_source;

typedef struct {
    sp_replay *replay; /* or NULL, and the builder loads `path` */
    const char *path;
    const sp_limits *limits;
    uint32_t tick;
    int speed;
} sp_replay_source_config;

/* Returns NULL when memory runs out. */
sp_live_match *sp_replay_source_start(const sp_replay_source_config *config,
                                      sp_replay_source **source);

/* Once the match is READY. */
sp_replay *sp_replay_source_replay(const sp_replay_source *source);

/* Once the match is OVER: why the replay cannot go on, or NULL. */
const char *sp_replay_source_failure(const sp_replay_source *source);

void sp_replay_source_seek(sp_replay_source *source, uint32_t tick);
void sp_replay_source_set_speed(sp_replay_source *source, int percent);
