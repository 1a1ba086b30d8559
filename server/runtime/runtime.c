/* A match goes to the builder, which then hands it to the least busy ticker and to every worker.
 * Each thread holds it in a list of its own, and lets go when it sees that the match is over. */
#include "server/runtime/runtime.h"

#include "server/runtime/bell.h"
#include "server/runtime/clock.h"
#include "server/runtime/crew.h"

#include <stdlib.h>
#include <uv.h>

/* A ticker catches up on ticks that it missed, unless it is further behind than this. */
#define MOST_LATENESS (250 * SP_MILLISECOND)

enum { HELPER_NICENESS = 3, LEISURE_NICENESS = 8 };
enum { TICKING_SHARE = 65 }; /* percent of the machine; fields and sockets need the rest */

typedef struct {
    sp_live *live;
    sp_time epoch;     /* a ticker's: ticks aim at absolute deadlines from here, so never drift */
    int64_t ticks;     /* since then */
    sp_solver *solver; /* a worker's */
} duty;

typedef struct {
    sp_runtime *runtime;
    uv_thread_t thread;
    sp_bell bell;
    sp_queue inbox; /* of matches; when it is full, the builder waits */
    duty *duties;
    int duty_count;
    atomic_int load; /* matches in the inbox and in the list */
} hand;

struct sp_runtime {
    sp_runtime_config config;
    sp_crew *crew;
    atomic_bool closing;
    int capacity; /* of a hand; matches that are over linger a moment, so it has room to spare */
    int ticking_percent; /* of one core: what the tickers may use together */
    int started;
    hand *tickers, *workers, *follower, *projector, *builder;
    hand hands[2 * SP_USEFUL_THREADS + 3];
};

static bool give(hand *to, sp_live *live) {
    if (to->load >= to->runtime->capacity) return false;
    to->load++;
    sp_live_hold(live);
    sp_queue_write(&to->inbox, &live, sizeof(sp_live *));
    sp_bell_ring(&to->bell);
    return true;
}

static void adopt_new_matches(hand *self) {
    sp_live *live;
    while (sp_queue_read(&self->inbox, &live, sizeof(sp_live *)))
        self->duties[self->duty_count++] = (duty){.live = live, .epoch = sp_clock_now()};
}

static void drop_duty(hand *self, int index) {
    sp_solver_destroy(self->duties[index].solver);
    sp_live_release(self->duties[index].live);
    self->duties[index] = self->duties[--self->duty_count];
    self->load--;
}

static void update_duties(hand *self) {
    adopt_new_matches(self);
    for (int i = self->duty_count - 1; i >= 0; i--)
        if (sp_live_state_of(self->duties[i].live) == SP_LIVE_OVER) drop_duty(self, i);
}

static sp_time deadline_of(const duty *match) {
    return match->epoch + match->ticks * SP_SECOND / sp_live_tick_rate(match->live);
}

static void tick_if_due(sp_runtime *runtime, duty *match) {
    sp_time now = sp_clock_now();
    if (now < deadline_of(match)) return;
    sp_time lateness = now - deadline_of(match);
    if (lateness > MOST_LATENESS) *match = (duty){.live = match->live, .epoch = now};
    match->ticks++;

    const sp_map *map = sp_live_arena(match->live)->map;
    bool large = map->width * map->height >= SP_LARGE_BOARD_CELLS;
    sp_wake wake = sp_live_tick(match->live, large ? sp_crew_parallel(runtime->crew) : NULL);
    sp_meters *meters = runtime->config.meters;
    if (meters && !sp_live_director(match->live)) {
        sp_meter_add(&meters->tick, sp_clock_now() - now);
        sp_total_add(&meters->late_ticks, lateness > SP_SECOND / sp_live_tick_rate(match->live));
    }
    if (wake.lobby) runtime->config.wake_lobby(runtime->config.context);
    for (int i = 0; wake.workers && i < runtime->config.workers; i++)
        sp_bell_ring(&runtime->workers[i].bell);
}

static void run_ticker(void *argument) {
    hand *self = argument;
    const sp_runtime_config *config = &self->runtime->config;
    bool plays = self < self->runtime->follower;
    if (!plays)
        sp_thread_yield_priority(self == self->runtime->follower ? HELPER_NICENESS
                                                                 : LEISURE_NICENESS);
    sp_time used = 0;
    while (!self->runtime->closing) {
        update_duties(self);
        sp_time next = SP_NEVER;
        for (int i = 0; i < self->duty_count; i++) {
            tick_if_due(self->runtime, &self->duties[i]);
            next = sp_earlier(next, deadline_of(&self->duties[i]));
        }
        if (plays && config->meters) {
            sp_time before = used;
            used = sp_clock_thread_time();
            sp_total_add(&config->meters->ticker_load,
                         (used - before) * 100 / self->runtime->ticking_percent);
        }
        sp_bell_wait(&self->bell, next);
    }
}

