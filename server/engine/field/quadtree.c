#include "server/engine/field/quadtree.h"

#include "common/base/grouped.h"
#include "server/engine/field/contraction.h"
#include "server/engine/field/grouping.h"

#include <stdlib.h>
#include <string.h>

#define NO_LEAF UINT32_MAX

static int count_floor(const sp_map *map, sp_box box) {
    int count = 0;
    for (int y = sp_max(box.top, 0); y < sp_min(box.bottom, map->height); y++)
        for (int x = sp_max(box.left, 0); x < sp_min(box.right, map->width); x++)
            count += map->floor[y * map->width + x];
    return count;
}

/* The box must be on the map. */
static bool has_one_current(const sp_map *map, sp_box box) {
    for (int y = box.top; map->currents && y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++)
            if (sp_map_current(map, x, y) != sp_map_current(map, box.left, box.top)) return false;
    return true;
}

static void name_cells(sp_quadtree *tree, sp_leaf_id id) {
    sp_box box = sp_leaf_box(tree->leaves[id]);
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++)
            tree->leaf_at[y * tree->map->width + x] = id;
}

static void split(sp_quadtree *tree, sp_leaf square) {
    sp_box box = sp_leaf_box(square);
    if (!count_floor(tree->map, box)) return;
    sp_box padded = {box.left - 1, box.top - 1, box.right + 1, box.bottom + 1};
    if (square.side > 1 && (count_floor(tree->map, padded) < sp_box_size(padded) ||
                            !has_one_current(tree->map, padded))) {
        int16_t half = (int16_t)(square.side / 2);
        for (int quarter = 0; quarter < 4; quarter++)
            split(tree, (sp_leaf){(int16_t)(square.x + quarter % 2 * half),
                                  (int16_t)(square.y + quarter / 2 * half), half});
        return;
    }
    tree->leaves[tree->leaf_count] = square;
    name_cells(tree, tree->leaf_count++);
}

static void add_neighbour(sp_leaf_id *neighbours, int *count, sp_leaf_id leaf) {
    for (int i = *count - 1; i >= 0; i--)
        if (neighbours[i] == leaf) return;
    neighbours[(*count)++] = leaf;
}

/* Lists the leaves that one step from a rim cell of this one can reach. */
static int find_neighbours(const sp_quadtree *tree, sp_leaf_id id, sp_leaf_id *neighbours) {
    sp_box box = sp_leaf_box(tree->leaves[id]);
    int count = 0;
    if (tree->leaves[id].side == 1) {
        for (unsigned exits = sp_map_exits(tree->map, box.left, box.top); exits;
             exits &= exits - 1) {
            sp_point next =
                sp_map_neighbour(tree->map, (sp_point){box.left, box.top}, sp_lowest_bit(exits));
            add_neighbour(neighbours, &count, sp_quadtree_leaf_at(tree, next));
        }
        return count;
    }
    for (int y = box.top - 1; y <= box.bottom; y++) {
        int stride = y < box.top || y == box.bottom ? 1 : box.right - box.left + 1;
        for (int x = box.left - 1; x <= box.right; x += stride)
            add_neighbour(neighbours, &count, sp_quadtree_leaf_at(tree, (sp_point){x, y}));
    }
    return count;
}

/* Numbers the leaves anew, so that those for which a solver does the same work come together. */
static bool group_leaves(sp_quadtree *tree) {
    size_t count = (size_t)tree->leaf_count + 1;
    uint8_t *keys = malloc(count);
    uint32_t *order = malloc(count * sizeof *order);
    sp_leaf *leaves = malloc(count * sizeof *leaves);
    bool ready = keys && order && leaves;
    if (ready) {
        for (sp_leaf_id id = 0; id < tree->leaf_count; id++)
            keys[id] = (uint8_t)(find_neighbours(tree, id, (sp_leaf_id[SP_MAX_EDGES]){0}) +
                                 (tree->leaves[id].side >= SP_AIMED_SIDE) * SP_MAX_EDGES);
        sp_group_by_key(keys, tree->leaf_count, order);
        memcpy(leaves, tree->leaves, tree->leaf_count * sizeof *leaves);
        for (sp_leaf_id id = 0; id < tree->leaf_count; id++) {
            tree->leaves[id] = leaves[order[id]];
            name_cells(tree, id);
        }
    }
    free(keys);
    free(order);
    free(leaves);
    return ready;
}

