#include "server/engine/field/partial_solver.h"

#include "common/base/prefetch.h"
#include "server/engine/field/currents.h"
#include "server/engine/field/headings.h"
#include "server/engine/field/transit_search.h"

#include <stdlib.h>

struct sp_partial_solver {
    const sp_partial_index *index;
    sp_transit_search searches[2]; /* the second is for leaves that currents bar from the goal */
    uint32_t *chosen;              /* the nodes of the tiles that it is solving */
    sp_heading *headings;
};

static void number_nodes(sp_partial_index *index, sp_leaf_id *leaf_of) {
    const sp_quadtree *tree = index->tree;
    uint32_t *ends = index->first_node + 1;
    for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++)
        ends[sp_tile_at(index->tiles, tree->leaves[leaf].x, tree->leaves[leaf].y) + 1]++;
    for (int tile = 0; tile < index->tiles.columns * index->tiles.rows; tile++)
        ends[tile + 1] += ends[tile];
    for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++) {
        index->node_of[leaf] =
            ends[sp_tile_at(index->tiles, tree->leaves[leaf].x, tree->leaves[leaf].y)]++;
        leaf_of[index->node_of[leaf]] = leaf;
    }
}

static void copy_graph(sp_partial_index *index, const sp_leaf_id *leaf_of) {
    const sp_quadtree *tree = index->tree;
    uint32_t used = 0;
    for (uint32_t node = 0; node < tree->leaf_count; node++) {
        sp_leaf_id leaf = leaf_of[node];
        index->nodes[node] =
            (sp_tiled_node){leaf, used, tree->leaves[leaf], (int16_t)sp_leaf_current(tree, leaf)};
        for (uint32_t i = tree->first_edge[leaf]; i < tree->first_edge[leaf + 1]; i++)
            index->edges[used++] =
                (sp_edge){index->node_of[tree->edges[i].to], tree->edges[i].weight};
    }
    index->nodes[tree->leaf_count] = (sp_tiled_node){.first_edge = used};
}

sp_partial_index *sp_partial_index_create(const sp_quadtree *tree) {
    sp_partial_index *index = malloc(sizeof *index);
    if (!index) return NULL;
    sp_tiles tiles = sp_tiles_of(tree->map);
    size_t leaves = tree->leaf_count;
    *index = (sp_partial_index){
        .tree = tree,
        .tiles = tiles,
        .first_node = calloc((size_t)tiles.columns * tiles.rows + 2, sizeof *index->first_node),
        .node_of = malloc(leaves * sizeof *index->node_of),
        .nodes = malloc((leaves + 1) * sizeof *index->nodes),
        .edges = malloc(((size_t)tree->first_edge[leaves] + 1) * sizeof *index->edges)};
    sp_leaf_id *leaf_of = calloc(leaves, sizeof *leaf_of);
    if (index->first_node && index->node_of && index->nodes && index->edges && leaf_of) {
        number_nodes(index, leaf_of);
        copy_graph(index, leaf_of);
        index->plain = sp_transit_create(tree, index->node_of, leaf_of, false);
    }
    if (index->plain && tree->one_way_contraction)
        index->one_way = sp_transit_create(tree, index->node_of, leaf_of, true);
    free(leaf_of);
    if (tree->one_way_contraction ? index->one_way : index->plain) return index;
    sp_partial_index_destroy(index);
    return NULL;
}

void sp_partial_index_destroy(sp_partial_index *index) {
    if (!index) return;
    sp_transit_destroy(index->plain);
    sp_transit_destroy(index->one_way);
    free(index->first_node);
    free(index->node_of);
    free(index->nodes);
    free(index->edges);
    free(index);
}

sp_partial_solver *sp_partial_solver_create(const sp_partial_index *index) {
    sp_partial_solver *solver = calloc(1, sizeof *solver);
    if (!solver) return NULL;
    uint32_t nodes = index->tree->leaf_count;
    solver->index = index;
    solver->chosen = malloc(nodes * sizeof *solver->chosen);
    solver->headings = calloc(nodes, sizeof *solver->headings);
    if (solver->chosen && solver->headings &&
        sp_transit_search_create(&solver->searches[0],
                                 index->one_way ? index->one_way : index->plain, nodes) &&
        (!index->one_way || sp_transit_search_create(&solver->searches[1], index->plain, nodes)))
        return solver;
    sp_partial_solver_destroy(solver);
    return NULL;
}

