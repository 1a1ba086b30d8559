#include "server/lobby/rate_governor.h"

#define UPDATE_GAP (250 * SP_MILLISECOND)
#define MIN_WAIT (5 * SP_SECOND)
#define MAX_WAIT (160 * SP_SECOND)

/* Percent of the processor time that the server may use. Above `stop` the fast rate is given up.
 * Below `resume` it fits even if frames were nearly half of the load. */
typedef struct {
    int stop, resume;
} thresholds;
static const thresholds PLAYERS = {60, 40};
static const thresholds SPECTATORS = {40, 20};

/* Below this load, tardy ticks are some other program's doing, and fewer frames would not help. */
enum { MIN_LOAD_TO_BLAME = 25, TARDY_PERCENT = 10 };

/* Each frame is a write to each viewer, so the fast rate is not cheap for a crowd. */
enum { CROWD = 500 };

/* Setting up a match is a burst of work, which one update alone cannot tell from a lasting load. */
enum { STRAINED_UPDATES = 2 };

/* Returns whether the rate is slow from now on. */
static bool judge(bool slow, sp_backoff *backoff, bool strained, bool calm, sp_time now) {
    if (!slow && strained) sp_backoff_fail(backoff, MIN_WAIT, MAX_WAIT, now);
    if (slow && !calm) backoff->until = sp_max64(backoff->until, now + MIN_WAIT);
    return !sp_backoff_is_over(backoff, now);
}

void sp_rate_governor_update(sp_rate_governor *governor, const sp_metrics *metrics, int connections,
                             sp_time now) {
    sp_time span = now - governor->last_update;
    if (span < UPDATE_GAP) return;
    sp_rate_governor before = *governor;
    governor->last_update = now;
    int64_t load = 0;
    if (metrics && metrics->process_clock) {
        governor->process_time = metrics->process_clock();
        governor->ticks = sp_time_histogram_count(&metrics->tick);
        governor->tardy_ticks = sp_counter_read(&metrics->tardy_ticks);
        load = (governor->process_time - before.process_time) / (span / 100) * 100 /
               metrics->cpu_percent;
    }
    bool tardy = load >= MIN_LOAD_TO_BLAME && 100 * (governor->tardy_ticks - before.tardy_ticks) >
                                                  TARDY_PERCENT * (governor->ticks - before.ticks);
    bool strained = tardy || load > PLAYERS.stop;
    governor->strained_updates = strained ? governor->strained_updates + 1 : 0;
    governor->slows_players =
        judge(before.slows_players, &governor->players,
              governor->strained_updates >= STRAINED_UPDATES, !tardy && load < PLAYERS.resume, now);
    bool crowded = connections > CROWD || governor->slows_players;
    governor->slows_spectators =
        judge(before.slows_spectators, &governor->spectators, crowded || load > SPECTATORS.stop,
              !crowded && load < SPECTATORS.resume, now);
}
