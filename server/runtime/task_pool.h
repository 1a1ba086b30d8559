/* Threads that share the step of a large board, which is cut into bands of rows.
 *
 * The caller steps bands too, and bands are claimed one at a time. So a helper that is slow to wake
 * does fewer, and a caller that finds the pool in use does them all itself. */
#pragma once

#include "server/engine/world/world.h"

enum {
    SP_MAX_THREADS = 64,
    SP_USEFUL_THREADS = 8,          /* the most that are used unless a user asks */
    SP_LARGE_BOARD_CELLS = 1 << 20, /* below this, waking a helper costs what it saves */
};

typedef struct sp_task_pool sp_task_pool;

/* `threads` counts the caller, so 1 starts none. Returns NULL if they cannot be started. */
sp_task_pool *sp_task_pool_create(int threads);
sp_task_pool *sp_task_pool_create_nicer(int threads, int niceness); /* lower priority */
void sp_task_pool_destroy(sp_task_pool *pool);

/* Any thread may run tasks through this. */
const sp_parallel *sp_task_pool_parallel(sp_task_pool *pool);

/* The processor time of the calling thread, plus that which helpers have spent on tasks.
 * `pool` is an `sp_task_pool`: this is a clock for `sp_lockstep`. */
sp_time sp_task_pool_time(void *pool);

/* How many threads a map's step is worth on this machine. */
int sp_task_pool_size_for(const sp_map *map);
