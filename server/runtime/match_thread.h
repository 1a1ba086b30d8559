/* Plays one costly match, or one replay, on threads that no other match waits for. They run at a
 * low priority, and rest as the throttle says. */
#pragma once

#include "server/runtime/runtime.h"
#include "server/runtime/task_pool.h"
#include "server/runtime/throttle.h"

/* Ticks a match that is READY on the calling thread, until it is over or `closing` is set. Unless
 * the match has a source, two more threads solve its fields and encode its frames meanwhile. */
void sp_match_thread_run(sp_live_match *live, const sp_runtime_config *config,
                         sp_throttle *throttle, sp_task_pool *pool, const atomic_bool *closing);
