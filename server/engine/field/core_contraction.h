/* Contracts the core of a hierarchy too, to its last leaf. The shortcuts that this needs are many,
 * long and perhaps one-way, so it suits `transit.h` and not a sweep over the whole map. */
#pragma once

#include "server/engine/field/dissection.h"

enum { SP_OUT, SP_IN }; /* the ways along a link, as a search from the goal takes it */

typedef struct {
    uint32_t to;         /* a node of the core, counted from its first */
    uint32_t lengths[2]; /* by way, in sixteenths of a cell; SP_UNREACHED where there is none */
} sp_core_link;

typedef struct {
    sp_core_link *links; /* to the nodes that were taken out after it */
    uint32_t count, capacity;
} sp_core_node;

typedef struct {
    uint32_t count;
    sp_core_node *nodes;
    sp_dissected *cuts;
    uint32_t *order; /* in which they were taken out: the deepest cuts first */
} sp_core_contraction;

/* Returns false if memory runs out, or if the core is so large or dense that the work would take
 * several times as long as building the tree. Destroy it even then. */
bool sp_core_contraction_build(sp_core_contraction *core, const sp_quadtree *tree,
                               bool obey_currents);
void sp_core_contraction_destroy(sp_core_contraction *core);
