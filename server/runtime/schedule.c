#include "server/runtime/schedule.h"

#define HALF_LIFE (500 * SP_MILLISECOND)
#define NEGLIGIBLE_USE (10 * SP_MILLISECOND)

sp_schedule sp_schedule_start(int tick_rate, sp_time now) {
    return (sp_schedule){.tick_rate = tick_rate, .epoch = now, .halved = now};
}

sp_time sp_schedule_deadline(const sp_schedule *schedule) {
    return schedule->epoch + schedule->ticks * SP_SECOND / schedule->tick_rate;
}

sp_time sp_schedule_begin_tick(sp_schedule *schedule, sp_time now) {
    sp_time lateness = now - sp_schedule_deadline(schedule);
    if (lateness > SP_MAX_LATENESS) {
        schedule->epoch = now;
        schedule->ticks = 0;
    }
    schedule->ticks++;
    return lateness;
}

/* Goes up by one each time that the use doubles. */
static int rank_of(sp_schedule *schedule, sp_time now) {
    for (; now - schedule->halved >= HALF_LIFE; schedule->halved += HALF_LIFE)
        schedule->used /= 2;
    int rank = 0;
    while (schedule->used >> rank > NEGLIGIBLE_USE)
        rank++;
    return rank;
}

int sp_schedule_choose(sp_schedule *schedules, int count, sp_time now) {
    int best = -1;
    int best_rank = INT32_MAX;
    sp_time best_deadline = SP_NEVER;
    for (int i = 0; i < count; i++) {
        sp_time deadline = sp_schedule_deadline(&schedules[i]);
        if (deadline > now) continue;
        int rank = rank_of(&schedules[i], now);
        if (rank > best_rank || (rank == best_rank && deadline >= best_deadline)) continue;
        best = i;
        best_rank = rank;
        best_deadline = deadline;
    }
    return best;
}
