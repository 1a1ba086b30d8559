/* A coarse layer over the particles, which makes armies glow on the floor and gleam like a
 * liquid. It is made for a part of the map. */
#pragma once

#include "client/render/pixel.h"
#include "common/base/box.h"

enum {
    SP_SHEEN_SIDE = 256, /* points, at most */
    SP_SHEEN_STRIDE = SP_SHEEN_SIDE + 8,
    SP_SHEEN_REACH = 4, /* the points this near to a cut edge lack the glow from beyond it */
};

/* It has a clear border, so that loops need not mind the edges. */
typedef sp_pixel sp_sheen_points[(SP_SHEEN_SIDE + 2) * SP_SHEEN_STRIDE];

typedef struct {
    sp_box box; /* of the points that the whole map would have */
    sp_sheen_points points;
} sp_sheen;

/* Starts zeroed. */
typedef struct {
    sp_sheen_points glow, spare;
} sp_sheen_scratch;

typedef struct {
    const uint8_t *particles; /* of the whole map, as particle_grid.h makes them */
    int stride;
    sp_box box;              /* the particles to use, in whole runs */
    int side;                /* particles to a point: a power of two */
    const sp_pixel *colours; /* of each particle */
} sp_sheen_source;

/* Fills the points of the sheen's box, which starts where the source's does. */
void sp_sheen_make(sp_sheen *sheen, const sp_sheen_source *source, sp_sheen_scratch *scratch);

static inline const sp_pixel *sp_sheen_at(const sp_sheen *sheen, int column, int row) {
    return &sheen->points[(row - sheen->box.top + 1) * SP_SHEEN_STRIDE + column - sheen->box.left +
                          1];
}
