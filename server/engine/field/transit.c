#include "server/engine/field/transit.h"

#include "server/engine/field/field.h"

#include <stdlib.h>

enum { NO_HUB = UINT16_MAX, NO_NEWS = INT32_MAX, STRIDE = 96 * SP_CELL_LENGTH };

typedef struct {
    const sp_quadtree *tree;
    const uint32_t *node_of;
    const sp_leaf_id *leaf_of;
    const sp_contraction *below;
    sp_core_contraction core;
    uint16_t *hubs; /* for each node of the core, its number or NO_HUB */
    sp_transit *transit;
    int ways;
} builder;

static uint32_t node_of_hub(const builder *from, uint32_t hub) {
    return from->core.order[from->core.count - from->core.hub_count + hub];
}

static void number_hubs(const builder *from) {
    from->transit->hub_count = from->core.hub_count;
    for (uint32_t node = 0; node < from->core.count; node++)
        from->hubs[node] = NO_HUB;
    for (uint32_t hub = 0; hub < from->core.hub_count; hub++)
        from->hubs[node_of_hub(from, hub)] = (uint16_t)hub;
}

/* Writes a leaf's edges from `first` on. Its level is 1 for now, unless it is a hub. */
static sp_transit_node make_node(const builder *from, sp_leaf_id leaf, int way, uint32_t first) {
    const sp_contraction *below = from->below;
    uint32_t place = below->node_of[leaf];
    sp_edge *out = from->transit->edges + first;
    uint16_t count = 0;
    if (place < below->core) {
        for (uint32_t i = below->nodes[place].first_edge; i < below->nodes[place + 1].first_edge;
             i++)
            out[count++] =
                (sp_edge){from->node_of[below->up_edges[i].to], below->up_edges[i].weight};
        return (sp_transit_node){first, count, 1};
    }
    if (from->hubs[place - below->core] != NO_HUB)
        return (sp_transit_node){from->hubs[place - below->core], 0, 0};
    const sp_core_node *own = &from->core.nodes[place - below->core];
    for (const sp_core_link *link = own->links; link < own->links + own->count; link++)
        if (link->lengths[way] < SP_UNREACHED)
            out[count++] = (sp_edge){from->node_of[below->nodes[below->core + link->to].leaf],
                                     link->lengths[way] << 8};
    return (sp_transit_node){first, count, 1};
}

/* Goes down the hierarchy. */
static void find_levels(const builder *from, sp_transit_node *nodes) {
    const sp_contraction *below = from->below;
    sp_transit *transit = from->transit;
    for (uint32_t rank = from->tree->leaf_count; rank--;) {
        uint32_t place =
            rank < below->core ? rank : below->core + from->core.order[rank - below->core];
        sp_transit_node *node = &nodes[from->node_of[below->nodes[place].leaf]];
        for (uint32_t i = node->first_edge; i < node->first_edge + node->edge_count; i++)
            node->level = (uint16_t)sp_clamp(nodes[transit->edges[i].to].level + 1, node->level,
                                             SP_MAX_LEVELS);
        transit->level_count = (uint32_t)sp_max((int)transit->level_count, node->level + 1);
    }
}

static bool list_nodes(const builder *from) {
    sp_transit *transit = from->transit;
    size_t leaves = from->tree->leaf_count;
    size_t edges = from->below->nodes[from->below->core].first_edge;
    for (uint32_t node = 0; node < from->core.count; node++)
        edges += from->hubs[node] == NO_HUB ? from->core.nodes[node].count : 0;
    transit->edges = calloc(edges * from->ways + 1, sizeof *transit->edges);
    transit->nodes[SP_OUT] = calloc(leaves * from->ways, sizeof(sp_transit_node));
    if (!transit->edges || !transit->nodes[SP_OUT]) return false;
    transit->nodes[SP_IN] = transit->nodes[SP_OUT] + leaves * (from->ways - 1);
    uint32_t used = 0;
    for (int way = 0; way < from->ways; way++) {
        for (uint32_t node = 0; node < leaves; node++) {
            transit->nodes[way][node] = make_node(from, from->leaf_of[node], way, used);
            used += transit->nodes[way][node].edge_count;
        }
        find_levels(from, transit->nodes[way]);
    }
    return transit->level_count <= SP_MAX_LEVELS;
}

