/* Leaves are taken out in rounds. Those of one round are never neighbours, so each is judged by the
 * graph as it was when the round began, and the graph is written anew when it ends. */
#include "server/engine/field/contraction.h"

#include "server/engine/field/currents.h"
#include "server/engine/field/grouping.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEGREE = 16,      /* of a leaf that is taken out */
    FIRST_MAX_DEGREE = 5, /* the limit rises to that by one each round, so small leaves go first */
    MIN_SHARE = 25,       /* a round that takes less than this part of the leaves is the last */
    FAR = 1 << 28,
};

typedef struct {
    uint32_t first, count;
} range;

typedef struct {
    sp_leaf_id to;
    uint32_t length, next; /* the same leaf's next shortcut, plus one */
} shortcut;

enum { FREE, BLOCKED, TAKEN };

typedef struct {
    const sp_quadtree *tree;
    bool obey_currents;
    sp_contraction *contraction;
    uint32_t node_count, up_edge_capacity;

    uint32_t count; /* of the leaves that are left */
    sp_leaf_id *left, *taken;
    uint8_t *states, *keys;
    uint32_t *order;
    range *ranges;
    sp_edge *edges, *spare_edges; /* the graph never grows, so these and `shortcuts` suffice */
    shortcut *shortcuts;
    uint32_t *first_shortcut; /* by leaf, plus one */
    uint32_t shortcut_count;
    uint32_t *near; /* by leaf: FAR, but for a moment the length of an edge there */
} builder;

