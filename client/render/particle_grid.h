/* Turns a picture of any detail into particles: a byte for each `step` by `step` cells.
 *
 * A particle is 0 for none, or its team times 8 plus a shade. Shades 1 to 3 are wounded, and 4 to 7
 * are healthy, picked at random so that a packed army still looks like many. */
#pragma once

#include "common/base/limits.h"
#include "common/snapshot/picture.h"

enum { SP_NOISE_STARTS = 8192, SP_NOISE_SIZE = SP_NOISE_STARTS + SP_MAX_MAP_SIDE + 16 };

/* Starts zeroed. */
typedef struct {
    const uint8_t *floor;
    int map_width, map_height;
    int room_detail;
    uint8_t *room; /* for each block at that detail, the share of it that is floor, in 64ths */
    int floor_step;
    uint8_t *coarse_floor; /* for each particle at that step, 255 if it is floor */
    uint8_t fills[SP_MAX_MAP_SIDE + 32], darkest[SP_MAX_MAP_SIDE + 32]; /* of the current row */
    uint64_t noise_count;
    uint8_t noise_bytes[SP_NOISE_SIZE], nudges[SP_NOISE_SIZE];
} sp_particle_grid;

/* `floor` must outlive its use. With NULL, it frees what the grid holds. */
void sp_particle_grid_set_map(sp_particle_grid *grid, const uint8_t *floor, int width, int height);

/* A row of particles has a multiple of 16 bytes. */
int sp_particle_grid_stride(int map_width, int step);

/* Each call draws some of its noise anew, so that armies shimmer and do not flicker.
 * `blend` hides the edges of blocks, which is worth its cost only if they are large. */
void sp_particle_grid_fill(sp_particle_grid *grid, const sp_picture *picture, int step, bool blend,
                           uint8_t *particles);
