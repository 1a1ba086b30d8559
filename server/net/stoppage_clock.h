/* A clock that leaves out the time for which the process did not run: after Ctrl-Z, SIGSTOP or a
 * suspended machine. Clients could not be heard then, so no timeout may count it. A stoppage shows
 * as a reading that comes long after it was due. It belongs to one thread. */
#pragma once

#include "common/base/numbers.h"

/* A shorter delay is lateness, and counts. */
#define SP_MIN_STOPPAGE SP_SECOND

typedef struct {
    sp_time (*source)(void);
    sp_time due;      /* by this clock, of the next reading at the latest; or SP_NEVER */
    sp_time left_out; /* in all */
} sp_stoppage_clock;

static inline sp_time sp_stoppage_clock_now(sp_stoppage_clock *clock) {
    sp_time now = clock->source() - clock->left_out;
    if (now <= clock->due) return now;
    if (now - clock->due >= SP_MIN_STOPPAGE) {
        clock->left_out += now - clock->due;
        return clock->due;
    }
    return clock->due = now;
}
