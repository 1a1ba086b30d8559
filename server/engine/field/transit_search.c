/* Little of the hierarchy is in the cache, and a load that waits for another costs as much as ten
 * that do not. So a search first lists the nodes that it needs, breadth first and looking ahead,
 * and only then works through them in the order of their levels. */
#include "server/engine/field/transit_search.h"

#include "common/base/prefetch.h"
#include "server/engine/field/field.h"

#include <stdlib.h>
#include <string.h>

#define UNREACHED ((uint32_t)SP_UNREACHED << 8)

enum { LOOK_AHEAD = 8, BLOCKS = SP_MAX_HUBS / SP_HUB_BLOCK };

static bool create_list(sp_node_list *list, size_t node_count) {
    *list = (sp_node_list){calloc(node_count, 1), malloc((node_count + 1) * sizeof(uint32_t)), 0};
    return list->listed && list->nodes;
}

bool sp_transit_search_create(sp_transit_search *search, const sp_transit *transit,
                              uint32_t node_count) {
    *search = (sp_transit_search){.transit = transit,
                                  .distances = malloc(node_count * sizeof *search->distances),
                                  .sorted = malloc(node_count * sizeof *search->sorted)};
    return search->distances && search->sorted && create_list(&search->wanted, node_count) &&
           create_list(&search->climbed, node_count);
}

void sp_transit_search_destroy(sp_transit_search *search) {
    free(search->distances);
    free(search->sorted);
    free(search->wanted.listed);
    free(search->wanted.nodes);
    free(search->climbed.listed);
    free(search->climbed.nodes);
}

static void empty(sp_node_list *list) {
    for (sp_node_list old = *list; old.count--;)
        old.listed[old.nodes[old.count]] = 0;
    list->count = 0;
}

/* Adds every node that is above one in the list. */
static sp_node_list with_ancestors(const sp_transit_search *search, int way, sp_node_list list) {
    const sp_transit_node *nodes = search->transit->nodes[way];
    const sp_edge *edges = search->transit->edges;
    for (uint32_t next = 0, seen = 0, fetched = 0; next < list.count; next++) {
        for (; seen < list.count && seen < next + 4 * LOOK_AHEAD; seen++) {
            __builtin_prefetch(&nodes[list.nodes[seen]]);
            __builtin_prefetch(&search->distances[list.nodes[seen]]);
        }
        for (; fetched < list.count && fetched < next + LOOK_AHEAD; fetched++) {
            sp_transit_node later = nodes[list.nodes[fetched]];
            if (later.level)
                sp_prefetch(edges + later.first_edge, (later.edge_count + 7U) * sizeof *edges);
        }
        sp_transit_node node = nodes[list.nodes[next]];
        for (uint32_t i = node.first_edge; i < node.first_edge + node.edge_count; i++)
            sp_node_list_add(&list, edges[i].to);
    }
    return list;
}

/* Into `sorted`. Returns how many are hubs, which come first. */
static uint32_t sort_by_level(const sp_transit_search *search, int way, sp_node_list list) {
    const sp_transit_node *nodes = search->transit->nodes[way];
    uint32_t levels = search->transit->level_count;
    uint32_t places[SP_MAX_LEVELS + 1];
    memset(places, 0, (levels + 1) * sizeof *places);
    for (uint32_t i = 0; i < list.count; i++)
        places[nodes[list.nodes[i]].level + 1]++;
    for (uint32_t level = 1; level < levels; level++)
        places[level] += places[level - 1];
    for (uint32_t i = 0; i < list.count; i++)
        search->sorted[places[nodes[list.nodes[i]].level]++] = list.nodes[i];
    return places[0];
}

