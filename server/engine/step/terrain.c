#include "server/engine/step/terrain.h"

#include "common/base/hash.h"

#include <stdlib.h>
#include <string.h>

uint8_t *sp_plane_create(const sp_terrain *terrain) {
    size_t size = (size_t)terrain->stride * terrain->height + (size_t)2 * SP_SPAN;
    uint8_t *memory = aligned_alloc(SP_SPAN, size);
    return memory ? (uint8_t *)memset(memory, 0, size) + SP_SPAN : NULL;
}

void sp_plane_destroy(uint8_t *plane) {
    if (plane) free(plane - SP_SPAN);
}

static uint8_t exits_within_ring(const sp_map *map, int x, int y, unsigned exits) {
    for (int d = 0; sp_map_is_by_join(map, x, y) && d < SP_DIRECTIONS; d++)
        if (!map->floor[(y + SP_DY[d]) * map->width + x + SP_DX[d]]) exits &= ~(1U << d);
    return (uint8_t)exits;
}

/* Fills in the exits and slots of the segment that starts at (left, y), and lists its leaves. */
static int scan_segment(sp_terrain *terrain, const sp_quadtree *tree, int left, int y,
                        sp_leaf_id *leaves) {
    int count = 0;
    for (int x = left; x < sp_min(left + SP_CELL_GROUP, terrain->width); x++) {
        if (!tree->map->floor[y * terrain->width + x]) continue;
        sp_leaf_id leaf = sp_quadtree_leaf_at(tree, (sp_point){x, y});
        if (!count || leaves[count - 1] != leaf) leaves[count++] = leaf;
        terrain->slots[y * terrain->stride + x] = (uint8_t)(count - 1);
        uint8_t exits = sp_map_exits(tree->map, x, y);
        terrain->all_exits[y * terrain->stride + x] = exits;
        terrain->exits[y * terrain->stride + x] = exits_within_ring(tree->map, x, y, exits);
    }
    return count;
}

static void list_tile_runs(sp_terrain *terrain, const sp_quadtree *tree, int column, int row) {
    int segments = terrain->stride / SP_CELL_GROUP;
    uint32_t above = 0;
    int count_above = -1;
    for (int y = row * SP_TILE_SIDE; y < sp_min((row + 1) * SP_TILE_SIDE, terrain->height); y++) {
        sp_leaf_id *leaves = terrain->run_leaves + terrain->run_count;
        int count = scan_segment(terrain, tree, column * SP_CELL_GROUP, y, leaves);
        if (count != count_above ||
            memcmp(leaves, terrain->run_leaves + above, (size_t)count * sizeof *leaves) != 0) {
            above = terrain->run_count;
            count_above = count;
            terrain->run_count += (uint32_t)count;
        }
        terrain->first_run[y * segments + column] = above;
    }
}

static void list_runs(sp_terrain *terrain, const sp_quadtree *tree) {
    sp_tiles tiles = terrain->tiles;
    for (int tile = 0; tile < tiles.columns * tiles.rows; tile++) {
        list_tile_runs(terrain, tree, tile % tiles.columns, tile / tiles.columns);
        terrain->tile_runs[tile + 1] = terrain->run_count;
    }
}

/* Numbers the distinct spans in the order in which they first occur, and lists those first ones.
 * `recent` is a hash table that forgets on a collision, which only stores a pattern twice. */
static uint32_t number_patterns(sp_terrain *terrain, size_t spans, uint32_t *firsts) {
    enum { RECENT = 4096 };
    uint32_t recent[RECENT] = {0};
    uint32_t count = 1;
    firsts[0] = 0;
    for (size_t span = 1; span < spans; span++) {
        const uint8_t *exits = terrain->exits + span * SP_SPAN;
        const uint8_t *slots = terrain->slots + span * SP_SPAN;
        uint32_t *known = &recent[sp_hash(exits, SP_SPAN, sp_hash(slots, SP_SPAN, 0)) % RECENT];
        size_t cell = (size_t)firsts[*known] * SP_SPAN;
        if (memcmp(exits, terrain->exits + cell, SP_SPAN) != 0 ||
            memcmp(slots, terrain->slots + cell, SP_SPAN) != 0) {
            *known = count++;
            firsts[*known] = (uint32_t)span;
        }
        terrain->pattern_of[span] = *known;
    }
    return count;
}