static void run_worker(void *argument) {
    hand *self = argument;
    const sp_runtime_config *config = &self->runtime->config;
    sp_thread_yield_priority(HELPER_NICENESS);
    while (!self->runtime->closing) {
        if (config->before_solving) config->before_solving(config->context);
        update_duties(self);
        bool worked = false;
        /* Matches on one arena share a solver, which stays in the cache. */
        duty *lender = self->duties;
        for (duty *match = self->duties; match < self->duties + self->duty_count; match++) {
            const sp_arena *arena = sp_live_arena(match->live);
            if (arena != sp_live_arena(lender->live)) lender = match;
            if (!lender->solver) lender->solver = sp_solver_create(&arena->tree);
            if (lender->solver) worked |= sp_live_solve(match->live, lender->solver);
        }
        if (!worked) sp_bell_wait(&self->bell, SP_NEVER);
    }
}

static void give_when_there_is_room(hand *self, hand *to, sp_live *live) {
    while (!give(to, live) && !self->runtime->closing)
        sp_bell_wait(&self->bell, sp_clock_now() + 10 * SP_MILLISECOND);
}

static void build(hand *self, sp_live *live) {
    sp_runtime *runtime = self->runtime;
    sp_live_prepare(live);
    runtime->config.wake_lobby(runtime->config.context);
    if (sp_live_state_of(live) == SP_LIVE_FAILED) return;
    const sp_director *director = sp_live_director(live);
    if (director) {
        give_when_there_is_room(self, director->urgent ? runtime->follower : runtime->projector,
                                live);
        return;
    }
    hand *least_busy = runtime->tickers;
    for (int i = 0; i < runtime->config.tickers; i++)
        if (runtime->tickers[i].load < least_busy->load) least_busy = &runtime->tickers[i];
    for (int i = 0; i < runtime->config.workers; i++)
        give_when_there_is_room(self, &runtime->workers[i], live);
    give_when_there_is_room(self, least_busy, live);
}

static void run_builder(void *argument) {
    hand *self = argument;
    sp_thread_yield_priority(HELPER_NICENESS);
    while (!self->runtime->closing) {
        sp_live *live;
        if (!sp_queue_read(&self->inbox, &live, sizeof(sp_live *))) {
            sp_bell_wait(&self->bell, SP_NEVER);
            continue;
        }
        build(self, live);
        sp_live_release(live);
        self->load--;
    }
}

static bool start_hand(sp_runtime *runtime, uv_thread_cb work) {
    hand *next = &runtime->hands[runtime->started];
    next->runtime = runtime;
    next->duties = calloc((size_t)runtime->capacity, sizeof *next->duties);
    sp_bell_create(&next->bell);
    if (next->duties && sp_queue_create(&next->inbox, runtime->capacity * sizeof(sp_live *)) &&
        uv_thread_create(&next->thread, work, next) == 0) {
        runtime->started++;
        return true;
    }
    sp_queue_destroy(&next->inbox);
    free(next->duties);
    return false;
}

/* Each kind of thread starts after those that it rings. */
static bool start_hands(sp_runtime *runtime) {
    runtime->workers = runtime->hands;
    runtime->tickers = runtime->workers + runtime->config.workers;
    runtime->follower = runtime->tickers + runtime->config.tickers;
    runtime->projector = runtime->follower + 1;
    runtime->builder = runtime->projector + 1;
    for (hand *next = runtime->hands; next < runtime->builder; next++)
        if (!start_hand(runtime, next < runtime->tickers ? run_worker : run_ticker)) return false;
    return start_hand(runtime, run_builder);
}

sp_runtime *sp_runtime_create(const sp_runtime_config *config, sp_error *error) {
    sp_runtime *runtime = calloc(1, sizeof *runtime);
    if (runtime) {
        int cores = config->cores ? config->cores : sp_core_count();
        runtime->config = *config;
        runtime->config.tickers =
            sp_clamp(config->tickers ? config->tickers : cores / 2 + 1, 1, SP_USEFUL_THREADS);
        runtime->config.workers =
            sp_clamp(config->workers ? config->workers : cores / 2, 1, SP_USEFUL_THREADS);
        runtime->ticking_percent = sp_min(100 * runtime->config.tickers, TICKING_SHARE * cores);
        runtime->capacity = 3 * config->most_matches;
        runtime->crew = sp_crew_create(sp_min(cores, SP_USEFUL_THREADS));
        if (runtime->crew && start_hands(runtime)) return runtime;
    }
    sp_runtime_destroy(runtime);
    sp_error_set(error, "could not start the threads: the system is out of memory or processes.");
    return NULL;
}

void sp_runtime_destroy(sp_runtime *runtime) {
    if (!runtime) return;
    runtime->closing = true;
    for (int i = runtime->started - 1; i >= 0; i--) {
        hand *last = &runtime->hands[i];
        sp_bell_ring(&last->bell);
        uv_thread_join(&last->thread);
        adopt_new_matches(last);
        while (last->duty_count)
            drop_duty(last, 0);
        free(last->duties);
        sp_queue_destroy(&last->inbox);
        sp_bell_destroy(&last->bell);
    }
    sp_crew_destroy(runtime->crew);
    free(runtime);
}

bool sp_runtime_play(sp_runtime *runtime, sp_live *live) {
    return give(runtime->builder, live);
}
