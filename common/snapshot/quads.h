/* A bit for each block of a region, kept as a quad for each 2 by 2 blocks. A quad is a byte whose
 * bits 0 and 1 are its upper blocks, and 2 and 3 its lower. A tile is 4 by 4 quads. */
#pragma once

#include "common/snapshot/lanes.h"
#include "common/snapshot/layer.h"

#include <string.h>

enum {
    SP_REGION_BLOCKS = SP_REGION_SIDE * SP_REGION_SIDE,
    SP_ROW_VECTORS = SP_REGION_SIDE / SP_LANES,
    SP_QUADS_ACROSS = SP_REGION_SIDE / 2,
    SP_QUADS = SP_QUADS_ACROSS * SP_QUADS_ACROSS,
    SP_TILE_QUADS = 16,
    SP_TILES_ACROSS = SP_QUADS_ACROSS / 4,
    SP_TILES = SP_TILES_ACROSS * SP_TILES_ACROSS,
};

/* A comparison for each block of one row. */
typedef sp_lanes sp_row_mask[SP_ROW_VECTORS];

/* Each lane's bit within its quad, for the blocks of row `y`. */
SP_LANES_INLINE sp_lanes sp_quad_bits(int y) {
    return (sp_lanes)((sp_lanes16){0} + (int16_t)(y % 2 ? 0x0804 : 0x0201));
}

/* Sets the quads of rows `y` and `y + 1`. */
SP_LANES_INLINE void sp_quads_pack(uint8_t *quads, int y, const sp_row_mask upper,
                                   const sp_row_mask lower) {
    sp_lanes pairs[SP_ROW_VECTORS];
    for (int i = 0; i < SP_ROW_VECTORS; i++) {
        sp_lanes16 columns =
            (sp_lanes16)((upper[i] & sp_quad_bits(0)) | (lower[i] & sp_quad_bits(1)));
        pairs[i] = (sp_lanes)(columns | columns >> 8);
    }
    uint8_t *row = quads + (ptrdiff_t)y / 2 * SP_QUADS_ACROSS;
    sp_lanes_store(row, sp_lanes_even(pairs[0], pairs[1]));
    sp_lanes_store(row + SP_LANES, sp_lanes_even(pairs[2], pairs[3]));
}

/* A comparison for the sixteen blocks that eight quads have in row `y`. */
SP_LANES_INLINE sp_lanes sp_quads_unpack(const uint8_t *eight, int y) {
    uint64_t word;
    memcpy(&word, eight, sizeof word);
    sp_lanes quads = (sp_lanes)(sp_lanes64){word};
    return (sp_lanes)((sp_lanes_zip(quads, quads, 0) & sp_quad_bits(y)) == sp_quad_bits(y));
}

SP_LANES_INLINE void sp_quads_unpack_row(const uint8_t *quads, int y, sp_row_mask mask) {
    for (ptrdiff_t i = 0; i < SP_ROW_VECTORS; i++)
        mask[i] = sp_quads_unpack(quads + (ptrdiff_t)y / 2 * SP_QUADS_ACROSS + i * SP_LANES / 2, y);
}

/* A bit for each tile that has a quad other than 0, row by row. */
SP_LANES_INLINE uint64_t sp_quads_tiles(const uint8_t *quads) {
    uint64_t tiles = 0;
    for (ptrdiff_t strip = 0; strip < SP_TILES / 4; strip++) {
        const uint8_t *first = quads + strip / 2 * 4 * SP_QUADS_ACROSS + strip % 2 * SP_LANES;
        sp_lanes any = {0};
        for (ptrdiff_t row = 0; row < 4; row++)
            any |= sp_lanes_load(first + row * SP_QUADS_ACROSS);
        uint32_t spaced = sp_lanes_bits((sp_lanes)((sp_lanes32)any != 0)) & 0x1111;
        tiles |= (uint64_t)(spaced * 0x1248 >> 12 & 15) << 4 * strip; /* gathers bits 0, 4, 8, 12 */
    }
    return tiles;
}

/* Where quad `i` of a tile's sixteen, row by row, is among the region's. */
SP_LANES_INLINE int sp_tile_quad(int tile, int i) {
    return (tile / SP_TILES_ACROSS * 4 + i / 4) * SP_QUADS_ACROSS + tile % SP_TILES_ACROSS * 4 +
           i % 4;
}

SP_LANES_INLINE sp_lanes sp_tile_lanes(const uint8_t *quads, int tile) {
    uint32_t rows[4];
    for (int row = 0; row < 4; row++)
        memcpy(&rows[row], quads + sp_tile_quad(tile, 0) + sp_tile_quad(0, 4 * row), sizeof *rows);
    return (sp_lanes)(sp_lanes32){rows[0], rows[1], rows[2], rows[3]};
}

/* A tile's quads in one word, with quad i at bit 4 i. */
SP_LANES_INLINE uint64_t sp_tile_word(const uint8_t *quads, int tile) {
    sp_lanes16 pairs = (sp_lanes16)sp_tile_lanes(quads, tile);
    sp_lanes joined = (sp_lanes)(pairs | pairs >> 4);
    return ((sp_lanes64)sp_lanes_even(joined, joined))[0];
}

/* Where the block of the lowest bit of such a word is among the region's. */
SP_LANES_INLINE int sp_tile_block(int tile, uint64_t word) {
    int bit = sp_lowest_bit(word);
    int x = tile % SP_TILES_ACROSS * 8 + (bit >> 1 & 6) + (bit & 1);
    int y = tile / SP_TILES_ACROSS * 8 + (bit >> 3 & 6) + (bit >> 1 & 1);
    return y * SP_REGION_SIDE + x;
}