void sp_partial_solver_destroy(sp_partial_solver *solver) {
    if (!solver) return;
    for (int i = 0; i < SP_COUNT(solver->searches); i++)
        sp_transit_search_destroy(&solver->searches[i]);
    free(solver->chosen);
    free(solver->headings);
    free(solver);
}

/* Returns their count. */
static uint32_t choose_nodes(const sp_partial_solver *solver, const uint64_t *tiles) {
    const sp_partial_index *index = solver->index;
    uint32_t count = 0;
    SP_EACH_STRETCH(stretch, index->tiles, tiles) {
        uint32_t first = index->first_node[stretch.first];
        uint32_t end = index->first_node[stretch.end];
        sp_prefetch(index->nodes + first, (end - first + 1) * sizeof *index->nodes);
        while (first < end)
            solver->chosen[count++] = first++;
    }
    return count;
}

/* Their headings follow from their own distances and their neighbours'. */
static sp_node_list with_neighbours(const sp_partial_solver *solver, uint32_t count,
                                    sp_node_list list) {
    enum { LOOK_AHEAD = 16 };
    const sp_tiled_node *nodes = solver->index->nodes;
    const sp_edge *edges = solver->index->edges;
    const uint32_t *chosen = solver->chosen;
    for (uint32_t next = 0; next < count; next++)
        sp_node_list_add(&list, chosen[next]);
    for (uint32_t next = 0; next < count; next++) {
        if (next + LOOK_AHEAD < count)
            __builtin_prefetch(edges + nodes[chosen[next + LOOK_AHEAD]].first_edge);
        const sp_tiled_node *node = &nodes[chosen[next]];
        for (uint32_t i = node->first_edge, end = node[1].first_edge; i < end; i++)
            sp_node_list_add(&list, edges[i].to);
    }
    return list;
}

/* Gives a distance to each of the listed nodes from which currents leave no way to the goal. */
static void measure_barred_nodes(sp_partial_solver *solver, uint32_t goal, sp_node_list listed) {
    uint32_t *distances = solver->searches[0].distances;
    sp_transit_search *plain = &solver->searches[1];
    for (uint32_t i = 0; i < listed.count; i++)
        if (distances[listed.nodes[i]] >> 8 == SP_UNREACHED)
            sp_node_list_add(&plain->wanted, listed.nodes[i]);
    sp_node_list barred = plain->wanted;
    if (barred.count) sp_transit_search_run(plain, goal);
    for (uint32_t i = 0; i < barred.count; i++)
        distances[barred.nodes[i]] = sp_barred_distance(plain->distances[barred.nodes[i]]);
}

static sp_heading heading_of(const sp_partial_index *index, const uint32_t *distances,
                             uint32_t node, uint32_t goal) {
    const sp_tiled_node *own = &index->nodes[node];
    if (own->current != SP_NO_CURRENT) return sp_direction_heading(own->current);
    const sp_edge *edges = index->edges + own->first_edge;
    size_t count = own[1].first_edge - own->first_edge;
    sp_heading best =
        node == goal ? sp_leaf_rank(own->id, 0) : sp_best_heading(distances, own->id, edges, count);
    if (own->square.side < SP_AIMED_SIDE) return best;
    return sp_aim(distances, distances[node], own->id, edges, count, best,
                  sp_leaf_offset_on(index->tree->map, own->square, index->nodes[goal].square));
}

const sp_heading *sp_partial_solver_run(sp_partial_solver *solver, sp_leaf_id goal,
                                        const uint64_t *tiles) {
    const sp_partial_index *index = solver->index;
    sp_transit_search *search = &solver->searches[0];
    uint32_t goal_node = index->node_of[goal];
    uint32_t count = choose_nodes(solver, tiles);
    sp_node_list wanted = search->wanted = with_neighbours(solver, count, search->wanted);
    sp_transit_search_run(search, goal_node);
    if (index->one_way) measure_barred_nodes(solver, goal_node, wanted);
    for (uint32_t i = 0; i < count; i++)
        solver->headings[solver->chosen[i]] =
            heading_of(index, search->distances, solver->chosen[i], goal_node);
    return solver->headings;
}
