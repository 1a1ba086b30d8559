/* Leaves are taken out in rounds. Those of one round are never neighbours, so each is judged by the
 * graph as it was when the round began, and the graph is written anew when it ends. */
#include "server/engine/field/contraction.h"

#include "server/engine/field/grouping.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_WAYS = 16,      /* of a leaf that is taken out */
    FIRST_MAX_WAYS = 5, /* the limit rises to that by one each round, so small leaves go first */
    MIN_SHARE = 25,     /* a round that takes less than this part of the leaves is the last */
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
    sp_contraction *ladder;
    uint32_t rung_count, ladder_capacity;

    uint32_t count; /* of the leaves that are left */
    sp_leaf_id *left, *taken;
    uint8_t *states, *keys;
    uint32_t *order;
    range *ranges;
    sp_edge *ways, *spare_ways; /* the graph never grows, so these and `shortcuts` hold its edges */
    shortcut *shortcuts;
    uint32_t *first_shortcut; /* by leaf, plus one */
    uint32_t shortcut_count;
    uint32_t *near; /* by leaf: FAR, but for a moment the length of a way there */
} builder;

#define EACH_WAY(way, graph, leaf)                                           \
    for (const sp_edge *(way) = (graph)->ways + (graph)->ranges[leaf].first, \
                       *end_##way = (way) + (graph)->ranges[leaf].count;     \
         (way) < end_##way; (way)++)

static void mark_neighbours(builder *graph, sp_leaf_id leaf, bool marked) {
    graph->near[leaf] = marked ? 0 : FAR;
    EACH_WAY(way, graph, leaf)
    graph->near[way->to] = marked && graph->states[way->to] != TAKEN ? way->weight : FAR;
}

/* From the marked leaf, by one or two edges. */
static uint32_t shortest_bypass(const builder *graph, sp_leaf_id to) {
    uint32_t best = FAR;
    EACH_WAY(way, graph, to) {
        uint32_t length = graph->near[way->to] + way->weight;
        best = length < best ? length : best;
    }
    return best;
}

static void add_shortcut(builder *graph, sp_leaf_id from, sp_leaf_id to, uint32_t length) {
    graph->shortcuts[graph->shortcut_count++] = (shortcut){to, length, graph->first_shortcut[from]};
    graph->first_shortcut[from] = graph->shortcut_count;
}

/* Takes the leaf out, unless that needs more shortcuts than it has edges, or one that is too long.
 */
static bool take_out(builder *graph, sp_leaf_id leaf) {
    const sp_edge *ways = graph->ways + graph->ranges[leaf].first;
    uint32_t count = graph->ranges[leaf].count;
    const sp_edge *needed[MAX_WAYS + MAX_WAYS][2];
    uint32_t shortcuts = 0;
    bool too_long = false;
    graph->states[leaf] = TAKEN;
    for (uint32_t i = 0; i + 1 < count && shortcuts <= count && !too_long; i++) {
        mark_neighbours(graph, ways[i].to, true);
        for (uint32_t j = i + 1; j < count; j++) {
            uint32_t through = ways[i].weight + ways[j].weight;
            if (graph->near[ways[j].to] <= through || shortest_bypass(graph, ways[j].to) <= through)
                continue;
            too_long |= through > SP_MAX_PATH_LENGTH;
            needed[shortcuts][0] = &ways[i];
            needed[shortcuts++][1] = &ways[j];
        }
        mark_neighbours(graph, ways[i].to, false);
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
        graph->states[ways[i].to] = BLOCKED;
    return true;
}

/* Puts leaves on the ladder, with the ways that they have now. */
static bool add_rungs(builder *graph, const sp_leaf_id *leaves, uint32_t count) {
    sp_contraction *ladder = graph->ladder;
    for (uint32_t i = 0; i < count; i++)
        graph->keys[i] = (uint8_t)graph->ranges[leaves[i]].count;
    sp_group_by_key(graph->keys, count, graph->order);
    for (uint32_t i = 0; i < count; i++) {
        sp_leaf_id leaf = leaves[graph->order[i]];
        range own = graph->ranges[leaf];
        sp_contraction_node *rung = &ladder->rungs[graph->rung_count];
        if (rung->first_way + own.count > graph->ladder_capacity) {
            graph->ladder_capacity += graph->ladder_capacity / 2 + own.count;
            sp_edge *ways = realloc(ladder->ways, graph->ladder_capacity * sizeof *ways);
            if (!ways) return false;
            ladder->ways = ways;
        }
        memcpy(ladder->ways + rung->first_way, graph->ways + own.first,
               own.count * sizeof(sp_edge));
        rung->leaf = leaf;
        rung[1].first_way = rung->first_way + own.count;
        ladder->rung_of[leaf] = graph->rung_count++;
    }
    return true;
}

/* Of two ways between the same leaves, the shorter is kept. */
static uint32_t rewrite_ways(builder *graph, sp_leaf_id leaf, sp_edge *out) {
    uint32_t count = 0;
    EACH_WAY(way, graph, leaf)
    if (graph->states[way->to] != TAKEN) out[count++] = *way;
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
        graph->ranges[leaf] = (range){used, rewrite_ways(graph, leaf, graph->spare_ways + used)};
        used += graph->ranges[leaf].count;
        graph->states[leaf] = FREE;
        graph->left[kept++] = leaf;
    }
    sp_edge *old = graph->ways;
    graph->ways = graph->spare_ways;
    graph->spare_ways = old;
    graph->count = kept;
    graph->shortcut_count = 0;
}

static bool contract(builder *graph) {
    for (uint32_t most = FIRST_MAX_WAYS;; most += most < MAX_WAYS) {
        uint32_t taken = 0;
        for (uint32_t i = 0; i < graph->count; i++) {
            sp_leaf_id leaf = graph->left[i];
            if (graph->states[leaf] == FREE && graph->ranges[leaf].count <= most &&
                take_out(graph, leaf))
                graph->taken[taken++] = leaf;
        }
        if (!add_rungs(graph, graph->taken, taken)) return false;
        rewrite_graph(graph);
        if (most == MAX_WAYS && taken * MIN_SHARE <= graph->count) break;
    }
    graph->ladder->core = graph->rung_count;
    return add_rungs(graph, graph->left, graph->count);
}

static void copy_graph(builder *graph, const sp_quadtree *tree) {
    for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++) {
        graph->left[leaf] = leaf;
        graph->near[leaf] = FAR;
        graph->ranges[leaf] =
            (range){tree->first_edge[leaf], tree->first_edge[leaf + 1] - tree->first_edge[leaf]};
    }
    for (uint32_t i = 0; i < tree->first_edge[tree->leaf_count]; i++)
        graph->ways[i] = (sp_edge){tree->edges[i].to, tree->edges[i].weight & ~0xffU};
}