#define EACH_EDGE(edge, graph, leaf)                                           \
    for (const sp_edge *(edge) = (graph)->edges + (graph)->ranges[leaf].first, \
                       *end_##edge = (edge) + (graph)->ranges[leaf].count;     \
         (edge) < end_##edge; (edge)++)

static bool is_one_way(const builder *graph, sp_leaf_id from, sp_leaf_id to) {
    return graph->obey_currents && (sp_leaf_current(graph->tree, from) != SP_NO_CURRENT ||
                                    sp_leaf_current(graph->tree, to) != SP_NO_CURRENT);
}

static bool stays_in_core(const builder *graph, sp_leaf_id leaf) {
    const sp_quadtree *tree = graph->tree;
    for (uint32_t i = tree->first_edge[leaf];
         graph->obey_currents && i < tree->first_edge[leaf + 1]; i++)
        if (is_one_way(graph, leaf, tree->edges[i].to)) return true;
    return false;
}

/* Writes the one-way edges that lead to a leaf, turned round, and returns their count. */
static uint32_t add_inflows(const builder *graph, sp_leaf_id leaf, sp_edge *out) {
    const sp_quadtree *tree = graph->tree;
    uint32_t count = 0;
    for (uint32_t i = tree->first_edge[leaf];
         graph->obey_currents && i < tree->first_edge[leaf + 1]; i++) {
        sp_edge edge = tree->edges[i];
        if (is_one_way(graph, leaf, edge.to) && sp_current_allows(tree, edge.to, leaf))
            out[count++] = (sp_edge){edge.to, edge.weight & ~0xffU};
    }
    return count;
}

static void mark_neighbours(builder *graph, sp_leaf_id leaf, bool marked) {
    graph->near[leaf] = marked ? 0 : FAR;
    EACH_EDGE(edge, graph, leaf)
    graph->near[edge->to] = marked && graph->states[edge->to] != TAKEN ? edge->weight : FAR;
}

/* From the marked leaf, by one or two edges. */
static uint32_t shortest_bypass(const builder *graph, sp_leaf_id to) {
    uint32_t best = FAR;
    EACH_EDGE(edge, graph, to) {
        uint32_t length = graph->near[edge->to] + edge->weight;
        best = length < best ? length : best;
    }
    return best;
}

static void add_shortcut(builder *graph, sp_leaf_id from, sp_leaf_id to, uint32_t length) {
    graph->shortcuts[graph->shortcut_count++] = (shortcut){to, length, graph->first_shortcut[from]};
    graph->first_shortcut[from] = graph->shortcut_count;
}

/* Takes the leaf out, unless that needs more shortcuts than it has edges, or one too long. */
static bool take_out(builder *graph, sp_leaf_id leaf) {
    const sp_edge *edges = graph->edges + graph->ranges[leaf].first;
    uint32_t count = graph->ranges[leaf].count;
    const sp_edge *needed[MAX_DEGREE + MAX_DEGREE][2];
    uint32_t shortcuts = 0;
    bool too_long = false;
    graph->states[leaf] = TAKEN;
    for (uint32_t i = 0; i + 1 < count && shortcuts <= count && !too_long; i++) {
        mark_neighbours(graph, edges[i].to, true);
        for (uint32_t j = i + 1; j < count; j++) {
            uint32_t through = edges[i].weight + edges[j].weight;
            if (graph->near[edges[j].to] <= through ||
                shortest_bypass(graph, edges[j].to) <= through)
                continue;
            too_long |= through > SP_MAX_PATH_LENGTH;
            needed[shortcuts][0] = &edges[i];
            needed[shortcuts++][1] = &edges[j];
        }
        mark_neighbours(graph, edges[i].to, false);
    }
    if (shortcuts > count || too_long) {
        graph->states[leaf] = BLOCKED;
        return false;
    }
    while (shortcuts--) {
        const sp_edge *a = needed[shortcuts][0];
        const sp_edge *b = needed[shortcuts][1];
        add_shortcut(graph, a->to, b->to, a->weight + b->weight);
        add_shortcut(graph, b->to, a->to, a->weight + b->weight);
    }
    for (uint32_t i = 0; i < count; i++)
        graph->states[edges[i].to] = BLOCKED;
    return true;
}

/* Adds leaves to the hierarchy, with the edges that they have now. */
static bool add_nodes(builder *graph, const sp_leaf_id *leaves, uint32_t count) {
    sp_contraction *contraction = graph->contraction;
    for (uint32_t i = 0; i < count; i++)
        graph->keys[i] = (uint8_t)graph->ranges[leaves[i]].count;
    sp_group_by_key(graph->keys, count, graph->order);
    for (uint32_t i = 0; i < count; i++) {
        sp_leaf_id leaf = leaves[graph->order[i]];
        range own = graph->ranges[leaf];
        sp_contraction_node *node = &contraction->nodes[graph->node_count];
        if (node->first_edge + own.count + SP_MAX_EDGES > graph->up_edge_capacity) {
            graph->up_edge_capacity += graph->up_edge_capacity / 2 + own.count + SP_MAX_EDGES;
            sp_edge *edges =
                realloc(contraction->up_edges, graph->up_edge_capacity * sizeof *edges);
            if (!edges) return false;
            contraction->up_edges = edges;
        }
        memcpy(contraction->up_edges + node->first_edge, graph->edges + own.first,
               own.count * sizeof(sp_edge));
        own.count += add_inflows(graph, leaf, contraction->up_edges + node->first_edge + own.count);
        node->leaf = leaf;
        node[1].first_edge = node->first_edge + own.count;
        contraction->node_of[leaf] = graph->node_count++;
    }
    return true;
}

/* Of two edges between the same leaves, the shorter is kept. */
static uint32_t rewrite_edges(builder *graph, sp_leaf_id leaf, sp_edge *out) {
    uint32_t count = 0;
    EACH_EDGE(edge, graph, leaf)
    if (graph->states[edge->to] != TAKEN) out[count++] = *edge;
    for (uint32_t next = graph->first_shortcut[leaf]; next;
         next = graph->shortcuts[next - 1].next) {
        shortcut cut = graph->shortcuts[next - 1];
        uint32_t place = 0;
        while (place < count && out[place].to != cut.to)
            place++;
        if (place == count || cut.length < out[place].weight)
            out[place] = (sp_edge){cut.to, cut.length};
        count += place == count;
    }
    graph->first_shortcut[leaf] = 0;
    return count;
}

static void rewrite_graph(builder *graph) {
    uint32_t kept = 0;
    uint32_t used = 0;
    for (uint32_t i = 0; i < graph->count; i++) {
        sp_leaf_id leaf = graph->left[i];
        if (graph->states[leaf] == TAKEN) continue;
        graph->ranges[leaf] = (range){used, rewrite_edges(graph, leaf, graph->spare_edges + used)};
        used += graph->ranges[leaf].count;
        graph->states[leaf] = FREE;
        graph->left[kept++] = leaf;
    }
    sp_edge *old = graph->edges;
    graph->edges = graph->spare_edges;
    graph->spare_edges = old;
    graph->count = kept;
    graph->shortcut_count = 0;
}

static bool contract(builder *graph) {
    for (uint32_t max = FIRST_MAX_DEGREE;; max += max < MAX_DEGREE) {
        uint32_t taken = 0;
        for (uint32_t i = 0; i < graph->count; i++) {
            sp_leaf_id leaf = graph->left[i];
            if (graph->states[leaf] == FREE && graph->ranges[leaf].count <= max &&
                !stays_in_core(graph, leaf) && take_out(graph, leaf))
                graph->taken[taken++] = leaf;
        }
        if (!add_nodes(graph, graph->taken, taken)) return false;
        rewrite_graph(graph);
        if (max == MAX_DEGREE && taken * MIN_SHARE <= graph->count) break;
    }
    graph->contraction->core = graph->node_count;
    return add_nodes(graph, graph->left, graph->count);
}

static void copy_graph(builder *graph, const sp_quadtree *tree) {
    for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++) {
        graph->left[leaf] = leaf;
        graph->near[leaf] = FAR;
        range own = {tree->first_edge[leaf], 0};
        for (uint32_t i = own.first; i < tree->first_edge[leaf + 1]; i++) {
            sp_edge edge = tree->edges[i];
            if (!is_one_way(graph, leaf, edge.to))
                graph->edges[own.first + own.count++] = (sp_edge){edge.to, edge.weight & ~0xffU};
        }
        graph->ranges[leaf] = own;
    }
}

