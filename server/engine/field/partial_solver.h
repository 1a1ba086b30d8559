/* Solves a field for some tiles only. Their leaves get exactly the headings of the whole field, at
 * a cost that goes by their number. The tree must outlive the index, and the index its solvers. */
#pragma once

#include "server/engine/field/field.h"
#include "server/engine/field/tiles.h"
#include "server/engine/field/transit.h"

typedef struct {
    sp_leaf_id id;
    uint32_t first_edge; /* its edges end where the next node's start */
    sp_leaf square;
    int16_t current;
} sp_tiled_node;

/* The quadtree's graph again, with its leaves numbered tile by tile as nodes, so that all that an
 * army needs lies close together in memory. Any thread may read it. */
typedef struct {
    const sp_quadtree *tree;
    sp_tiles tiles;
    uint32_t *first_node; /* those of tile i are from first_node[i] up to first_node[i + 1] */
    uint32_t *node_of;    /* by leaf */
    sp_tiled_node *nodes; /* and one more */
    sp_edge *edges;
    sp_transit *plain;   /* as if there were no currents */
    sp_transit *one_way; /* NULL if there are none */
} sp_partial_index;

/* Returns NULL if the walls are too intricate to prepare in good time, or memory runs out. */
sp_partial_index *sp_partial_index_create(const sp_quadtree *tree);
void sp_partial_index_destroy(sp_partial_index *index);

/* It belongs to one thread. */
typedef struct sp_partial_solver sp_partial_solver;

/* Returns NULL when memory runs out. */
sp_partial_solver *sp_partial_solver_create(const sp_partial_index *index);
void sp_partial_solver_destroy(sp_partial_solver *solver);

/* Returns a heading for each node, of which only those in `tiles` are set. They last until the next
 * call. Allocates nothing. */
const sp_heading *sp_partial_solver_run(sp_partial_solver *solver, sp_leaf_id goal,
                                        const uint64_t *tiles);
