/* Places, directions and headings. x grows to the right and y downward. */
#pragma once

#include "common/base/wrap.h"

enum { SP_SUBCELLS = 256 }; /* cursors move in 256ths of a cell */

/* From subcells to cells, and from a cell to its centre in subcells. */
static inline sp_point sp_cell_of(sp_point place) {
    return (sp_point){place.x / SP_SUBCELLS, place.y / SP_SUBCELLS};
}

static inline sp_point sp_cell_centre(sp_point cell) {
    return (sp_point){cell.x * SP_SUBCELLS + SP_SUBCELLS / 2,
                      cell.y * SP_SUBCELLS + SP_SUBCELLS / 2};
}

/* A direction is one of a cell's eight neighbours: 0 is east, 1 south-east, and so on clockwise.
 * A set of directions is a byte with a bit for each. */
enum { SP_DIRECTIONS = 8 };
static const int SP_DX[SP_DIRECTIONS] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int SP_DY[SP_DIRECTIONS] = {0, 1, 1, 1, 0, -1, -1, -1};

/* A direction as it looks where some axes run backward. */
static inline int sp_direction_flipped(int direction, int axes) {
    if (axes & SP_AXIS_X) direction = 4 - direction;
    return (axes & SP_AXIS_Y ? -direction : direction) & 7;
}

/* A heading is one of 256 angles. Direction d is heading 32 d. */
typedef uint8_t sp_heading;

static inline sp_heading sp_direction_heading(int direction) {
    return (sp_heading)(direction * (256 / SP_DIRECTIONS));
}

/* The heading of a vector whose parts are below 2^22. */
sp_heading sp_heading_of(int dx, int dy);

/* The shorter turn from one heading to another: from -128 to 127, clockwise. */
static inline int sp_turn_between(sp_heading from, sp_heading to) {
    return (sp_heading)(to - from + 128) - 128;
}

/* The vector of this length along a heading. */
sp_point sp_heading_vector(sp_heading heading, int length);

/* The point at most `reach` from `from` on the straight way to `to`. */
sp_point sp_point_approach(sp_point from, sp_point to, int reach);
