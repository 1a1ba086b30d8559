/* Times a workload: the step, the field and the snapshots, beside the baselines.
 * Every figure comes from one run of one match, so their ratios hold on a noisy machine. */
#pragma once

#include "server/engine/match/lockstep.h"
#include "server/stream/whole_stream.h"

typedef struct {
    const char *name, *map;
    int teams, particles; /* as the rule, so 0 fills a fifth of the floor */
} sp_workload;

/* Ended by one with no name. Chasers play each, with the default rules and seed 1. */
extern const sp_workload SP_WORKLOADS[];

typedef struct {
    double bytes;     /* a frame, as sent: with its prefix, cursors and checksum */
    double encode_ms; /* from the board to those bytes */
    double decode_ms; /* from those to a picture */
    double error;     /* cells that the picture shows wrongly, divided by particles */
} sp_stream_figures;

typedef struct {
    uint32_t ticks, leaves;
    int particles;
    double step_ns, list_step_ns; /* a particle */
    double field_ms, flat_field_ms;
    double two_thread_speedup; /* the caller fills this in */
    sp_stream_figures streams[SP_PICTURE_LEVELS];
} sp_figures;

/* Plays `ticks` on this thread. `clock` gives its processor time. */
bool sp_bench_run(const sp_setup *setup, int ticks, sp_time (*clock)(void *), sp_figures *figures,
                  sp_error *error);

/* Plays `ticks`, in turns on this thread alone and through `parallel`, and gives how many times as
 * fast the step is with it. `clock` gives the time that has passed. */
bool sp_bench_speedup(const sp_setup *setup, int ticks, const sp_parallel *parallel,
                      sp_time (*clock)(void *), double *speedup, sp_error *error);
