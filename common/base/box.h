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