static bool build(sp_contraction *ladder, const sp_quadtree *tree) {
    size_t leaves = (size_t)tree->leaf_count + 1;
    size_t edges = tree->first_edge[tree->leaf_count] + (size_t)1;
    *ladder = (sp_contraction){.rungs = calloc(leaves, sizeof(sp_contraction_node)),
                               .rung_of = malloc(leaves * sizeof(uint32_t)),
                               .ways = malloc(edges * sizeof(sp_edge))};
    builder graph = {.ladder = ladder,
                     .ladder_capacity = (uint32_t)edges,
                     .count = tree->leaf_count,
                     .left = malloc(leaves * sizeof(sp_leaf_id)),
                     .taken = malloc(leaves * sizeof(sp_leaf_id)),
                     .states = calloc(leaves, 1),
                     .keys = malloc(leaves),
                     .order = malloc(leaves * sizeof(uint32_t)),
                     .ranges = malloc(leaves * sizeof(range)),
                     .ways = malloc(edges * sizeof(sp_edge)),
                     .spare_ways = malloc(edges * sizeof(sp_edge)),
                     .shortcuts = malloc(edges * sizeof(shortcut)),
                     .first_shortcut = calloc(leaves, sizeof(uint32_t)),
                     .near = malloc(leaves * sizeof(uint32_t))};
    void *scratch[] = {graph.left,      graph.taken,          graph.states, graph.keys,
                       graph.order,     graph.ranges,         graph.ways,   graph.spare_ways,
                       graph.shortcuts, graph.first_shortcut, graph.near};
    bool built = ladder->rungs && ladder->rung_of && ladder->ways;
    for (int i = 0; i < SP_COUNT(scratch); i++)
        built = built && scratch[i];
    if (built) copy_graph(&graph, tree);
    built = built && contract(&graph);
    for (int i = 0; i < SP_COUNT(scratch); i++)
        free(scratch[i]);
    return built;
}

sp_contraction *sp_contraction_create(const sp_quadtree *tree) {
    sp_contraction *ladder = malloc(sizeof *ladder);
    if (!ladder || build(ladder, tree)) return ladder;
    sp_contraction_destroy(ladder);
    return NULL;
}

void sp_contraction_destroy(sp_contraction *ladder) {
    if (!ladder) return;
    free(ladder->rungs);
    free(ladder->rung_of);
    free(ladder->ways);
    free(ladder);
}