sp_contraction *sp_contraction_create(const sp_quadtree *tree, bool obey_currents) {
    sp_contraction *contraction = malloc(sizeof *contraction);
    if (!contraction) return NULL;
    size_t leaves = (size_t)tree->leaf_count + 1;
    size_t edges = tree->first_edge[tree->leaf_count] + (size_t)1;
    *contraction = (sp_contraction){.nodes = calloc(leaves, sizeof(sp_contraction_node)),
                                    .node_of = malloc(leaves * sizeof(uint32_t)),
                                    .up_edges = malloc(edges * sizeof(sp_edge))};
    builder graph = {.tree = tree,
                     .obey_currents = obey_currents,
                     .contraction = contraction,
                     .up_edge_capacity = (uint32_t)edges,
                     .count = tree->leaf_count,
                     .left = malloc(leaves * sizeof(sp_leaf_id)),
                     .taken = malloc(leaves * sizeof(sp_leaf_id)),
                     .states = calloc(leaves, 1),
                     .keys = malloc(leaves),
                     .order = malloc(leaves * sizeof(uint32_t)),
                     .ranges = malloc(leaves * sizeof(range)),
                     .edges = malloc(edges * sizeof(sp_edge)),
                     .spare_edges = malloc(edges * sizeof(sp_edge)),
                     .shortcuts = malloc(edges * sizeof(shortcut)),
                     .first_shortcut = calloc(leaves, sizeof(uint32_t)),
                     .near = malloc(leaves * sizeof(uint32_t))};
    void *scratch[] = {graph.left,      graph.taken,          graph.states, graph.keys,
                       graph.order,     graph.ranges,         graph.edges,  graph.spare_edges,
                       graph.shortcuts, graph.first_shortcut, graph.near};
    bool built = contraction->nodes && contraction->node_of && contraction->up_edges;
    for (int i = 0; i < SP_COUNT(scratch); i++)
        built = built && scratch[i];
    if (built) copy_graph(&graph, tree);
    built = built && contract(&graph);
    for (int i = 0; i < SP_COUNT(scratch); i++)
        free(scratch[i]);
    if (built) return contraction;
    sp_contraction_destroy(contraction);
    return NULL;
}

void sp_contraction_destroy(sp_contraction *contraction) {
    if (!contraction) return;
    free(contraction->nodes);
    free(contraction->node_of);
    free(contraction->up_edges);
    free(contraction);
}
