/* Points and rectangles on a grid. x grows to the right and y downward. */
#pragma once

#include "common/base/numbers.h"

#include <stdbool.h>

typedef struct {
    int x, y;
} sp_point;

/* From (left, top) up to but not including (right, bottom). */
typedef struct {
    int left, top, right, bottom;
} sp_box;

static inline bool sp_box_holds(sp_box box, int x, int y) {
    return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

static inline sp_point sp_box_nearest(sp_box box, sp_point point) {
    return (sp_point){sp_clamp(point.x, box.left, box.right - 1),
                      sp_clamp(point.y, box.top, box.bottom - 1)};
}

static inline bool sp_box_equals(sp_box a, sp_box b) {
    return a.left == b.left && a.top == b.top && a.right == b.right && a.bottom == b.bottom;
}

static inline int sp_box_size(sp_box box) {
    return (box.right - box.left) * (box.bottom - box.top);
}

static inline bool sp_box_is_empty(sp_box box) {
    return box.left >= box.right || box.top >= box.bottom;
}

static inline bool sp_box_contains(sp_box outer, sp_box inner) {
    return inner.left >= outer.left && inner.top >= outer.top && inner.right <= outer.right &&
           inner.bottom <= outer.bottom;
}

/* If they share nothing, its size is 0. */
static inline sp_box sp_box_overlap(sp_box a, sp_box b) {
    int left = sp_max(a.left, b.left);
    int top = sp_max(a.top, b.top);
    return (sp_box){left, top, sp_max(left, sp_min(a.right, b.right)),
                    sp_max(top, sp_min(a.bottom, b.bottom))};
}

/* The squares of this side that a box touches. No coordinate may be negative. */
static inline sp_box sp_box_coarsen(sp_box box, int side) {
    return (sp_box){box.left / side, box.top / side, sp_divide_up(box.right, side),
                    sp_divide_up(box.bottom, side)};
}
