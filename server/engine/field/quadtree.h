/* The floor as square leaves of 1 to 16 cells a side, and the graph that joins them.
 * A leaf wider than one cell keeps one cell clear of every wall, so no heading leads into a corner.
 * It keeps as clear of every cell whose current is not its own. Edges cross joins.
 * A tree never changes once it is built, so any thread may read it. The map must outlive it. */
#pragma once

#include "server/engine/map/geometry.h"
#include "server/engine/map/map.h"

enum {
    SP_LEAF_SIDE = 16,
    SP_CELL_LENGTH = 16, /* lengths are in sixteenths of a cell */
    SP_AIMED_SIDE = 8,   /* leaves this wide get a better heading than that of one edge */
    SP_MAX_EDGES = 4 * SP_LEAF_SIDE + 4,
};

typedef uint32_t sp_leaf_id;

typedef struct {
    int16_t x, y, side;
} sp_leaf;

/* `weight` is the length between the two centres, times 256, plus the rank of its heading. */
typedef struct {
    sp_leaf_id to;
    uint32_t weight;
} sp_edge;

typedef struct {
    const sp_map *map;
    uint32_t leaf_count;
    sp_leaf *leaves;
    sp_leaf_id *leaf_at;  /* for each cell its leaf; for a wall, the leaf of the nearest floor */
    uint32_t *first_edge; /* the edges of leaf i are first_edge[i] up to first_edge[i + 1] */
    sp_edge *edges;
    struct sp_contraction *contraction;         /* as if there were no currents */
    struct sp_contraction *one_way_contraction; /* NULL if there are none */
} sp_quadtree;

/* Refuses a map that needs more than `max_leaves`. Destroy the tree even after a failure. */
bool sp_quadtree_build(sp_quadtree *tree, const sp_map *map, uint32_t max_leaves, sp_error *error);
void sp_quadtree_destroy(sp_quadtree *tree);

static inline sp_leaf_id sp_quadtree_leaf_at(const sp_quadtree *tree, sp_point cell) {
    return tree->leaf_at[cell.y * tree->map->width + cell.x];
}

/* Among equally short ways a leaf takes the heading of least rank. Each leaf ranks headings in
 * its own order, so ties favour no direction. The rank of a rank is the heading again. */
static inline uint8_t sp_leaf_rank(sp_leaf_id leaf, uint8_t heading) {
    return heading ^ (uint8_t)(leaf * 0x9e3779b1U >> 24);
}

/* From one leaf's centre to another's, in half cells. */
static inline sp_point sp_leaf_offset(sp_leaf from, sp_leaf to) {
    return (sp_point){2 * (to.x - from.x) + to.side - from.side,
                      2 * (to.y - from.y) + to.side - from.side};
}

static inline sp_box sp_leaf_box(sp_leaf leaf) {
    return (sp_box){leaf.x, leaf.y, leaf.x + leaf.side, leaf.y + leaf.side};
}

static inline sp_point sp_leaf_middle(sp_leaf leaf) {
    return (sp_point){leaf.x + leaf.side / 2, leaf.y + leaf.side / 2};
}

/* Where `to` lies in the copy of the map in which it is nearest to `from`. */
sp_leaf sp_leaf_nearest_image(sp_wrap wrap, sp_leaf from, sp_leaf to);

/* `sp_leaf_offset` by the short way. */
static inline sp_point sp_leaf_offset_on(const sp_map *map, sp_leaf from, sp_leaf to) {
    if (map->joins.joined) to = sp_leaf_nearest_image(sp_map_wrap(map), from, to);
    return sp_leaf_offset(from, to);
}

static inline sp_point sp_quadtree_offset(const sp_quadtree *tree, sp_leaf_id from, sp_leaf_id to) {
    return sp_leaf_offset_on(tree->map, tree->leaves[from], tree->leaves[to]);
}
