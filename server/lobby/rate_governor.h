/* Whether the server has room for 60 frames a second. It gives them up at the first sign that time
 * is short, which is well before any tick is late. It tries them again only when the load is so low
 * that they should fit, and waits twice as long after each try that fails. */
#pragma once

#include "common/base/backoff.h"
#include "server/live/metrics.h"

/* Starts zeroed. */
typedef struct {
    bool slows_players, slows_spectators;
    sp_backoff players, spectators;
    int strained_updates; /* in a row */
    sp_time last_update, process_time;
    int64_t ticks, tardy_ticks;
} sp_rate_governor;

/* Judges the last quarter of a second, if one has passed. `metrics` may be NULL. */
void sp_rate_governor_update(sp_rate_governor *governor, const sp_metrics *metrics, int connections,
                             sp_time now);
