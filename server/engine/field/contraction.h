/* The quadtree's graph as a contraction hierarchy, which lets Dijkstra skip most of the leaves.
 *
 * Leaves are removed from the graph one by one. Each leaves shortcuts between its neighbours where
 * no other path is as short. What remains is the core. A leaf's up edges are those that it had when
 * it was removed, or in the core all its edges. Some shortest path from any goal to any leaf then
 * goes up, crosses the core and comes down. So Dijkstra follows only up edges, and one sweep down
 * the hierarchy, with no queue, gives every other leaf its exact distance.
 *
 * Currents make edges one-way. The leaves at the ends of those stay in the core, and the rest of
 * the graph is contracted as ever. A search starts at the goal, so it follows such edges backward.
 */
#pragma once

#include "server/engine/field/quadtree.h"

/* An up edge's weight is a length times 256, with no rank. */
enum {
    SP_PATH_UNITS_IN_CELL = SP_CELL_LENGTH << 8,
    SP_MAX_PATH_LENGTH = 126 * SP_PATH_UNITS_IN_CELL
};

typedef struct {
    sp_leaf_id leaf;
    uint32_t first_edge; /* its up edges end where the next node's start */
} sp_contraction_node;

typedef struct sp_contraction {
    uint32_t core;              /* the first node of the core, which is the top */
    sp_contraction_node *nodes; /* one for each leaf, and one more */
    uint32_t *node_of;          /* by leaf */
    sp_edge *up_edges;
} sp_contraction;

/* Returns NULL when memory runs out. */
sp_contraction *sp_contraction_create(const sp_quadtree *tree, bool obey_currents);
void sp_contraction_destroy(sp_contraction *contraction);
