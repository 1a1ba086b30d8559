/* Every atomic here is sequentially consistent: each is touched a few times a band at most. */
#include "server/runtime/task_pool.h"

#include "server/runtime/clock.h"
#include "server/runtime/wakeup.h"

#include <sched.h>
#include <stdlib.h>
#include <uv.h>

typedef struct {
    sp_task_pool *crew;
    uv_thread_t thread;
    sp_wakeup bell;
} helper;

struct sp_task_pool {
    sp_parallel parallel;
    int helper_count, niceness;
    helper helpers[SP_MAX_THREADS];
    atomic_bool hired, closing;
    atomic_int_least64_t helpers_time;

    /* Written before `unclaimed` is raised, and read only after a claim. */
    sp_task *task;
    void *argument;
    atomic_uint_least64_t unclaimed; /* a bit for each task */
    atomic_int count, unfinished;
};

/* Returns the index of a task that nobody else will run, or -1. Each thread starts at a place of
 * its own, so it gets much the same tasks every time, and finds their data in its cache. */
static int claim(sp_task_pool *crew, int thread) {
    uint64_t left = crew->unclaimed;
    while (left) {
        uint64_t onward = left & UINT64_MAX << crew->count * thread / crew->parallel.threads;
        int index = sp_lowest_bit(onward ? onward : left);
        if (atomic_compare_exchange_weak(&crew->unclaimed, &left, left & ~(UINT64_C(1) << index)))
            return index;
    }
    return -1;
}

static void help(void *argument) {
    helper *self = argument;
    sp_task_pool *crew = self->crew;
    int thread = (int)(self - crew->helpers) + 1;
    sp_thread_yield_priority(crew->niceness);
    while (!crew->closing) {
        for (int index = claim(crew, thread); index >= 0; index = claim(crew, thread)) {
            sp_time start = sp_clock_thread_time();
            crew->task(crew->argument, index);
            crew->helpers_time += sp_clock_thread_time() - start;
            crew->unfinished--;
        }
        sp_wakeup_wait(&self->bell, SP_NEVER);
    }
}

static void run(void *context, sp_task *task, void *argument, int count) {
    sp_task_pool *crew = context;
    if (atomic_exchange(&crew->hired, true)) {
        for (int index = 0; index < count; index++)
            task(argument, index);
        return;
    }
    crew->task = task;
    crew->argument = argument;
    crew->count = crew->unfinished = count;
    crew->unclaimed = UINT64_MAX >> (SP_MAX_TASKS - count);
    for (int i = 0; i < crew->helper_count; i++)
        sp_wakeup_signal(&crew->helpers[i].bell);
    for (int index = claim(crew, 0); index >= 0; index = claim(crew, 0)) {
        task(argument, index);
        crew->unfinished--;
    }
    while (crew->unfinished)
        sched_yield(); /* at most one band for each helper, already begun */
    crew->hired = false;
}

sp_task_pool *sp_task_pool_create(int threads) {
    return sp_task_pool_create_nicer(threads, 0);
}

sp_task_pool *sp_task_pool_create_nicer(int threads, int niceness) {
    sp_task_pool *crew = calloc(1, sizeof *crew);
    if (!crew) return NULL;
    crew->niceness = niceness;
    crew->parallel = (sp_parallel){threads, run, crew};
    for (; crew->helper_count < threads - 1; crew->helper_count++) {
        helper *next = &crew->helpers[crew->helper_count];
        next->crew = crew;
        sp_wakeup_create(&next->bell);
        if (uv_thread_create(&next->thread, help, next) == 0) continue;
        sp_task_pool_destroy(crew);
        return NULL;
    }
    return crew;
}

void sp_task_pool_destroy(sp_task_pool *crew) {
    if (!crew) return;
    crew->closing = true;
    for (int i = 0; i < crew->helper_count; i++) {
        sp_wakeup_signal(&crew->helpers[i].bell);
        uv_thread_join(&crew->helpers[i].thread);
        sp_wakeup_destroy(&crew->helpers[i].bell);
    }
    free(crew);
}

const sp_parallel *sp_task_pool_parallel(sp_task_pool *crew) {
    return &crew->parallel;
}

sp_time sp_task_pool_time(void *crew) {
    return sp_clock_thread_time() + ((sp_task_pool *)crew)->helpers_time;
}

int sp_task_pool_size_for(const sp_map *map) {
    return map->width * map->height < SP_LARGE_BOARD_CELLS
               ? 1
               : sp_min(sp_core_count(), SP_USEFUL_THREADS);
}
