/* Plays a recording as a live match's source, under a room's control. It belongs to the match,
 * so the room may use it only while it retains that. */
#pragma once

#include "server/live/live_match.h"
#include "server/replay/recorder_ops.h"
#include "server/replay/replay_player.h"
#include "server/room/limits.h"

typedef struct {
    char path[SP_PATH_BYTES];
    sp_limits limits;
    sp_replay *replay; /* if it is NULL, the builder loads `path` before the match is READY */
    atomic_uint sought;
    atomic_int speed; /* in percent; the room may set it at any time */

    /* The builder's, and then the ticker's. */
    sp_replay_player *player;
    int64_t position; /* in hundredths of a tick */
    sp_replay_player_state state;
} sp_replay_source;

/* Takes over the allocated source and its `replay`. Returns NULL when memory runs out. */
sp_live_match *sp_replay_source_start(sp_replay_source *source);

/* Once the match is OVER: why the replay cannot go on, or NULL. */
const char *sp_replay_source_failure(const sp_replay_source *source);

void sp_replay_source_seek(sp_replay_source *source, uint32_t tick);
