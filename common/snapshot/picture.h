/* What a viewer sees of the board: one value for each block of `detail` by `detail` cells.
 *
 * A block is 0 if it is empty, and otherwise its team times 8, plus its shade.
 * At detail 1 the shade is the particle's health, from 1 (nearly none) to 4.
 * At coarser details shades 1 to 4 are densities, and 5 to 7 are densities 2 to 4, hurt. */
#pragma once

#include "common/base/box.h"

enum {
    SP_SHADES = 8,
    SP_HEALTH_LEVELS = 4,
    SP_DENSITIES = 5,
    SP_MAX_PICTURE_TEAMS = 255,
    SP_PICTURE_MARGIN = 8, /* blocks */
};

/* The share of a block's cells that each density stands for, in 64ths. */
static const uint8_t SP_DENSITY_FILL[SP_DENSITIES] = {0, 8, 24, 44, 64};

typedef struct {
    int detail;
    int width, height; /* in blocks */
    int stride;
    uint16_t *blocks; /* a margin of empty blocks lies all round */
    sp_box area;      /* the blocks that it shows; the others are empty */
} sp_picture;

/* Makes an empty picture of a whole map. Returns false when memory runs out. */
bool sp_picture_create(sp_picture *picture, int map_width, int map_height, int detail);
void sp_picture_destroy(sp_picture *picture);

/* The pictures must be of one size. These cost only as much as the areas that they show. */
void sp_picture_copy(sp_picture *to, const sp_picture *from);
void sp_picture_clear(sp_picture *picture);

static inline uint16_t sp_block(int team, int shade) {
    return (uint16_t)(team * SP_SHADES + shade);
}

static inline int sp_block_team(uint16_t block) {
    return block / SP_SHADES;
}

static inline int sp_block_shade(uint16_t block) {
    return block % SP_SHADES;
}

static inline int sp_coarse_shade(int density, bool hurt) {
    return hurt && density >= 2 ? density + 3 : density;
}

static inline bool sp_block_hurt(uint16_t block) {
    return sp_block_shade(block) >= SP_DENSITIES;
}

static inline int sp_block_density(uint16_t block) {
    return sp_block_shade(block) - 3 * sp_block_hurt(block);
}
