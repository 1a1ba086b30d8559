/* A field for some tiles only, with its headings already handed down to the terrain's runs.
 * In those tiles it equals the whole field to its goal. The terrain must have a partial index. */
#pragma once

#include "server/engine/step/terrain.h"

typedef struct {
    sp_leaf_id goal;
    sp_box goal_box; /* see `sp_field` */
    uint64_t *tiles;
    /* Four headings each. Every stretch of tiles starts a new one. Only those in use are touched.
     * Loads and stores are relaxed: whoever hands a field to another thread orders them. */
    atomic_uint *entries;
} sp_partial_field;

/* Returns false when memory runs out. Destroy the field even then. */
bool sp_partial_field_create(sp_partial_field *field, const sp_terrain *terrain);
void sp_partial_field_destroy(sp_partial_field *field);

/* Solves it for the tiles that it has. Allocates nothing. */
void sp_partial_field_solve(sp_partial_field *field, const sp_terrain *terrain,
                            sp_partial_solver *solver, sp_leaf_id goal);

/* Into `sp_team_params.headings`. Those of other tiles may change too. */
void sp_partial_field_copy(const sp_partial_field *field, const sp_terrain *terrain,
                           sp_heading *headings);

/* Solves some tiles straight into `sp_team_params.headings`, and leaves the others as they are. */
void sp_solve_tiles(const sp_terrain *terrain, sp_partial_solver *solver, sp_leaf_id goal,
                    const uint64_t *tiles, sp_heading *headings);
