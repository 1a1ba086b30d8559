/* Transit-node routing over the quadtree's graph: exact distances from a goal to a few leaves, at a
 * cost that does not depend on how far apart they are.
 *
 * Every leaf is a node of one contraction hierarchy. Those at its top are hubs, and a table has the
 * distances between all of them. Some shortest path goes up from the goal, perhaps from one hub to
 * another, and then down. It never changes once it is built, so any thread may read it. */
#pragma once

#include "server/engine/field/core_contraction.h"

enum { SP_HUB_BLOCK = 16, SP_MAX_LEVELS = 1024 };

typedef struct {
    uint32_t first_edge; /* of a hub, its number among the hubs */
    uint16_t edge_count; /* a hub has none */
    uint16_t level;      /* 0 for a hub; any other node's is above those that its edges lead to */
} sp_transit_node;

/* The distances of hubs that follow each other along a cut. A search that needs one mostly needs
 * the rest. They are in sixteenths of a cell, and at most SP_UNREACHED. */
typedef struct {
    int32_t distances[SP_HUB_BLOCK];
} sp_hub_block;

/* Shortens `block` to what `other` offers, at this length from it. */
static inline void sp_hub_block_offer(sp_hub_block *restrict block,
                                      const sp_hub_block *restrict other, uint32_t length) {
    for (int i = 0; i < SP_HUB_BLOCK; i++)
        block->distances[i] = sp_min(block->distances[i], other->distances[i] + (int32_t)length);
}

typedef struct {
    sp_transit_node *nodes[2]; /* by way; one array if no edge is one-way */
    sp_edge *edges;            /* to nodes; their weights are lengths times 256 */
    uint32_t hub_count, level_count;
    sp_hub_block *table; /* for each block, and then for each hub: the distances from that hub */
} sp_transit;

/* The caller numbers the nodes: `node_of` has each leaf's, and `leaf_of` each node's leaf. Returns
 * NULL if the hierarchy would be too large, or memory runs out. */
sp_transit *sp_transit_create(const sp_quadtree *tree, const uint32_t *node_of,
                              const sp_leaf_id *leaf_of, bool obey_currents);
void sp_transit_destroy(sp_transit *transit);
