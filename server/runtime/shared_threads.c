/* A match goes to the least busy ticker and to every worker. Each thread holds it in a list of its
 * own, and releases it when it sees that the match is over. Every atomic is sequentially
 * consistent. */
#include "server/runtime/shared_threads.h"

#include "server/runtime/clock.h"
#include "server/runtime/schedule.h"
#include "server/runtime/task_pool.h"
#include "server/runtime/thread.h"

#include <stdlib.h>

enum { TICKING_SHARE = 65 }; /* percent of the machine; fields and sockets need the rest */

typedef struct {
    sp_shared_threads *all;
    sp_thread thread;
    sp_queue inbox;  /* of matches; `load` keeps it from filling */
    atomic_int load; /* matches in the inbox and in the list */

    int count;
    sp_live_match **matches;
    sp_schedule *schedules; /* a ticker's, one for each match */
    sp_solver **solvers;    /* a worker's, likewise; any may be NULL */
} runner;

struct sp_shared_threads {
    const sp_runtime_config *config;
    sp_throttle *throttle;
    uv_mutex_t adding; /* makes those who add matches one writer to the inboxes */
    int capacity;
    int ticking_percent; /* of one core: what the tickers may use together */
    runner *workers, *tickers, *follower;
    runner runners[2 * SP_USEFUL_THREADS + 1];
};

static void drop_match(runner *self, int index) {
    sp_solver_destroy(self->solvers[index]);
    sp_live_release(self->matches[index]);
    int last = --self->count;
    self->matches[index] = self->matches[last];
    self->schedules[index] = self->schedules[last];
    self->solvers[index] = self->solvers[last];
    self->load--;
}

static void update_matches(runner *self) {
    for (sp_live_match *live; sp_queue_read(&self->inbox, &live, sizeof(sp_live_match *));
         self->count++) {
        self->matches[self->count] = live;
        self->schedules[self->count] = sp_schedule_start(sp_live_tick_rate(live), sp_clock_now());
        self->solvers[self->count] = NULL;
    }
    for (int i = self->count - 1; i >= 0; i--)
        if (sp_live_state_of(self->matches[i]) == SP_LIVE_OVER) drop_match(self, i);
}

static void tick(sp_shared_threads *all, sp_live_match *live, sp_schedule *schedule, sp_time now) {
    const sp_runtime_config *config = all->config;
    bool late = sp_schedule_begin_tick(schedule, now) > SP_SECOND / schedule->tick_rate;
    sp_wake wake = sp_live_tick(live, NULL);
    sp_throttle_count_tick(all->throttle, late);
    if (config->metrics && !sp_live_source(live)) {
        sp_time_histogram_add(&config->metrics->tick, sp_clock_now() - now);
        sp_counter_add(&config->metrics->late_ticks, late);
    }
    if (wake.lobby) config->wake_lobby(config->context);
    for (int i = 0; wake.workers && i < config->workers; i++)
        sp_thread_wake(&all->workers[i].thread);
}

static void wait_for_deadline(runner *self) {
    sp_time next = SP_NEVER;
    for (int i = 0; i < self->count; i++)
        next = sp_min64(next, sp_schedule_deadline(&self->schedules[i]));
    sp_thread_sleep(&self->thread, next);
}

static void run_ticker(void *argument) {
    runner *self = argument;
    sp_shared_threads *all = self->all;
    sp_metrics *metrics = self == all->follower ? NULL : all->config->metrics;
    if (self == all->follower) sp_thread_yield_priority(SP_HELPER_NICENESS);
    sp_time total = sp_clock_thread_time();
    while (!self->thread.stopping) {
        update_matches(self);
        sp_time now = sp_clock_now();
        int next = sp_schedule_choose(self->schedules, self->count, now);
        if (next < 0) {
            wait_for_deadline(self);
            continue;
        }
        tick(all, self->matches[next], &self->schedules[next], now);
        sp_time used = sp_clock_thread_time() - total;
        total += used;
        self->schedules[next].used += used;
        if (metrics) sp_counter_add(&metrics->ticker_load, used * 100 / all->ticking_percent);
    }
}