sp_leaf sp_leaf_nearest_image(sp_wrap wrap, sp_leaf from, sp_leaf to) {
    sp_point copy = sp_wrap_nearest_copy(wrap, sp_leaf_middle(from), sp_leaf_middle(to));
    sp_point first = sp_wrap_image(wrap, (sp_point){to.x, to.y}, copy);
    sp_point last = sp_wrap_image(wrap, (sp_point){to.x + to.side - 1, to.y + to.side - 1}, copy);
    return (sp_leaf){(int16_t)sp_min(first.x, last.x), (int16_t)sp_min(first.y, last.y), to.side};
}

static sp_edge make_edge(const sp_quadtree *tree, sp_leaf_id from, sp_leaf_id to) {
    sp_point way = sp_quadtree_offset(tree, from, to);
    uint64_t squared = (uint64_t)(way.x * way.x + way.y * way.y);
    uint32_t length = (sp_square_root(squared * SP_CELL_LENGTH * SP_CELL_LENGTH) + 1) / 2;
    return (sp_edge){to, length << 8 | sp_leaf_rank(from, sp_heading_of(way.x, way.y))};
}

/* Each leaf has at most eight edges to leaves no smaller than itself, and so the graph, which
 * has every edge in both directions, has at most sixteen a leaf. */
static bool join_leaves(sp_quadtree *tree) {
    tree->first_edge = malloc(((size_t)tree->leaf_count + 1) * sizeof *tree->first_edge);
    tree->edges = malloc(((size_t)tree->leaf_count * 16 + 1) * sizeof *tree->edges);
    if (!tree->first_edge || !tree->edges) return false;
    uint32_t edge_count = 0;
    for (sp_leaf_id id = 0; id < tree->leaf_count; id++) {
        sp_leaf_id neighbours[SP_MAX_EDGES];
        int count = find_neighbours(tree, id, neighbours);
        tree->first_edge[id] = edge_count;
        for (int i = 0; i < count; i++)
            tree->edges[edge_count++] = make_edge(tree, id, neighbours[i]);
    }
    tree->first_edge[tree->leaf_count] = edge_count;
    return true;
}

static int squared_gap(const sp_quadtree *tree, sp_leaf_id id, int x, int y) {
    if (id == NO_LEAF) return INT32_MAX;
    sp_leaf leaf = tree->leaves[id];
    return (leaf.x - x) * (leaf.x - x) + (leaf.y - y) * (leaf.y - y);
}

/* A wall cell takes a neighbour's nearest floor when that is nearer than its own. */
static void adopt_nearest(sp_quadtree *tree, int x, int y) {
    const sp_map *map = tree->map;
    if (map->floor[y * map->width + x]) return;
    sp_box whole = {0, 0, map->width, map->height};
    sp_leaf_id *nearest = &tree->leaf_at[y * map->width + x];
    for (int d = 0; d < SP_DIRECTIONS; d++) {
        sp_point next = {x + SP_DX[d], y + SP_DY[d]};
        if (!sp_box_holds(whole, next.x, next.y)) continue;
        sp_leaf_id other = sp_quadtree_leaf_at(tree, next);
        if (other != *nearest && squared_gap(tree, other, x, y) < squared_gap(tree, *nearest, x, y))
            *nearest = other;
    }
}

static int squared_gap_over_joins(const sp_quadtree *tree, sp_leaf_id id, sp_point cell) {
    sp_leaf leaf = tree->leaves[id];
    sp_point way = sp_wrap_offset(sp_map_wrap(tree->map), cell, (sp_point){leaf.x, leaf.y});
    return way.x * way.x + way.y * way.y;
}

