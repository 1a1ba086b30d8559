/* A rate limit: one action for each `cost` of time, with bursts of up to `burst`. */
#pragma once

#include "common/base/numbers.h"

#include <stdbool.h>

/* Starts zeroed, which is full. */
typedef struct {
    sp_time full_at;
} sp_rate_limit;

static inline bool sp_rate_limit_spend(sp_rate_limit *allowance, sp_time cost, int burst,
                                       sp_time now) {
    sp_time full_at = (allowance->full_at > now ? allowance->full_at : now) + cost;
    if (full_at - now > cost * burst) return false;
    allowance->full_at = full_at;
    return true;
}

/* Makes `heir` owe at least what `allowance` does. */
static inline void sp_rate_limit_pass_on(sp_rate_limit allowance, sp_rate_limit *heir) {
    if (allowance.full_at > heir->full_at) *heir = allowance;
}
