/* Contracts the core of a hierarchy too, until only hubs are left: the nodes of the first few
 * depths of its dissection. The shortcuts that this needs are many, long and perhaps one-way, so it
 * suits `transit.h` and not a sweep over the whole map. */
#pragma once

#include "server/engine/field/dissection.h"

enum { SP_MAX_HUBS = 2560 };
enum { SP_OUT, SP_IN }; /* the ways along a link, as a search from the goal takes it */

typedef struct {
    uint32_t to;         /* a node of the core, counted from its first */
    uint32_t lengths[2]; /* by way, in sixteenths of a cell; SP_UNREACHED where there is none */
} sp_core_link;

typedef struct {
    sp_core_link *links; /* to the nodes that were left when it was taken out, or to hubs */
    uint32_t count, capacity;
} sp_core_node;

typedef struct {
    uint32_t count;
    sp_core_node *nodes;
    uint32_t hub_count;
    uint32_t *order; /* in which they were taken out, and then the hubs, cut by cut */
} sp_core_contraction;

/* Returns false if memory runs out, or if the core is so large or dense that the work would take
 * several times as long as building the tree. Destroy it even then. */
bool sp_core_contraction_build(sp_core_contraction *core, const sp_quadtree *tree,
                               bool obey_currents);
void sp_core_contraction_destroy(sp_core_contraction *core);
