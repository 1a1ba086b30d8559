/* Wraparound: a map whose opposite edges are joined.
 *
 * A map keeps its outer ring of wall, and a join connects the cells just inside it. So on a map 100
 * cells wide, x = 98 and x = 1 are neighbours, and the picture repeats every 98 cells. A mirrored
 * join also reverses the other axis: what leaves the right edge at y returns at height - 1 - y.
 *
 * Think of the plane as tiled with copies of the map, of which some are mirrored. */
#pragma once

#include "common/base/box.h"

/* A set of axes. These are the values of the rules `wrap` and `wrap-mirror`. */
enum { SP_AXIS_X = 1, SP_AXIS_Y = 2, SP_BOTH_AXES = 3 };

/* SP_AXIS_X stands for the join of the left and right edges. Zeroed, no edge is joined. */
typedef struct {
    uint8_t joined, mirrored;
} sp_joins;

typedef struct {
    sp_joins joins;
    sp_box tile; /* the part of the map that repeats */
} sp_wrap;

static inline bool sp_joins_equal(sp_joins a, sp_joins b) {
    return a.joined == b.joined && a.mirrored == b.mirrored;
}

/* A map too small to have anything inside its ring has no joins. */
static inline sp_wrap sp_wrap_of(sp_joins joins, int width, int height) {
    return (sp_wrap){width > 2 && height > 2 ? joins : (sp_joins){0, 0},
                     {1, 1, width - 1, height - 1}};
}

/* The same wrap for points that are measured in `parts` of a cell. */
static inline sp_wrap sp_wrap_scaled(sp_wrap wrap, int parts) {
    sp_box tile = wrap.tile;
    return (sp_wrap){
        wrap.joins, {tile.left * parts, tile.top * parts, tile.right * parts, tile.bottom * parts}};
}

/* Which copy holds `at`, along an axis on which the map runs from `low` up to `high`. The copies
 * beside the map are by far the most common, and need no division. */
static inline int sp_wrap_copy_along(int at, int low, int high) {
    int size = high - low;
    if (at < low) return at >= low - size ? -1 : (int)(((int64_t)at - high + 1) / size);
    if (at >= high) return at < high + size ? 1 : (int)(((int64_t)at - low) / size);
    return 0;
}

/* Which copy of the map holds a point. The map itself is (0, 0), and the one to its left (-1, 0).
 */
static inline sp_point sp_wrap_copy_at(sp_wrap wrap, sp_point point) {
    sp_box tile = wrap.tile;
    sp_point copy = {0, 0};
    if (wrap.joins.joined & SP_AXIS_X) copy.x = sp_wrap_copy_along(point.x, tile.left, tile.right);
    if (wrap.joins.joined & SP_AXIS_Y) copy.y = sp_wrap_copy_along(point.y, tile.top, tile.bottom);
    return copy;
}

/* The axes that run backward in a copy. */
static inline int sp_wrap_flips(sp_wrap wrap, sp_point copy) {
    return (wrap.joins.mirrored & SP_AXIS_X && copy.x % 2 ? SP_AXIS_Y : 0) |
           (wrap.joins.mirrored & SP_AXIS_Y && copy.y % 2 ? SP_AXIS_X : 0);
}

/* Where a point of the map lies in a copy. */
static inline sp_point sp_wrap_image(sp_wrap wrap, sp_point point, sp_point copy) {
    sp_box tile = wrap.tile;
    int flips = sp_wrap_flips(wrap, copy);
    if (flips & SP_AXIS_X) point.x = tile.left + tile.right - 1 - point.x;
    if (flips & SP_AXIS_Y) point.y = tile.top + tile.bottom - 1 - point.y;
    return (sp_point){point.x + copy.x * (tile.right - tile.left),
                      point.y + copy.y * (tile.bottom - tile.top)};
}

/* The point of the map that a point of the plane stands for: so the neighbour of a cell, over a
 * join or not, is the fold of the point beside it. An axis with no join is not brought into range.
 * Coordinates must be within 2^30 of 0. */
static inline sp_point sp_wrap_fold(sp_wrap wrap, sp_point point) {
    sp_point copy = sp_wrap_copy_at(wrap, point);
    sp_point shifted = {point.x - copy.x * (wrap.tile.right - wrap.tile.left),
                        point.y - copy.y * (wrap.tile.bottom - wrap.tile.top)};
    sp_point image = sp_wrap_image(wrap, shifted, copy);
    return (sp_point){image.x - (point.x - shifted.x), image.y - (point.y - shifted.y)};
}

/* The map and the copies that touch it, as a box of their numbers. */
static inline sp_box sp_wrap_near_copies(sp_wrap wrap) {
    int across = wrap.joins.joined & SP_AXIS_X ? 1 : 0;
    int down = wrap.joins.joined & SP_AXIS_Y ? 1 : 0;
    return (sp_box){-across, -down, across + 1, down + 1};
}

/* The copy in which `to` is nearest to `from`. Both are on the map, which wins a tie. */
static inline sp_point sp_wrap_nearest_copy(sp_wrap wrap, sp_point from, sp_point to) {
    sp_box copies = sp_wrap_near_copies(wrap);
    /* With no mirror each axis decides alone, unless it has a tie. */
    int64_t width = wrap.tile.right - wrap.tile.left;
    int64_t height = wrap.tile.bottom - wrap.tile.top;
    int64_t across = wrap.joins.joined & SP_AXIS_X ? 2 * ((int64_t)from.x - to.x) : 0;
    int64_t down = wrap.joins.joined & SP_AXIS_Y ? 2 * ((int64_t)from.y - to.y) : 0;
    bool tie = across == width || across == -width || down == height || down == -height;
    if (!wrap.joins.mirrored && !tie)
        return (sp_point){(across > width) - (across < -width), (down > height) - (down < -height)};

    sp_point nearest = {0, 0};
    int64_t least = INT64_MAX;
    for (int y = copies.top; y < copies.bottom; y++) {
        for (int x = copies.left; x < copies.right; x++) {
            sp_point image = sp_wrap_image(wrap, to, (sp_point){x, y});
            int64_t dx = image.x - from.x;
            int64_t dy = image.y - from.y;
            int64_t rank = 2 * (dx * dx + dy * dy) + (x || y);
            if (rank >= least) continue;
            least = rank;
            nearest = (sp_point){x, y};
        }
    }
    return nearest;
}

/* The shortest straight way from one point of the map to another. */
static inline sp_point sp_wrap_offset(sp_wrap wrap, sp_point from, sp_point to) {
    if (wrap.joins.joined) to = sp_wrap_image(wrap, to, sp_wrap_nearest_copy(wrap, from, to));
    return (sp_point){to.x - from.x, to.y - from.y};
}
