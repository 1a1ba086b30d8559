/* Turns pictures of any detail into particles: a byte for each `step` by `step` cells.
 *
 * A particle is 0 for none, or its team's colour times 8 plus a shade. There are 32 colours, which
 * the teams take in turn unless they are given others. Shades 1 to 3 are wounded, and 4 to 7 are
 * healthy, picked at random so that a packed army still looks like many. */
#pragma once

#include "client/render/pictures.h"
#include "common/base/limits.h"

enum {
    SP_NOISE_STARTS = 8192,
    SP_NOISE_SIZE = SP_NOISE_STARTS + SP_MAX_MAP_SIDE + 16,
    SP_PARTICLE_RUN = 16, /* particles of a row are made so many at a time */
    SP_PARTICLE_ROW = SP_MAX_MAP_SIDE + 8 * SP_PARTICLE_RUN,
};

/* Starts zeroed. */
typedef struct {
    const uint8_t *floor;
    int map_width, map_height;
    uint8_t *rooms[4]; /* for each block at each detail, the share of it that is floor, in 64ths */
    int floor_step;
    uint8_t *coarse_floor; /* for each particle at that step, 255 if it is floor */
    uint8_t fills[SP_PARTICLE_ROW], darkest[SP_PARTICLE_ROW]; /* of the current row */
    bool recoloured;
    uint8_t recolouring[256 * SP_SHADES]; /* by block */
    uint64_t noise_count;
    uint8_t noise_bytes[SP_NOISE_SIZE], nudges[SP_NOISE_SIZE];
} sp_particle_grid;

/* `floor` must outlive its use. With NULL, it frees what the grid holds. */
void sp_particle_grid_set_map(sp_particle_grid *grid, const uint8_t *floor, int width, int height);

/* Gives each team one of the colours. NULL has them take turns. */
void sp_particle_grid_set_colours(sp_particle_grid *grid, const uint8_t colours[SP_MAX_TEAMS]);

/* A block with its team's colour in place of its team. */
static inline uint8_t sp_particle_grid_recolour(const sp_particle_grid *grid, uint16_t block) {
    return grid->recoloured ? grid->recolouring[block % sizeof grid->recolouring] : (uint8_t)block;
}

/* A row of particles has whole runs. */
int sp_particle_grid_stride(int map_width, int step);

/* Draws some of the noise anew, so that armies shimmer and do not flicker. */
void sp_particle_grid_stir(sp_particle_grid *grid);

typedef struct {
    int step;
    float scale;        /* pixels to a cell: the edges of large blocks are hidden, at a cost */
    sp_box box;         /* the particles to make, in whole runs */
    uint8_t *particles; /* of the whole map */
} sp_particle_target;

/* There must be a fine picture. */
void sp_particle_grid_fill(sp_particle_grid *grid, const sp_pictures *pictures,
                           const sp_particle_target *target);
