/* The map cut into tiles of 16 cells a side, numbered in reading order, and sets of them.
 * No leaf crosses a tile's edge. A set is an array of words, with a bit for each tile. */
#pragma once

#include "common/base/limits.h"
#include "server/engine/field/quadtree.h"

enum {
    SP_TILE_SIDE = SP_LEAF_SIDE,
    SP_MAX_TILE_WORDS = SP_MAX_MAP_SIDE / SP_TILE_SIDE * (SP_MAX_MAP_SIDE / SP_TILE_SIDE) / 64,
};

typedef struct {
    int columns, rows;
    int words; /* in a set */
} sp_tiles;

static inline sp_tiles sp_tiles_of(const sp_map *map) {
    int columns = sp_divide_up(map->width, SP_TILE_SIDE);
    int rows = sp_divide_up(map->height, SP_TILE_SIDE);
    return (sp_tiles){columns, rows, sp_divide_up(columns * rows, 64)};
}

static inline int sp_tile_at(sp_tiles tiles, int x, int y) {
    return y / SP_TILE_SIDE * tiles.columns + x / SP_TILE_SIDE;
}

static inline void sp_tile_add(uint64_t *set, int tile) {
    set[(unsigned)tile / 64] |= UINT64_C(1) << (unsigned)tile % 64;
}

static inline bool sp_tile_is_in(const uint64_t *set, int tile) {
    return set[(unsigned)tile / 64] >> (unsigned)tile % 64 & 1;
}

static inline bool sp_tiles_contain(sp_tiles tiles, const uint64_t *outer, const uint64_t *inner) {
    uint64_t outside = 0;
    for (int word = 0; word < tiles.words; word++)
        outside |= inner[word] & ~outer[word];
    return !outside;
}

/* Fills `wider` with the set's tiles and all that touch them. The end of a row touches the start of
 * the next. */
void sp_tiles_widen(sp_tiles tiles, const uint64_t *set, uint64_t *wider);

/* Tiles with consecutive numbers, from `first` up to `end`. */
typedef struct {
    int first, end;
} sp_stretch;

/* The set's next stretch from a tile on, or an empty one. None spans two words. */
static inline sp_stretch sp_tiles_next_stretch(sp_tiles tiles, const uint64_t *set, int from) {
    for (int word = from / 64, skipped = from % 64; word < tiles.words; word++, skipped = 0) {
        uint64_t bits = set[word] >> skipped << skipped;
        if (!bits) continue;
        uint64_t after = bits + (bits & -bits);
        return (sp_stretch){word * 64 + sp_lowest_bit(bits),
                            word * 64 + (after ? sp_lowest_bit(after) : 64)};
    }
    return (sp_stretch){0, 0};
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable */
#define SP_EACH_STRETCH(stretch, tiles, set) \
    for (sp_stretch stretch = {0, 0};        \
         (stretch = sp_tiles_next_stretch(tiles, set, stretch.end)).end;)
/* NOLINTEND(bugprone-macro-parentheses) */
