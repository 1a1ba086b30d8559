/* A rate limit: one action for each `cost` of time, with bursts of up to `burst`. */
#pragma once

#include "common/base/numbers.h"

#include <stdbool.h>

/* Starts zeroed, which is full. */
typedef struct {
    sp_time full_at;
} sp_allowance;

static inline bool sp_allowance_spend(sp_allowance *allowance, sp_time cost, int burst,
                                      sp_time now) {
    sp_time full_at = (allowance->full_at > now ? allowance->full_at : now) + cost;
    if (full_at - now > cost * burst) return false;
    allowance->full_at = full_at;
    return true;
}

/* Makes `heir` owe at least what `allowance` does. */
static inline void sp_allowance_pass_on(sp_allowance allowance, sp_allowance *heir) {
    if (allowance.full_at > heir->full_at) *heir = allowance;
}