/* The same over joins, once every cell has a leaf. Most walls are nearer to it than to a join. */
static void adopt_nearest_over_joins(sp_quadtree *tree, int x, int y) {
    const sp_map *map = tree->map;
    if (map->floor[y * map->width + x]) return;
    sp_leaf_id *nearest = &tree->leaf_at[y * map->width + x];
    int to_join = SP_MAX_MAP_SIDE;
    if (map->joins.joined & SP_AXIS_X) to_join = sp_min(x, map->width - 1 - x);
    if (map->joins.joined & SP_AXIS_Y) to_join = sp_min(to_join, sp_min(y, map->height - 1 - y));
    if (squared_gap(tree, *nearest, x, y) <= to_join * to_join) return;
    sp_point cell = {x, y};
    int least = squared_gap_over_joins(tree, *nearest, cell);
    for (int d = 0; d < SP_DIRECTIONS; d++) {
        sp_point next = sp_map_neighbour(map, cell, d);
        if (!sp_box_holds((sp_box){0, 0, map->width, map->height}, next.x, next.y)) continue;
        sp_leaf_id other = sp_quadtree_leaf_at(tree, next);
        int gap = other == *nearest ? least : squared_gap_over_joins(tree, other, cell);
        if (gap >= least) continue;
        least = gap;
        *nearest = other;
    }
}

/* A distance transform: sweeps down and then up, and along each row both ways. */
static inline void sweep_walls(sp_quadtree *tree, void (*adopt)(sp_quadtree *, int x, int y)) {
    int width = tree->map->width;
    int height = tree->map->height;
    for (int sweep = 0; sweep < 2 * height; sweep++) {
        int y = sweep < height ? sweep : 2 * height - 1 - sweep;
        for (int x = 0; x < width; x++)
            adopt(tree, x, y);
        for (int x = width - 1; x >= 0; x--)
            adopt(tree, x, y);
    }
}

bool sp_quadtree_build(sp_quadtree *tree, const sp_map *map, uint32_t max_leaves, sp_error *error) {
    size_t cells = (size_t)map->width * map->height;
    *tree = (sp_quadtree){.map = map,
                          .leaves = malloc(((size_t)map->floor_cells + 1) * sizeof *tree->leaves),
                          .leaf_at = malloc(cells * sizeof *tree->leaf_at)};
    if (!tree->leaves || !tree->leaf_at) return sp_fail(error, "out of memory.");
    memset(tree->leaf_at, 0xff, cells * sizeof *tree->leaf_at);
    for (int y = 0; y < map->height; y += SP_LEAF_SIDE) {
        for (int x = 0; x < map->width; x += SP_LEAF_SIDE)
            split(tree, (sp_leaf){(int16_t)x, (int16_t)y, SP_LEAF_SIDE});
        if (tree->leaf_count > max_leaves)
            return sp_fail(error,
                           "the walls are too intricate: they need more than the limit of %s "
                           "quadtree leaves for each team.\nUse fewer teams or smoother walls, or "
                           "raise --max-leaves.",
                           sp_grouped(max_leaves).text);
    }
    if (!group_leaves(tree)) return sp_fail(error, "out of memory.");
    sweep_walls(tree, adopt_nearest);
    if (map->joins.joined) sweep_walls(tree, adopt_nearest_over_joins);
    if (join_leaves(tree)) tree->contraction = sp_contraction_create(tree, false);
    if (tree->contraction && map->currents)
        tree->one_way_contraction = sp_contraction_create(tree, true);
    return (map->currents ? tree->one_way_contraction : tree->contraction) ||
           sp_fail(error, "out of memory.");
}

void sp_quadtree_destroy(sp_quadtree *tree) {
    free(tree->leaves);
    free(tree->leaf_at);
    free(tree->first_edge);
    free(tree->edges);
    sp_contraction_destroy(tree->contraction);
    sp_contraction_destroy(tree->one_way_contraction);
    *tree = (sp_quadtree){0};
}
