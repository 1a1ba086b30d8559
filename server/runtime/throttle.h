/* Slows the threads of costly matches while the server is short of time.
 *
 * A low priority is not enough for that: under a CPU quota, whatever one thread uses is lost to all
 * the others. So each such thread may use the same share of a core. The share shrinks while the
 * process is near its limit or ordinary matches are late, and grows back otherwise. Those that want
 * the most therefore slow first. The caller supplies the time. Any thread may call. */
#pragma once

#include "common/base/numbers.h"

#include <stdatomic.h>
#include <stdbool.h>

enum { SP_WHOLE_CORE = 10000, SP_MIN_CORE_SHARE = 300 };

typedef struct {
    int cpu_percent;  /* of one core: what the process may use */
    atomic_int share; /* of SP_WHOLE_CORE */
    atomic_uint ticks, late_ticks;
    atomic_bool updating;
    sp_time updated, process_time; /* belong to the thread that has set `updating` */
} sp_throttle;

/* What one thread has used beyond its share. It starts zeroed, but for the weight. */
typedef struct {
    int weight; /* how many shares it gets */
    sp_time debt, updated;
} sp_throttle_account;

void sp_throttle_init(sp_throttle *throttle, int cpu_percent);

/* Notes a tick of an ordinary match. */
void sp_throttle_count_tick(sp_throttle *throttle, bool late);

/* Sets the share anew, if a tenth of a second has passed. Only then does it call `process_time`. */
void sp_throttle_update(sp_throttle *throttle, sp_time now, sp_time (*process_time)(void));

/* Adds the processor time that a thread has used since its last call, and returns for how long it
 * must rest at the present share. */
sp_time sp_throttle_charge(const sp_throttle *throttle, sp_throttle_account *account, sp_time used,
                           sp_time now);
