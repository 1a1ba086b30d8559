#include "server/engine/map/geometry.h"

#include <stdlib.h>

/* atan(r) is close to (pi/4) r + 0.273 r (1 - r) for r from 0 to 1. In headings that is
 * 32 r + 11 r (1 - r), and within a quarter of a heading. */
static int octant_heading(int rise, int run) {
    int ratio = (rise * 256 + run / 2) / sp_max(run, 1);
    return (32 * 256 * ratio + 11 * ratio * (256 - ratio) + (1 << 15)) >> 16;
}

sp_heading sp_heading_of(int dx, int dy) {
    int run = abs(dx);
    int rise = abs(dy);
    if (run == 0 && rise == 0) return 0;
    int angle = rise <= run ? octant_heading(rise, run) : 64 - octant_heading(run, rise);
    if (dx < 0) angle = 128 - angle;
    return (sp_heading)(dy < 0 ? -angle : angle);
}

/* Bhaskara's rational sine, good to two parts in a thousand. */
static int scaled_sine(sp_heading heading, int length) {
    int64_t arch = (int64_t)(heading % 128) * (128 - heading % 128);
    int size = (int)(4 * arch * length / (20480 - arch));
    return heading < 128 ? size : -size;
}

sp_point sp_heading_vector(sp_heading heading, int length) {
    return (sp_point){scaled_sine((sp_heading)(heading + 64), length),
                      scaled_sine(heading, length)};
}

sp_point sp_point_approach(sp_point from, sp_point to, int reach) {
    int64_t dx = to.x - from.x;
    int64_t dy = to.y - from.y;
    int64_t squared = dx * dx + dy * dy;
    if (squared <= (int64_t)reach * reach) return to;
    int64_t length = (int64_t)sp_square_root((uint64_t)squared - 1) + 1;
    return (sp_point){from.x + (int)(dx * reach / length), from.y + (int)(dy * reach / length)};
}
