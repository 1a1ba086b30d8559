/* Plays a recording as a live match's director, under the lobby's control. It belongs to the match,
 * so the lobby may use it only while it holds that. */
#pragma once

#include "server/live/live_match.h"
#include "server/lobby/lobby.h"
#include "server/replay/replay.h"

typedef struct sp_projector sp_projector;

typedef struct {
    sp_replay *replay; /* or NULL, and the builder loads `path` */
    const char *path;
    const sp_limits *limits;
    uint32_t tick;
    int speed;
} sp_projector_config;

/* Returns NULL when memory runs out. */
sp_live *sp_projector_start(const sp_projector_config *config, sp_projector **projector);

/* Once the match is READY. */
sp_replay *sp_projector_replay(const sp_projector *projector);

/* Once the match is OVER: why the replay cannot go on, or NULL. */
const char *sp_projector_failure(const sp_projector *projector);

void sp_projector_seek(sp_projector *projector, uint32_t tick);
void sp_projector_set_speed(sp_projector *projector, int percent);