/* Passes a hub's distances on. `keys` has the least distance of each hub that has news to pass on.
 */
static void relax(const builder *from, uint32_t hub, sp_hub_block *rows, int *keys) {
    const sp_core_node *node = &from->core.nodes[node_of_hub(from, hub)];
    sp_hub_block own = rows[hub];
    keys[hub] = NO_NEWS;
    for (const sp_core_link *link = node->links; link < node->links + node->count; link++) {
        uint16_t to = from->hubs[link->to];
        int better = 0;
        for (int lane = 0; lane < SP_HUB_BLOCK; lane++)
            better |= own.distances[lane] + (int)link->lengths[SP_IN] - rows[to].distances[lane];
        if (better >= 0) continue;
        sp_hub_block_offer(&rows[to], &own, link->lengths[SP_IN]);
        int nearest = SP_UNREACHED;
        for (int lane = 0; lane < SP_HUB_BLOCK; lane++)
            nearest = sp_min(nearest, rows[to].distances[lane]);
        keys[to] = nearest;
    }
}

/* Searches backward from a block of hubs, each in its own lane. They lie close together, so going
 * outward a stride at a time visits most hubs only once. */
static void fill_block(const builder *from, uint32_t first, sp_hub_block *rows) {
    uint32_t hubs = from->transit->hub_count;
    int keys[SP_MAX_HUBS];
    for (uint32_t hub = 0; hub < hubs; hub++) {
        keys[hub] = hub - first < SP_HUB_BLOCK ? 0 : NO_NEWS;
        for (uint32_t lane = 0; lane < SP_HUB_BLOCK; lane++)
            rows[hub].distances[lane] = hub == first + lane ? 0 : SP_UNREACHED;
    }
    for (int least = 0; least != NO_NEWS;) {
        for (uint32_t hub = 0; hub < hubs; hub++)
            if (keys[hub] <= least + STRIDE) relax(from, hub, rows, keys);
        least = NO_NEWS;
        for (uint32_t hub = 0; hub < hubs; hub++)
            least = sp_min(least, keys[hub]);
    }
}

static bool fill_table(const builder *from) {
    sp_transit *transit = from->transit;
    size_t hubs = transit->hub_count;
    size_t blocks = (size_t)sp_divide_up((int)hubs, SP_HUB_BLOCK);
    transit->table =
        aligned_alloc(sizeof(sp_hub_block), (blocks * hubs + 1) * sizeof(sp_hub_block));
    for (uint32_t block = 0; transit->table && block < blocks; block++)
        fill_block(from, block * SP_HUB_BLOCK, transit->table + block * hubs);
    return transit->table;
}

sp_transit *sp_transit_create(const sp_quadtree *tree, const uint32_t *node_of,
                              const sp_leaf_id *leaf_of, bool obey_currents) {
    builder from = {.tree = tree,
                    .node_of = node_of,
                    .leaf_of = leaf_of,
                    .below = obey_currents ? tree->one_way_contraction : tree->contraction,
                    .transit = calloc(1, sizeof *from.transit),
                    .ways = 1 + obey_currents};
    if (from.transit && sp_core_contraction_build(&from.core, tree, obey_currents))
        from.hubs = calloc((size_t)from.core.count + 1, sizeof *from.hubs);
    if (from.hubs) number_hubs(&from);
    bool built = from.hubs && list_nodes(&from) && fill_table(&from);
    free(from.hubs);
    sp_core_contraction_destroy(&from.core);
    if (built) return from.transit;
    sp_transit_destroy(from.transit);
    return NULL;
}

void sp_transit_destroy(sp_transit *transit) {
    if (!transit) return;
    free(transit->nodes[SP_OUT]);
    free(transit->edges);
    free(transit->table);
    free(transit);
}
