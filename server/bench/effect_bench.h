/* Times the particle update and the wall collider, in the processor time of this thread.
 * The baselines are a scalar array of structs, and testing every wall. */
#pragma once

#include "common/base/numbers.h"
#include "common/effect/effect.h"

enum { SP_BENCH_WALLS = 200, SP_BENCH_PATHS = 20000, SP_BENCH_FRAME_RATE = 60 };

typedef struct {
    double update_ms, baseline_ms;   /* a frame */
    double tests, tree_ns, brute_ns; /* a path */
    int max_tests, hits, brute_hits, alive, baseline_alive;
} sp_effect_figures;

/* Returns false when memory runs out. */
bool sp_effect_bench_run(int particles, int frames, sp_time (*thread_time)(void),
                         sp_effect_figures *found);
