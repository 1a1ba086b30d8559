/* Every atomic here is sequentially consistent: each is touched a few times a band at most. */
#include "server/runtime/task_pool.h"

#include "server/runtime/clock.h"
#include "server/runtime/wakeup.h"

#include <sched.h>
#include <stdlib.h>
#include <uv.h>

typedef struct {
    sp_task_pool *pool;
    uv_thread_t thread;
    sp_wakeup wakeup;
} helper;

struct sp_task_pool {
    sp_parallel parallel;
    int helper_count, niceness;
    helper helpers[SP_MAX_THREADS];
    atomic_bool in_use, closing;
    atomic_int_least64_t helpers_time;

    /* Written before `unclaimed` is raised, and read only after a claim. */
    sp_task *task;
    void *argument;
    atomic_uint_least64_t unclaimed; /* a bit for each task */
    atomic_int count, unfinished;
};

/* Returns the index of a task that nobody else will run, or -1. Each thread starts at a place of
 * its own, so it gets much the same tasks every time, and finds their data in its cache. */
static int claim(sp_task_pool *pool, int thread) {
    uint64_t left = pool->unclaimed;
    while (left) {
        uint64_t onward = left & UINT64_MAX << pool->count * thread / pool->parallel.threads;
        int index = sp_lowest_bit(onward ? onward : left);
        if (atomic_compare_exchange_weak(&pool->unclaimed, &left, left & ~(UINT64_C(1) << index)))
            return index;
    }
    return -1;
}

static void help(void *argument) {
    helper *self = argument;
    sp_task_pool *pool = self->pool;
    int thread = (int)(self - pool->helpers) + 1;
    sp_thread_yield_priority(pool->niceness);
    while (!pool->closing) {
        for (int index = claim(pool, thread); index >= 0; index = claim(pool, thread)) {
            sp_time start = sp_clock_thread_time();
            pool->task(pool->argument, index);
            pool->helpers_time += sp_clock_thread_time() - start;
            pool->unfinished--;
        }
        sp_wakeup_wait(&self->wakeup, SP_NEVER);
    }
}

static void run(void *context, sp_task *task, void *argument, int count) {
    sp_task_pool *pool = context;
    if (atomic_exchange(&pool->in_use, true)) {
        for (int index = 0; index < count; index++)
            task(argument, index);
        return;
    }
    pool->task = task;
    pool->argument = argument;
    pool->count = pool->unfinished = count;
    pool->unclaimed = UINT64_MAX >> (SP_MAX_TASKS - count);
    for (int i = 0; i < pool->helper_count; i++)
        sp_wakeup_signal(&pool->helpers[i].wakeup);
    for (int index = claim(pool, 0); index >= 0; index = claim(pool, 0)) {
        task(argument, index);
        pool->unfinished--;
    }
    while (pool->unfinished)
        sched_yield(); /* at most one band for each helper, already begun */
    pool->in_use = false;
}

sp_task_pool *sp_task_pool_create(int threads) {
    return sp_task_pool_create_nicer(threads, 0);
}

sp_task_pool *sp_task_pool_create_nicer(int threads, int niceness) {
    sp_task_pool *pool = calloc(1, sizeof *pool);
    if (!pool) return NULL;
    pool->niceness = niceness;
    pool->parallel = (sp_parallel){threads, run, pool};
    for (; pool->helper_count < threads - 1; pool->helper_count++) {
        helper *next = &pool->helpers[pool->helper_count];
        next->pool = pool;
        sp_wakeup_create(&next->wakeup);
        if (uv_thread_create(&next->thread, help, next) == 0) continue;
        sp_task_pool_destroy(pool);
        return NULL;
    }
    return pool;
}

void sp_task_pool_destroy(sp_task_pool *pool) {
    if (!pool) return;
    pool->closing = true;
    for (int i = 0; i < pool->helper_count; i++) {
        sp_wakeup_signal(&pool->helpers[i].wakeup);
        uv_thread_join(&pool->helpers[i].thread);
        sp_wakeup_destroy(&pool->helpers[i].wakeup);
    }
    free(pool);
}

const sp_parallel *sp_task_pool_parallel(sp_task_pool *pool) {
    return &pool->parallel;
}

sp_time sp_task_pool_time(void *pool) {
    return sp_clock_thread_time() + ((sp_task_pool *)pool)->helpers_time;
}

int sp_task_pool_size_for(const sp_map *map) {
    return map->width * map->height < SP_LARGE_BOARD_CELLS
               ? 1
               : sp_min(sp_core_count(), SP_USEFUL_THREADS);
}
