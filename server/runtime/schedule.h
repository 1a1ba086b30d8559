/* When a match ticks next, and which goes first when several on one thread are due.
 * The caller supplies the time. A schedule belongs to one thread. */
#pragma once

#include "common/base/numbers.h"

#include <stdbool.h>

/* A match catches up on ticks that it missed, unless it is further behind than this. */
#define SP_MAX_LATENESS (250 * SP_MILLISECOND)

typedef struct {
    int tick_rate;
    sp_time epoch;  /* ticks aim at absolute deadlines from here, so they never drift */
    int64_t ticks;  /* since then */
    sp_time used;   /* processor time of its ticks, which fades with time */
    sp_time halved; /* when that was last halved */
} sp_schedule;

sp_schedule sp_schedule_start(int tick_rate, sp_time now);
sp_time sp_schedule_deadline(const sp_schedule *schedule);

/* Counts a tick that starts now, and returns how late it is. */
sp_time sp_schedule_begin_tick(sp_schedule *schedule, sp_time now);

/* The index of the one to tick now, or -1 if none is due. It is the one that has used the least
 * time lately, or among those of about the same use, the one that has waited longest. */
int sp_schedule_choose(sp_schedule *schedules, int count, sp_time now);
