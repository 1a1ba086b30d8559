/* A rate limit: one action for each `cost` of time, with bursts of up to `burst`. */
#pragma once

#include "common/base/numbers.h"

#include <stdbool.h>

/* Starts zeroed, which is full. */
typedef struct {
    sp_time full_at;
} sp_rate_limit;

static inline bool sp_rate_limit_spend(sp_rate_limit *limit, sp_time cost, int burst, sp_time now) {
    sp_time full_at = (limit->full_at > now ? limit->full_at : now) + cost;
    if (full_at - now > cost * burst) return false;
    limit->full_at = full_at;
    return true;
}

/* Makes `heir` owe at least what `limit` does. */
static inline void sp_rate_limit_pass_on(sp_rate_limit limit, sp_rate_limit *heir) {
    if (limit.full_at > heir->full_at) *heir = limit;
}
