/* The map as the step reads it: planes of one byte a cell, whose rows are whole spans.
 *
 * It also holds the tables that hand headings down from leaves to cells. A row is cut into
 * segments of 16 cells. A segment lists the leaves that it crosses, its runs, and each cell knows
 * its slot in that list. So with one heading for each run, a byte shuffle gives a whole segment
 * its headings. A segment that crosses the same leaves as the one above shares its runs. Runs are
 * numbered tile by tile.
 *
 * Terrain never changes once it is built, so any thread may read it. */
#pragma once

#include "common/base/limits.h"
#include "server/engine/field/partial_solver.h"

enum {
    SP_CELL_GROUP = SP_LEAF_SIDE,
    SP_SPAN = 64,      /* cells in a span; the spans of the widest row are the bits of one word */
    SP_SPARE_ROWS = 4, /* below the map in `first_run` and `pattern_of`, for looking ahead */
};

/* The exits and slots of one span. */
typedef struct {
    uint8_t exits[SP_SPAN], slots[SP_SPAN];
} sp_span_pattern;

typedef struct {
    const sp_map *map;
    int width, height;
    int stride;          /* bytes in a row of any plane */
    uint8_t *exits;      /* see `sp_map_exits`, but none leads over a join */
    uint8_t *all_exits;  /* with those that do; the same plane if there are no joins */
    uint8_t *slots;      /* each cell's place among its segment's runs */
    uint32_t *first_run; /* for each segment */
    /* The exits and slots again, with equal spans stored once, so that they stay in the cache. */
    sp_span_pattern *patterns;
    uint32_t *pattern_of; /* for each span */
    sp_leaf_id *run_leaves;
    uint32_t run_count;
    sp_tiles tiles;
    uint32_t *tile_runs; /* those of tile i are from tile_runs[i] up to tile_runs[i + 1] */
    /* NULL unless fields are partial. The runs' nodes are the index's, with SP_CELL_GROUP spare. */
    sp_partial_index *partial_index;
    uint32_t *run_nodes;
    /* Read through `sp_terrain_homing`. It is wide enough for any span that touches a goal box. */
    sp_heading homing[2 * SP_GOAL_BOX_SIDE][2 * (SP_GOAL_BOX_SIDE + SP_SPAN)];
} sp_terrain;

/* Returns false when memory runs out. Destroy the terrain even then. */
bool sp_terrain_build(sp_terrain *terrain, const sp_quadtree *tree);
void sp_terrain_destroy(sp_terrain *terrain);

/* Makes the fields of every world on this terrain partial, before there is any. If the index cannot
 * be had, they stay whole: the matches are the same, and only cost more. */
void sp_terrain_make_fields_partial(sp_terrain *terrain, const sp_quadtree *tree);

/* A zeroed plane, aligned to a span, with a spare span before and after it. */
uint8_t *sp_plane_create(const sp_terrain *terrain);
void sp_plane_destroy(uint8_t *plane);

/* All of a cell's exits, those over a join too. */
static inline uint8_t sp_terrain_exits(const sp_terrain *terrain, int x, int y) {
    return terrain->all_exits[y * terrain->stride + x];
}

/* The heading from (x, y) to a nearby target, followed by those of the cells to its right. */
static inline const sp_heading *sp_terrain_homing(const sp_terrain *terrain, int x, int y,
                                                  sp_point target) {
    return &terrain->homing[y - target.y + SP_GOAL_BOX_SIDE]
                           [x - target.x + SP_GOAL_BOX_SIDE + SP_SPAN];
}
