/* What the threads that play matches measure. Any thread may write or read them, and no count
 * depends on another, so every access is relaxed and pairs with nothing. They start zeroed. */
#pragma once

#include "common/base/numbers.h"

#include <stdatomic.h>

enum { SP_METER_BOUNDS = 14 };

/* The upper bounds of a meter's buckets, in microseconds. One more bucket holds the rest. */
extern const int SP_METER_MICROSECONDS[SP_METER_BOUNDS];

typedef atomic_uint_least64_t sp_total;

/* A histogram of times. */
typedef struct {
    sp_total counts[SP_METER_BOUNDS + 1];
    sp_total sum;
} sp_meter;

typedef struct {
    sp_time (*clock)(void);
    sp_meter tick;       /* with its encoding */
    sp_meter encode;     /* all streams of one frame */
    sp_meter field_age;  /* in each tick: for how long the stalest field has been out of date */
    sp_total late_ticks; /* that started more than a tick after their deadline */
    sp_total costly_late_ticks; /* those of them in matches that have threads of their own */
    sp_total
        ticker_load; /* processor time of the shared tickers, over the cores that they may use */
} sp_meters;

static inline void sp_total_add(sp_total *total, int64_t amount) {
    atomic_fetch_add_explicit(total, (uint64_t)amount, memory_order_relaxed);
}

static inline int64_t sp_total_read(const sp_total *total) {
    return (int64_t)atomic_load_explicit(total, memory_order_relaxed);
}

void sp_meter_add(sp_meter *meter, sp_time time);
int64_t sp_meter_count(const sp_meter *meter);
