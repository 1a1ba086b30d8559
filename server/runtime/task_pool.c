/* Every atomic here is sequentially consistent: each is touched a few times a band at most. */
#include "server/runtime/task_pool.h"

#include "server/runtime/clock.h"
#include "server/runtime/thread.h"

#include <sched.h>
#include <stdlib.h>

typedef struct {
    sp_task_pool *pool;
    sp_thread thread;
} helper;

struct sp_task_pool {
    sp_parallel parallel;
    int niceness;
    helper helpers[SP_MAX_THREADS]; /* number 0 stands for the caller, and is not used */
    atomic_bool in_use;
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
    int thread = (int)(self - pool->helpers);
    sp_thread_yield_priority(pool->niceness);
    while (!self->thread.stopping) {
        for (int index = claim(pool, thread); index >= 0; index = claim(pool, thread)) {
            sp_time start = sp_clock_thread_time();
            pool->task(pool->argument, index);
            pool->helpers_time += sp_clock_thread_time() - start;
            pool->unfinished--;
        }
        sp_thread_sleep(&self->thread, SP_NEVER);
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
    for (int i = 1; i < pool->parallel.threads; i++)
        sp_thread_wake(&pool->helpers[i].thread);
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
    for (helper *next = pool->helpers + 1; next < pool->helpers + threads; next++) {
        next->pool = pool;
        if (sp_thread_start(&next->thread, help, next)) continue;
        sp_task_pool_destroy(pool);
        return NULL;
    }
    return pool;
}

void sp_task_pool_destroy(sp_task_pool *pool) {
    for (int i = 1; pool && i < pool->parallel.threads; i++)
        sp_thread_stop(&pool->helpers[i].thread);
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
