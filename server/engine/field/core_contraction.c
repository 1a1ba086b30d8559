/* Of the nodes at one depth of the dissection, those with few links and few levels below them go
 * first. A shortcut is left out if a path of up to three links is as short. */
#include "server/engine/field/core_contraction.h"

#include "server/engine/field/field.h"

#include <stdlib.h>

enum {
    MAX_NODES = 1 << 16,
    MAX_LINKS = 1024,
    MIN_NODES_PER_HUB = 4,
    MAX_WORK_A_CELL = 200,
    MIN_CELLS = 500000, /* a smaller map may take as much work */
};

typedef struct {
    sp_core_contraction *core;
    bool symmetric;
    uint32_t taken;
    uint32_t *levels;
    uint32_t *near;   /* SP_UNREACHED, but for a moment the distance from one node */
    uint32_t *marked; /* the nodes for which it is that */
    uint32_t marked_count;
    int64_t work, max_work; /* in links read */
    bool failed;            /* sticky */
} builder;

#define EACH_LINK(link, node)                                                     \
    for (const sp_core_link *(link) = (node)->links,                              \
                            *end_##link = (link) ? (link) + (node)->count : NULL; \
         (link) != end_##link; (link)++)

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static void shorten(builder *graph, uint32_t from, uint32_t to, int way, uint32_t length) {
    sp_core_node *node = &graph->core->nodes[from];
    uint32_t place = 0;
    while (place < node->count && node->links[place].to != to)
        place++;
    bool known = place < node->count;
    if (!known && node->count == node->capacity) {
        uint32_t capacity = node->capacity ? 2 * node->capacity : 16;
        sp_core_link *links =
            capacity > MAX_LINKS ? NULL : realloc(node->links, capacity * sizeof *links);
        graph->failed |= !links;
        if (!links) return;
        node->links = links;
        node->capacity = capacity;
    }
    if (!known) node->links[place] = (sp_core_link){to, {SP_UNREACHED, SP_UNREACHED}};
    node->count += !known;
    uint32_t *lengths = node->links[place].lengths;
    lengths[way] = least(lengths[way], length);
    if (graph->symmetric) lengths[!way] = lengths[way];
}

static void join(builder *graph, uint32_t from, uint32_t to, uint32_t length) {
    shorten(graph, from, to, SP_OUT, length);
    shorten(graph, to, from, SP_IN, length);
}

static inline void mark(builder *graph, uint32_t node, uint32_t distance) {
    uint32_t old = graph->near[node];
    graph->marked[graph->marked_count] = node;
    graph->marked_count += (old == SP_UNREACHED) & (distance < old);
    graph->near[node] = least(old, distance);
}

/* Marks all that two links reach. */
static void mark_from(builder *shared, uint32_t start) {
    builder graph = *shared; /* a copy that the arrays cannot alias */
    const sp_core_node *nodes = graph.core->nodes;
    while (graph.marked_count)
        graph.near[graph.marked[--graph.marked_count]] = SP_UNREACHED;
    EACH_LINK(first, &nodes[start]) {
        uint32_t length = first->lengths[SP_OUT];
        mark(&graph, first->to, length);
        graph.work += nodes[first->to].count;
        EACH_LINK(second, &nodes[first->to])
        mark(&graph, second->to, length + second->lengths[SP_OUT]);
    }
    *shared = graph;
}

static bool has_bypass(builder *graph, uint32_t to, uint32_t length) {
    if (graph->near[to] <= length) return true;
    const sp_core_node *node = &graph->core->nodes[to];
    uint32_t i = 0;
    while (i < node->count &&
           graph->near[node->links[i].to] + node->links[i].lengths[SP_IN] > length)
        i++;
    graph->work += i;
    return i < node->count;
}

static void unlink_from(sp_core_node *node, uint32_t gone) {
    for (uint32_t i = 0; i < node->count; i++)
        if (node->links[i].to == gone) node->links[i] = node->links[--node->count];
}

static void take_out(builder *graph, uint32_t gone) {
    const sp_core_node *node = &graph->core->nodes[gone];
    EACH_LINK(link, node) {
        unlink_from(&graph->core->nodes[link->to], gone);
        if (graph->levels[link->to] <= graph->levels[gone])
            graph->levels[link->to] = graph->levels[gone] + 1;
    }
    for (uint32_t i = 0; i + graph->symmetric < node->count; i++) {
        sp_core_link from = node->links[i];
        mark_from(graph, from.to);
        for (uint32_t j = graph->symmetric ? i + 1 : 0; j < node->count; j++) {
            sp_core_link to = node->links[j];
            uint32_t through = from.lengths[SP_IN] + to.lengths[SP_OUT];
            if (i == j || through >= SP_UNREACHED || has_bypass(graph, to.to, through)) continue;
            join(graph, from.to, to.to, through);
            mark(graph, to.to, through);
        }
    }
    graph->taken++;
    graph->failed |= graph->work > graph->max_work;
}

static void contract_depth(builder *graph, const sp_dissected *cuts, uint32_t depth) {
    const sp_core_contraction *core = graph->core;
    uint32_t *left = core->order + graph->taken;
    uint32_t *end = left;
    for (uint32_t i = 0; i < core->count; i++)
        if (cuts[i].depth == depth) *end++ = cuts[i].node;
    for (uint32_t max = 0; left < end; max++) {
        for (uint32_t *next = left; next < end; next++) {
            uint32_t node = *next;
            if (core->nodes[node].count + graph->levels[node] > max) continue;
            if (graph->failed) return;
            *next = *left;
            *left++ = node;
            take_out(graph, node);
        }
    }
}

/* The hubs are the nodes of as many whole depths as there is room for. */
static void contract(builder *graph, const sp_dissected *cuts) {
    sp_core_contraction *core = graph->core;
    uint32_t counts[SP_UNCUT_DEPTH + 1] = {0};
    for (uint32_t i = 0; i < core->count; i++)
        counts[cuts[i].depth]++;
    uint32_t room = (uint32_t)sp_min((int)core->count / MIN_NODES_PER_HUB, SP_MAX_HUBS);
    uint32_t hub_depths = 0;
    while (hub_depths < SP_UNCUT_DEPTH && core->hub_count + counts[hub_depths] <= room)
        core->hub_count += counts[hub_depths++];
    for (uint32_t depth = SP_UNCUT_DEPTH + 1; depth-- > hub_depths && !graph->failed;)
        contract_depth(graph, cuts, depth);
    for (uint32_t i = 0; i < core->count && !graph->failed; i++)
        if (cuts[i].depth < hub_depths) core->order[graph->taken++] = cuts[i].node;
}

static void copy_core(builder *graph, const sp_contraction *below) {
    for (uint32_t node = 0; node < graph->core->count; node++) {
        const sp_contraction_node *own = &below->nodes[below->core + node];
        graph->near[node] = SP_UNREACHED;
        for (uint32_t i = own->first_edge; i < own[1].first_edge; i++) {
            sp_edge edge = below->up_edges[i];
            uint32_t to = below->node_of[edge.to] - below->core;
            if (to != node) join(graph, node, to, edge.weight >> 8);
        }
    }
}

bool sp_core_contraction_build(sp_core_contraction *core, const sp_quadtree *tree,
                               bool obey_currents) {
    const sp_contraction *below = obey_currents ? tree->one_way_contraction : tree->contraction;
    size_t count = tree->leaf_count - below->core;
    *core = (sp_core_contraction){0};
    if (count > MAX_NODES) return false;
    core->nodes = calloc(count + 1, sizeof *core->nodes);
    core->order = malloc((count + 1) * sizeof *core->order);
    sp_dissected *cuts = malloc((count + 1) * sizeof *cuts);
    builder graph = {.core = core,
                     .symmetric = !obey_currents,
                     .max_work = (int64_t)MAX_WORK_A_CELL *
                                 sp_max(tree->map->width * tree->map->height, MIN_CELLS),
                     .levels = calloc(count + 1, sizeof *graph.levels),
                     .near = malloc((count + 1) * sizeof *graph.near),
                     .marked = malloc((count + 1) * sizeof *graph.marked)};
    graph.failed = !core->nodes || !core->order || !graph.levels || !graph.near || !graph.marked ||
                   !cuts || !sp_dissect(tree, below, cuts);
    if (!graph.failed) {
        core->count = (uint32_t)count;
        copy_core(&graph, below);
        contract(&graph, cuts);
    }
    free(cuts);
    free(graph.levels);
    free(graph.near);
    free(graph.marked);
    return !graph.failed;
}

void sp_core_contraction_destroy(sp_core_contraction *core) {
    for (uint32_t node = 0; node < core->count; node++)
        free(core->nodes[node].links);
    free(core->nodes);
    free(core->order);
    *core = (sp_core_contraction){0};
}
