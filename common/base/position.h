/* Places on a map in fractions of a cell, as the clients have them, and wrap.h for those.
 * The middle of the first cell is (0.5, 0.5). */
#pragma once

#include "common/base/wrap.h"

#include <math.h>

typedef struct {
    float x, y;
} sp_position;

static inline sp_position sp_position_of_cell(int x, int y) {
    return (sp_position){(float)x + 0.5F, (float)y + 0.5F};
}

/* Any number will do, even NaN. */
static inline sp_point sp_position_cell(sp_position place) {
    const float far = 1 << 20;
    return (sp_point){(int)floorf(fminf(fmaxf(place.x, -far), far)),
                      (int)floorf(fminf(fmaxf(place.y, -far), far))};
}

/* As `sp_wrap_image`. */
static inline sp_position sp_position_image(sp_wrap wrap, sp_position place, sp_point copy) {
    sp_box tile = wrap.tile;
    int flips = sp_wrap_flips(wrap, copy);
    if (flips & SP_AXIS_X) place.x = (float)(tile.left + tile.right) - place.x;
    if (flips & SP_AXIS_Y) place.y = (float)(tile.top + tile.bottom) - place.y;
    return (sp_position){place.x + (float)(copy.x * (tile.right - tile.left)),
                         place.y + (float)(copy.y * (tile.bottom - tile.top))};
}

/* As `sp_wrap_fold`. */
static inline sp_position sp_position_fold(sp_wrap wrap, sp_position place) {
    sp_point copy = sp_wrap_copy_at(wrap, sp_position_cell(place));
    sp_position shift = {(float)copy.x * (float)(wrap.tile.right - wrap.tile.left),
                         (float)copy.y * (float)(wrap.tile.bottom - wrap.tile.top)};
    place = (sp_position){place.x - shift.x, place.y - shift.y};
    int flips = sp_wrap_flips(wrap, copy);
    if (flips & SP_AXIS_X) place.x = (float)(wrap.tile.left + wrap.tile.right) - place.x;
    if (flips & SP_AXIS_Y) place.y = (float)(wrap.tile.top + wrap.tile.bottom) - place.y;
    return place;
}

/* The image of `place` that is nearest to `from`. Either may be beyond a join. */
static inline sp_position sp_position_near(sp_wrap wrap, sp_position place, sp_position from) {
    if (!wrap.joins.joined) return place;
    place = sp_position_fold(wrap, place);
    return sp_position_image(
        wrap, place, sp_wrap_nearest_copy(wrap, sp_position_cell(from), sp_position_cell(place)));
}

/* The border: the cells beyond a join that are shown, and can be pointed at. `axis` is SP_AXIS_X or
 * SP_AXIS_Y. It is 0 where there is no join. */
static inline int sp_wrap_border(sp_wrap wrap, int axis) {
    if (!(wrap.joins.joined & axis)) return 0;
    int side = axis == SP_AXIS_X ? wrap.tile.right : wrap.tile.bottom;
    return sp_min(sp_clamp((wrap.tile.right + wrap.tile.bottom) / 28, 4, 64), side / 4);
}

/* From the values of the rules `wrap` and `wrap-mirror`, which may be any numbers. */
static inline sp_joins sp_joins_of_rules(int wrap, int mirror) {
    return (sp_joins){(uint8_t)(wrap & SP_BOTH_AXES), (uint8_t)(wrap & mirror & SP_BOTH_AXES)};
}
