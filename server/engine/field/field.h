/* A flow field: for each leaf of the quadtree, the distance and heading to one goal.
 * A field is a pure function of the tree and the goal, which replays rely on.
 * A solver belongs to one thread. The tree must outlive it. */
#pragma once

#include "server/engine/field/quadtree.h"

#include <stdatomic.h>

enum {
    SP_GOAL_BOX_SIDE = 64,
    /* A field holds distances up to here, and leaves that lie farther get exactly this. */
    SP_UNREACHED = (1 << 24) - 2048,
    /* Where currents leave no way to the goal, a leaf gets this plus its distance as if there were
     * none. So an army comes as near as it can. */
    SP_AGAINST_CURRENT = 1 << 23,
};

typedef struct {
    sp_leaf_id goal;
    /* A box of floor round the goal, at most SP_GOAL_BOX_SIDE a side. Particles in it aim straight
     * at the cursor, so they follow it at once, and a move within a leaf needs no new field.
     * It holds no current, and so it is empty if the goal has one. */
    sp_box goal_box;
    atomic_uint *entries; /* for each leaf: its distance times 256, plus its heading */
} sp_field;

/* Returns false when memory runs out. */
bool sp_field_create(sp_field *field, const sp_quadtree *tree);
void sp_field_destroy(sp_field *field);

/* Relaxed, like the solver's stores: whoever hands a field to another thread orders them. */
static inline uint32_t sp_field_entry(const sp_field *field, sp_leaf_id leaf) {
    return atomic_load_explicit(&field->entries[leaf], memory_order_relaxed);
}

static inline sp_heading sp_field_heading(const sp_field *field, sp_leaf_id leaf) {
    return (sp_heading)sp_field_entry(field, leaf);
}

static inline uint32_t sp_field_distance(const sp_field *field, sp_leaf_id leaf) {
    return sp_field_entry(field, leaf) >> 8;
}

typedef struct sp_solver sp_solver;

/* Returns NULL when memory runs out. */
sp_solver *sp_solver_create(const sp_quadtree *tree);
void sp_solver_destroy(sp_solver *solver);

/* From now on its fields are those of the map without its currents. */
void sp_solver_ignore_currents(sp_solver *solver);

/* Fills `field` with the way to `goal`. Allocates nothing. */
void sp_solver_run(sp_solver *solver, sp_leaf_id goal, sp_field *field);

/* The same, into a field of the solver's own, which lasts until the next such call. */
const sp_field *sp_solver_field(sp_solver *solver, sp_leaf_id goal);

/* For each leaf, 256 times its distance from the nearest of `goals`, as if there were no currents.
 * No goal may be named twice. The result lasts until the solver is next used. */
const uint32_t *sp_solver_distances(sp_solver *solver, const sp_leaf_id *goals, size_t count);