/* A distance and a length may add up to more than 32 bits. */
static inline uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static void climb(sp_transit_search *search, uint32_t goal) {
    const sp_transit_node *nodes = search->transit->nodes[SP_OUT];
    const sp_edge *edges = search->transit->edges;
    uint32_t *distances = search->distances;
    uint32_t hubs = sort_by_level(search, SP_OUT, search->climbed);
    distances[goal] = 0;
    for (uint32_t next = search->climbed.count; next-- > hubs;) {
        sp_transit_node node = nodes[search->sorted[next]];
        uint64_t own = distances[search->sorted[next]];
        for (uint32_t i = node.first_edge; i < node.first_edge + node.edge_count; i++)
            distances[edges[i].to] = (uint32_t)least(distances[edges[i].to], own + edges[i].weight);
    }
    search->entrance_count = hubs;
    for (uint32_t i = 0; i < hubs; i++) {
        search->entrances[i].hub = nodes[search->sorted[i]].first_edge;
        search->entrances[i].distance = distances[search->sorted[i]] >> 8;
    }
}

/* Gives the first `count` sorted nodes, which are hubs, their distances from the table. */
static void cross(const sp_transit_search *search, uint32_t count) {
    const sp_transit *transit = search->transit;
    const sp_transit_node *nodes = transit->nodes[SP_IN];
    uint8_t listed[BLOCKS] = {0};
    sp_node_list needed = {listed, (uint32_t[BLOCKS + 1]){0}, 0};
    for (uint32_t i = 0; i < count; i++)
        sp_node_list_add(&needed, nodes[search->sorted[i]].first_edge / SP_HUB_BLOCK);
    for (uint32_t next = 0; next < needed.count; next++) {
        const sp_hub_block *rows = transit->table + (size_t)needed.nodes[next] * transit->hub_count;
        for (uint32_t i = 0; i < search->entrance_count; i++)
            __builtin_prefetch(&rows[search->entrances[i].hub]);
    }
    sp_hub_block blocks[BLOCKS];
    for (uint32_t next = 0; next < needed.count; next++) {
        const sp_hub_block *rows = transit->table + (size_t)needed.nodes[next] * transit->hub_count;
        sp_hub_block best;
        for (int lane = 0; lane < SP_HUB_BLOCK; lane++)
            best.distances[lane] = SP_UNREACHED;
        for (uint32_t i = 0; i < search->entrance_count; i++)
            sp_hub_block_offer(&best, &rows[search->entrances[i].hub],
                               search->entrances[i].distance);
        blocks[needed.nodes[next]] = best;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t hub = nodes[search->sorted[i]].first_edge;
        search->distances[search->sorted[i]] =
            (uint32_t)blocks[hub / SP_HUB_BLOCK].distances[hub % SP_HUB_BLOCK] << 8;
    }
}

static void descend(const sp_transit_search *search) {
    const sp_transit_node *nodes = search->transit->nodes[SP_IN];
    const sp_edge *edges = search->transit->edges;
    uint32_t *distances = search->distances;
    uint32_t hubs = sort_by_level(search, SP_IN, search->wanted);
    cross(search, hubs);
    for (uint32_t next = hubs, count = search->wanted.count; next < count; next++) {
        sp_transit_node node = nodes[search->sorted[next]];
        uint64_t best = distances[search->sorted[next]];
        for (uint32_t i = node.first_edge; i < node.first_edge + node.edge_count; i++)
            best = least(best, (uint64_t)distances[edges[i].to] + edges[i].weight);
        distances[search->sorted[next]] = (uint32_t)best;
    }
}

static void forget_distances(uint32_t *distances, sp_node_list list) {
    for (uint32_t i = 0; i < list.count; i++)
        distances[list.nodes[i]] = UNREACHED;
}

void sp_transit_search_run(sp_transit_search *search, uint32_t goal) {
    sp_node_list_add(&search->climbed, goal);
    search->climbed = with_ancestors(search, SP_OUT, search->climbed);
    search->wanted = with_ancestors(search, SP_IN, search->wanted);
    forget_distances(search->distances, search->climbed);
    forget_distances(search->distances, search->wanted);
    climb(search, goal);
    descend(search);
    empty(&search->climbed);
    empty(&search->wanted);
}
