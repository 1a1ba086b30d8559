/* Finds the distances of some nodes from a goal. A search belongs to one thread, and its
 * `sp_transit` must outlive it. */
#pragma once

#include "server/engine/field/transit.h"

/* A set of nodes that also lists them. */
typedef struct {
    uint8_t *listed; /* by node */
    uint32_t *nodes; /* with room for one more than all */
    uint32_t count;
} sp_node_list;

/* Whether a node is new is too random to predict, so there is no branch on it. */
static inline void sp_node_list_add(sp_node_list *list, uint32_t node) {
    list->nodes[list->count] = node;
    list->count += !list->listed[node];
    list->listed[node] = 1;
}

typedef struct {
    const sp_transit *transit;
    uint32_t *distances; /* by node, times 256 */
    sp_node_list wanted; /* the caller adds to it */

    sp_node_list climbed;
    uint32_t *sorted;
    struct {
        uint32_t hub, distance; /* in sixteenths of a cell */
    } entrances[SP_MAX_HUBS];   /* the hubs that the way up from the goal ends at */
    uint32_t entrance_count;
} sp_transit_search;

/* Returns false when memory runs out. Destroy the search even then. */
bool sp_transit_search_create(sp_transit_search *search, const sp_transit *transit,
                              uint32_t node_count);
void sp_transit_search_destroy(sp_transit_search *search);

/* Gives each wanted node exactly the distance that a whole solve does, and empties `wanted`.
 * A copy of that list from before still has its nodes, until more are added. */
void sp_transit_search_run(sp_transit_search *search, uint32_t goal);
