/* How headings follow from distances, which are times 256, and indexed as edges name their ends.
 * Every solver uses these, and so gives the same field. */
#pragma once

#include "server/engine/field/field.h"

/* Of a leaf from which currents leave no way to the goal, given its distance without them. */
static inline uint32_t sp_barred_distance(uint32_t plain) {
    return (uint32_t)sp_min(SP_AGAINST_CURRENT + (int)(plain >> 8), SP_UNREACHED) << 8;
}

/* The least that any of some edges offers. Solvers spend their time here. */
static inline __attribute__((always_inline)) uint32_t
sp_best_offer(const uint32_t *distances, const sp_edge *edges, size_t count, uint32_t best) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        uint32_t offer = distances[edges[i].to] + edges[i].weight;
        best = offer < best ? offer : best;
    }
    return best;
}

/* A leaf heads along the edge that reaches the goal soonest. The lowest rank wins a tie. */
static inline __attribute__((always_inline)) sp_heading
sp_best_heading(const uint32_t *distances, sp_leaf_id leaf, const sp_edge *edges, size_t count) {
    return sp_leaf_rank(
        leaf, (uint8_t)sp_best_offer(distances, edges, count, (uint32_t)SP_UNREACHED << 8));
}

/* Improves on that for a leaf of SP_AIMED_SIDE or more. `own` is its distance, and `line` its
 * offset to the goal. */
sp_heading sp_aim(const uint32_t *distances, uint32_t own, sp_leaf_id leaf, const sp_edge *edges,
                  size_t edge_count, sp_heading best, sp_point line);

/* See `sp_field`. */
sp_box sp_goal_box(const sp_map *map, sp_leaf goal);
