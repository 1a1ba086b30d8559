/* Plays a replay, and goes to any tick of it. A player belongs to one thread at a time.
 *
 * It checks what it plays against the recorded hashes, and fails for good at the first
 * difference. Once made, it allocates nothing. */
#pragma once

#include "server/engine/match/match.h"
#include "server/replay/replay.h"

typedef struct sp_replay_player sp_replay_player;

typedef enum {
    SP_REPLAY_PLAYER_ARRIVED, /* at the tick that was asked for, and fit to be shown */
    SP_REPLAY_PLAYER_BUSY,    /* on its way */
    SP_REPLAY_PLAYER_FAILED,
} sp_replay_player_state;

/* Builds the layout, which takes as long as preparing a match, and stands at tick 0.
 * It retains the replay. `max_leaves` is as for `sp_layout_create`. */
sp_replay_player *sp_replay_player_create(sp_replay *replay, int max_leaves, sp_error *error);
void sp_replay_player_destroy(sp_replay_player *player); /* accepts NULL */

/* Destroys all of it but the match, which becomes the caller's with a reference to its layout. */
sp_match *sp_replay_player_into_match(sp_replay_player *player);

/* The same match for the player's whole life. Only read it, or lend it to a stream encoder. */
sp_match *sp_replay_player_match(sp_replay_player *player);

/* Has it play each tick on these threads from now on, or with NULL on the caller's. */
void sp_replay_player_use(sp_replay_player *player, const sp_parallel *parallel);

/* Asks for a tick, or for the last if that comes first. The work is in `sp_replay_player_work`. To
 * play on, ask for a later tick than before: it skips by checkpoint only where that is quicker. */
void sp_replay_player_seek(sp_replay_player *player, uint32_t tick);

/* Does at most `steps` steps toward that tick. A step plays a tick or restores a checkpoint. */
sp_replay_player_state sp_replay_player_work(sp_replay_player *player, int steps);

/* Seeks, and does all the work. Returns false if it has failed. */
bool sp_replay_player_go(sp_replay_player *player, uint32_t tick);

/* Once FAILED: why, and at which tick. */
const sp_error *sp_replay_player_failure(const sp_replay_player *player);
uint32_t sp_replay_player_failed_tick(const sp_replay_player *player);

/* Plays every tick from 0 with no skipping, and checks each hash, each checkpoint and the result.
 * Returns false if it has failed: the failed tick is then the first that differs. */
bool sp_replay_player_verify(sp_replay_player *player);