static bool list_patterns(sp_terrain *terrain) {
    size_t spans = (size_t)terrain->stride / SP_SPAN * terrain->height;
    uint32_t *firsts = malloc(spans * sizeof *firsts);
    terrain->pattern_of = calloc(spans + (size_t)SP_SPARE_ROWS * terrain->stride / SP_SPAN,
                                 sizeof *terrain->pattern_of);
    uint32_t count = firsts && terrain->pattern_of ? number_patterns(terrain, spans, firsts) : 0;
    if (count) terrain->patterns = aligned_alloc(SP_SPAN, count * sizeof *terrain->patterns);
    for (uint32_t i = 0; terrain->patterns && i < count; i++) {
        memcpy(terrain->patterns[i].exits, terrain->exits + (size_t)firsts[i] * SP_SPAN, SP_SPAN);
        memcpy(terrain->patterns[i].slots, terrain->slots + (size_t)firsts[i] * SP_SPAN, SP_SPAN);
    }
    free(firsts);
    return terrain->patterns;
}

bool sp_terrain_build(sp_terrain *terrain, const sp_quadtree *tree) {
    *terrain =
        (sp_terrain){.map = tree->map, .width = tree->map->width, .height = tree->map->height};
    terrain->stride = sp_divide_up(terrain->width, SP_SPAN) * SP_SPAN;
    terrain->exits = sp_plane_create(terrain);
    terrain->all_exits = tree->map->joins.joined ? sp_plane_create(terrain) : terrain->exits;
    terrain->slots = sp_plane_create(terrain);
    terrain->first_run =
        calloc((size_t)terrain->stride / SP_CELL_GROUP * (terrain->height + SP_SPARE_ROWS),
               sizeof(uint32_t));
    terrain->run_leaves = malloc(((size_t)tree->map->floor_cells + 1) * sizeof(sp_leaf_id));
    terrain->tiles = sp_tiles_of(tree->map);
    terrain->tile_runs =
        calloc((size_t)terrain->tiles.columns * terrain->tiles.rows + 1, sizeof(uint32_t));
    if (!terrain->tile_runs || !terrain->exits || !terrain->all_exits || !terrain->slots ||
        !terrain->first_run || !terrain->run_leaves)
        return false;
    list_runs(terrain, tree);
    for (int y = 0; y < SP_COUNT(terrain->homing); y++)
        for (int x = 0; x < SP_COUNT(terrain->homing[0]); x++)
            terrain->homing[y][x] =
                sp_heading_of(SP_GOAL_BOX_SIDE + SP_SPAN - x, SP_GOAL_BOX_SIDE - y);
    return list_patterns(terrain);
}

void sp_terrain_make_fields_partial(sp_terrain *terrain, const sp_quadtree *tree) {
    if (terrain->run_nodes) return;
    terrain->run_nodes = calloc((size_t)terrain->run_count + SP_CELL_GROUP, sizeof(uint32_t));
    if (!terrain->run_nodes) return;
    terrain->partial_index = sp_partial_index_create(tree);
    for (uint32_t run = 0; terrain->partial_index && run < terrain->run_count; run++)
        terrain->run_nodes[run] = terrain->partial_index->node_of[terrain->run_leaves[run]];
}

void sp_terrain_destroy(sp_terrain *terrain) {
    if (terrain->all_exits != terrain->exits) sp_plane_destroy(terrain->all_exits);
    sp_plane_destroy(terrain->exits);
    sp_plane_destroy(terrain->slots);
    free(terrain->first_run);
    free(terrain->patterns);
    free(terrain->pattern_of);
    free(terrain->run_leaves);
    free(terrain->tile_runs);
    free(terrain->run_nodes);
    sp_partial_index_destroy(terrain->partial_index);
}
