/* Measures what a replay costs: its size, and the time to record it, seek in it and verify it. */
#pragma once

#include "server/engine/world/world.h"

typedef struct {
    double seconds; /* of play */
    double kilobytes_a_minute, worst_minute_kilobytes;
    double tick_us; /* that recording adds to the tick's thread */
    double open_ms, mean_seek_ms, worst_seek_ms;
    double verify_speed; /* times real time */
} sp_replay_figures;

/* Records at most `ticks` of a match between chasers. `parallel` plays it back, and may be NULL. */
bool sp_replay_bench_run(const sp_setup *setup, uint32_t ticks, const sp_parallel *parallel,
                         sp_time (*now)(void), sp_replay_figures *found, sp_error *error);
