/* The baseline for the field: Dijkstra over every cell, with eight neighbours each. It has the same
 * ring of buckets as the real solver, so the two differ in the quadtree alone. */
#pragma once

#include "server/engine/step/terrain.h"

/* Lengths: 99 / 70 is the root of 2, to five parts in a hundred thousand. */
enum { SP_FLAT_STRAIGHT = 70, SP_FLAT_DIAGONAL = 99 };

typedef struct {
    const sp_terrain *terrain;
    uint32_t *buckets;
} sp_flat_solver;

/* Returns false when memory runs out. */
bool sp_flat_solver_create(sp_flat_solver *solver, const sp_terrain *terrain);
void sp_flat_solver_destroy(sp_flat_solver *solver);

/* Fills planes of the terrain's stride with each cell's distance and heading to a floor cell. */
void sp_flat_solver_run(sp_flat_solver *solver, sp_point goal, uint32_t *distances,
                        sp_heading *headings);
