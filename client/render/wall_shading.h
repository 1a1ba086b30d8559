/* The shape of the walls, as four numbers for each particle. They blend well, so walls drawn from
 * them are smooth at any zoom. */
#pragma once

#include "client/render/pixel.h"
#include "common/base/wrap.h"

/* The channels. The first two cross 128 at the outline of the wall and of its top. What lies
 * between is the wall's front, which is kept inside its cells so that it hides no particle. */
enum {
    SP_WALL_SHADING_WALL,
    SP_WALL_SHADING_TOP,
    SP_WALL_SHADING_FLOOR_LIGHT,
    SP_WALL_SHADING_WALL_LIGHT
};

/* Returns a pixel for each `step` by `step` cells, and one spare, for the caller to free.
 * Returns NULL when memory runs out. */
sp_pixel *sp_wall_shading_create(const uint8_t *floor, int map_width, int map_height,
                                 sp_joins joins, int step);
