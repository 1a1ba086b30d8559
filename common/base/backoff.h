/* How long to wait before trying again something that has failed. The wait doubles each time that
 * it fails again soon. */
#pragma once

#include "common/base/numbers.h"

#include <stdbool.h>

/* Starts zeroed, which is no wait. */
typedef struct {
    sp_time until, delay;
} sp_backoff;

static inline bool sp_backoff_is_over(const sp_backoff *backoff, sp_time now) {
    return now >= backoff->until;
}

/* A failure during the wait only starts that wait again. */
static inline void sp_backoff_fail(sp_backoff *backoff, sp_time min, sp_time max, sp_time now) {
    if (!backoff->delay || now - backoff->until > max)
        backoff->delay = min;
    else if (sp_backoff_is_over(backoff, now))
        backoff->delay = sp_min64(2 * backoff->delay, max);
    backoff->until = now + backoff->delay;
}
