#include "server/engine/step/reach.h"

#include <string.h>

/* One row of a tile, and the same as four quarters. */
typedef uint8_t cells __attribute__((vector_size(SP_TILE_SIDE)));
typedef uint32_t quarters __attribute__((vector_size(SP_TILE_SIDE)));

_Static_assert(SP_REACH == sizeof(uint32_t), "a quarter holds the cells that reach the next tile");

typedef struct {
    const sp_board *board;
    sp_tiles tiles;
    uint64_t *sets;
} search;

static void add_box(const search *self, uint64_t *set, sp_box box) {
    box = sp_box_overlap(box, (sp_box){0, 0, self->board->width, self->board->height});
    if (sp_box_is_empty(box)) return;
    box = sp_box_coarsen(box, SP_TILE_SIDE);
    for (int row = box.top; row < box.bottom; row++)
        for (int column = box.left; column < box.right; column++)
            sp_tile_add(set, row * self->tiles.columns + column);
}

/* Adds what a box covers in each copy of the map. */
static void add_folded_box(const search *self, uint64_t *set, sp_box box) {
    sp_wrap wrap = self->board->wrap;
    sp_point first = sp_wrap_copy_at(wrap, (sp_point){box.left, box.top});
    sp_point last = sp_wrap_copy_at(wrap, (sp_point){box.right - 1, box.bottom - 1});
    for (int y = first.y; y <= last.y; y++) {
        for (int x = first.x; x <= last.x; x++) {
            int across = x * (wrap.tile.right - wrap.tile.left);
            int down = y * (wrap.tile.bottom - wrap.tile.top);
            sp_box part =
                sp_box_overlap(box, (sp_box){wrap.tile.left + across, wrap.tile.top + down,
                                             wrap.tile.right + across, wrap.tile.bottom + down});
            if (sp_box_is_empty(part)) continue;
            sp_point a = sp_wrap_fold(wrap, (sp_point){part.left, part.top});
            sp_point b = sp_wrap_fold(wrap, (sp_point){part.right - 1, part.bottom - 1});
            add_box(self, set,
                    (sp_box){sp_min(a.x, b.x), sp_min(a.y, b.y), sp_max(a.x, b.x) + 1,
                             sp_max(a.y, b.y) + 1});
        }
    }
}

/* Adds up to three tiles from `first` on, by the bits of `which`. */
static inline void add_tiles(uint64_t *set, int first, uint64_t which) {
    unsigned shift = (unsigned)first % 64;
    set[(unsigned)first / 64] |= which << shift;
    if (shift > 61) set[(unsigned)(first + 2) / 64] |= which >> (64 - shift);
}

/* Of the tile and those beside it, which ones these cells reach. */
static inline uint64_t reached_across(quarters held) {
    return (uint64_t)((held[0] != 0) | ((held[0] | held[1] | held[2] | held[3]) != 0) << 1 |
                      (held[3] != 0) << 2);
}

/* Adds what one owner reaches from a tile, and takes its particles out of `rows`. Returns what is
 * left in each column, or-ed together. */
static inline cells add_owner(const search *self, sp_point tile, bool inner, cells *rows,
                              uint8_t owner) {
    cells held[SP_TILE_SIDE / SP_REACH] = {{0}};
    cells left = {0};
#pragma GCC unroll 16
    for (int y = 0; y < SP_TILE_SIDE; y++) {
        cells own = (cells)(rows[y] == owner);
        held[y / SP_REACH] |= own;
        left |= rows[y] &= ~own;
    }
    uint64_t *set = self->sets + (ptrdiff_t)(owner - 1) * self->tiles.words;
    if (inner) {
        int first = tile.y * self->tiles.columns + tile.x - 1;
        add_tiles(set, first - self->tiles.columns, reached_across((quarters)held[0]));
        add_tiles(set, first, reached_across((quarters)(held[0] | held[1] | held[2] | held[3])));
        add_tiles(set, first + self->tiles.columns, reached_across((quarters)held[3]));
    } else {
        add_folded_box(self, set,
                       (sp_box){tile.x * SP_TILE_SIDE - SP_REACH, tile.y * SP_TILE_SIDE - SP_REACH,
                                (tile.x + 1) * SP_TILE_SIDE + SP_REACH,
                                (tile.y + 1) * SP_TILE_SIDE + SP_REACH});
    }
    return left;
}

/* The first column that is not zero, or SP_TILE_SIDE. */
static inline int first_column(cells any) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte is the lowest");
    uint64_t halves[2];
    memcpy(halves, &any, sizeof halves);
    if (!(halves[0] | halves[1])) return SP_TILE_SIDE;
    return halves[0] ? sp_lowest_bit(halves[0]) / 8 : 8 + sp_lowest_bit(halves[1]) / 8;
}

static void search_tile(const search *self, sp_point tile) {
    const sp_board *board = self->board;
    int left = tile.x * SP_TILE_SIDE;
    int top = tile.y * SP_TILE_SIDE;
    cells rows[SP_TILE_SIDE];
    cells any = {0};
#pragma GCC unroll 16
    for (int y = 0; y < SP_TILE_SIDE; y++) {
        /* The map's last row is wall. */
        memcpy(&rows[y],
               board->owners + (ptrdiff_t)sp_min(top + y, board->height - 1) * board->stride + left,
               sizeof(cells));
        any |= rows[y];
    }
    bool inner = sp_box_contains(board->wrap.tile, (sp_box){left - SP_REACH, top - SP_REACH,
                                                            left + SP_TILE_SIDE + SP_REACH,
                                                            top + SP_TILE_SIDE + SP_REACH});
    for (int column; (column = first_column(any)) < SP_TILE_SIDE;) {
        uint8_t owner = 0;
#pragma GCC unroll 16
        for (int y = 0; y < SP_TILE_SIDE; y++)
            owner = rows[y][column] > owner ? rows[y][column] : owner;
        any = add_owner(self, tile, inner, rows, owner);
    }
}

static uint64_t spans_of_band(const sp_board *board, int band) {
    uint64_t spans = 0;
    for (int y = band * SP_TILE_SIDE; y < sp_min((band + 1) * SP_TILE_SIDE, board->height); y++)
        spans |= board->occupied[y];
    return spans;
}

void sp_board_reach(const sp_board *board, sp_tiles tiles, int teams, uint64_t *sets) {
    enum { TILES_IN_SPAN = SP_SPAN / SP_TILE_SIDE };
    search self = {board, tiles, sets};
    memset(sets, 0, (size_t)teams * tiles.words * sizeof *sets);
    for (int band = 0; band < tiles.rows; band++) {
        for (uint64_t spans = spans_of_band(board, band); spans; spans &= spans - 1) {
            int span = sp_lowest_bit(spans);
            for (int y = (band + 1) * SP_TILE_SIDE;
                 y < sp_min((band + 2) * SP_TILE_SIDE, board->height); y++)
                __builtin_prefetch(board->owners + (ptrdiff_t)y * board->stride + span * SP_SPAN);
            for (int column = span * TILES_IN_SPAN;
                 column < sp_min((span + 1) * TILES_IN_SPAN, tiles.columns); column++)
                search_tile(&self, (sp_point){column, band});
        }
    }
}
