#include "server/bench/flat_field.h"

#include <stdlib.h>
#include <string.h>

/* A bucket is one straight step wide, and no step spans more than two. */
enum { BUCKETS = 3 };

static size_t cells_of(const sp_terrain *terrain) {
    return (size_t)terrain->stride * terrain->height;
}

bool sp_flat_solver_create(sp_flat_solver *solver, const sp_terrain *terrain) {
    *solver = (sp_flat_solver){terrain, malloc(BUCKETS * cells_of(terrain) * sizeof(uint32_t))};
    return solver->buckets;
}

void sp_flat_solver_destroy(sp_flat_solver *solver) {
    free(solver->buckets);
    solver->buckets = NULL;
}

void sp_flat_solver_run(sp_flat_solver *solver, sp_point goal, uint32_t *distances,
                        sp_heading *headings) {
    const sp_terrain *terrain = solver->terrain;
    size_t cells = cells_of(terrain);
    size_t counts[BUCKETS] = {1};
    memset(distances, 0xff, cells * sizeof *distances);
    solver->buckets[0] = (uint32_t)(goal.y * terrain->stride + goal.x);
    distances[solver->buckets[0]] = 0;
    for (uint32_t bucket = 0; counts[0] || counts[1] || counts[2]; bucket++) {
        for (size_t i = 0; i < counts[bucket % BUCKETS]; i++) {
            uint32_t cell = solver->buckets[bucket % BUCKETS * cells + i];
            uint32_t here = distances[cell];
            if (here / SP_FLAT_STRAIGHT != bucket) continue;
            unsigned exits = terrain->exits[cell];
#pragma GCC unroll 8
            for (int d = 0; d < SP_DIRECTIONS; d++) {
                uint32_t next = cell + (uint32_t)(SP_DY[d] * terrain->stride + SP_DX[d]);
                uint32_t distance = here + (d % 2 ? SP_FLAT_DIAGONAL : SP_FLAT_STRAIGHT);
                if (!(exits >> d & 1) || distance >= distances[next]) continue;
                uint32_t to = distance / SP_FLAT_STRAIGHT;
                if (to != distances[next] / SP_FLAT_STRAIGHT)
                    solver->buckets[to % BUCKETS * cells + counts[to % BUCKETS]++] = next;
                distances[next] = distance;
                headings[next] = (sp_heading)(32 * (d ^ 4));
            }
        }
        counts[bucket % BUCKETS] = 0;
    }
}
