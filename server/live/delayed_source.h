/* Plays a match a second time, some way behind the first, for spectators who are delayed.
 *
 * The first match, the leader, queues each tick's input. The second, the follower, plays those
 * inputs up to a tick that the lobby allows, so it can never show a tick early. A delayed source
 * lives until its last reference is released. */
#pragma once

#include "server/live/live_match.h"

typedef struct sp_delayed_source sp_delayed_source;

/* It holds this many ticks. If the follower falls further behind, it stops where the inputs do.
 * `resumes` is the leader's, and must outlive the follower. Returns NULL when memory runs out. */
sp_delayed_source *sp_delayed_source_create(int ticks, sp_replay *resumes);
sp_delayed_source *sp_delayed_source_retain(sp_delayed_source *source); /* both accept NULL */
void sp_delayed_source_release(sp_delayed_source *source);

/* For the leader, as its `on_tick`. */
void sp_delayed_source_write(sp_delayed_source *source, const sp_match *match);

/* For the lobby, once the leader is READY, and only once. `on_end` is called with `context` when
 * the follower no longer needs the map, unless it returns NULL because memory ran out. */
sp_live_match *sp_delayed_source_follow(sp_delayed_source *source, void (*on_end)(void *context),
                                        void *context);

/* For the lobby. After the `last` tick is shown, the follower is OVER. */
void sp_delayed_source_allow(sp_delayed_source *source, uint32_t tick, bool last);