static void run_worker(void *argument) {
    runner *self = argument;
    const sp_runtime_config *config = self->all->config;
    sp_thread_yield_priority(SP_HELPER_NICENESS);
    while (!self->thread.stopping) {
        if (config->before_solving) config->before_solving(config->context);
        update_matches(self);
        bool worked = false;
        /* Matches on one arena share a solver, which stays in the cache. */
        for (int i = 0, lender = 0; i < self->count; i++) {
            const sp_arena *arena = sp_live_arena(self->matches[i]);
            if (arena != sp_live_arena(self->matches[lender])) lender = i;
            if (!self->solvers[lender]) self->solvers[lender] = sp_solver_create(&arena->tree);
            if (self->solvers[lender])
                worked |= sp_live_solve(self->matches[i], self->solvers[lender]);
        }
        if (!worked) sp_thread_sleep(&self->thread, SP_NEVER);
    }
}

static void stop_runner(runner *self) {
    sp_thread_stop(&self->thread);
    update_matches(self);
    while (self->count)
        drop_match(self, 0);
    free(self->matches);
    free(self->schedules);
    free(self->solvers);
    sp_queue_destroy(&self->inbox);
}

static bool start_runner(sp_shared_threads *all, runner *self) {
    size_t capacity = (size_t)all->capacity;
    self->all = all;
    self->matches = calloc(capacity, sizeof(sp_live_match *));
    self->schedules = calloc(capacity, sizeof(sp_schedule));
    self->solvers = calloc(capacity, sizeof(sp_solver *));
    return self->matches && self->schedules && self->solvers &&
           sp_queue_create(&self->inbox, capacity * sizeof(sp_live_match *)) &&
           sp_thread_start(&self->thread, self < all->tickers ? run_worker : run_ticker, self);
}

sp_shared_threads *sp_shared_threads_create(const sp_runtime_config *config, int capacity,
                                            sp_throttle *throttle) {
    sp_shared_threads *all = calloc(1, sizeof *all);
    if (!all) return NULL;
    uv_mutex_init(&all->adding);
    all->config = config;
    all->throttle = throttle;
    all->capacity = capacity;
    all->ticking_percent =
        sp_clamp(TICKING_SHARE * throttle->cpu_percent / 100, 1, 100 * config->tickers);
    /* Workers start first and stop last, since tickers wake them. */
    all->workers = all->runners;
    all->tickers = all->workers + config->workers;
    all->follower = all->tickers + config->tickers;
    for (runner *next = all->runners; next <= all->follower; next++) {
        if (start_runner(all, next)) continue;
        sp_shared_threads_destroy(all);
        return NULL;
    }
    return all;
}

void sp_shared_threads_destroy(sp_shared_threads *threads) {
    if (!threads) return;
    for (ptrdiff_t i = threads->follower - threads->runners; i >= 0; i--)
        stop_runner(&threads->runners[i]);
    uv_mutex_destroy(&threads->adding);
    free(threads);
}

static void give(runner *to, sp_live_match *live) {
    to->load++;
    sp_live_retain(live);
    sp_queue_write(&to->inbox, &live, sizeof(sp_live_match *));
    sp_thread_wake(&to->thread);
}

static runner *least_busy_ticker(sp_shared_threads *all) {
    runner *best = all->tickers;
    for (runner *ticker = all->tickers; ticker < all->follower; ticker++)
        if (ticker->load < best->load) best = ticker;
    return best;
}

bool sp_shared_threads_add(sp_shared_threads *threads, sp_live_match *live) {
    uv_mutex_lock(&threads->adding);
    runner *ticker = sp_live_source(live) ? threads->follower : least_busy_ticker(threads);
    int workers = sp_live_source(live) ? 0 : threads->config->workers;
    bool fits = ticker->load < threads->capacity;
    for (int i = 0; i < workers; i++)
        fits &= threads->workers[i].load < threads->capacity;
    for (int i = 0; fits && i < workers; i++)
        give(&threads->workers[i], live);
    if (fits) give(ticker, live);
    uv_mutex_unlock(&threads->adding);
    return fits;
}
