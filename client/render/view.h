/* Where the map lies on the screen. */
#pragma once

#include "client/particles/limit.h"
#include "common/base/position.h"

/* In pixels; `right` and `bottom` lie just outside. */
typedef struct {
    int left, top, right, bottom;
} sp_area;

/* Starts zeroed. After changing the members above the line, call `sp_view_settle`. */
typedef struct {
    int width, height; /* of the viewport */
    sp_area margins;
    int map_width, map_height;
    sp_joins joins;
    float zoom;
    float centre_x, centre_y; /* the cell in the middle of the space between the margins */
    /* ---------- */
    sp_wrap wrap;
    int border_x, border_y; /* the cells that are shown beyond the map's sides, and its ends */
    float scale;            /* pixels to a cell */
    float fit;              /* the scale at a zoom of 1 */
    float inner_width, inner_height; /* the pixels between the margins */
    int left, top; /* the map's corner: a whole pixel, so that a pan only shifts the picture */
    int step;      /* cells to a particle, the smallest thing drawn: above 1 when far out */
    sp_area shown; /* the pixels that the map covers */
} sp_view;

void sp_view_settle(sp_view *view);
sp_area sp_area_overlap(sp_area a, sp_area b);

/* The cells of the map that are on the screen, also those under the margins. */
sp_box sp_view_cells(const sp_view *view);

/* Lists where a disc is to be drawn: at its place on the map, and where it reaches into the map or
 * a border from over a join. Returns how many places there are. */
enum { SP_VIEW_MAX_IMAGES = 9 };
int sp_view_images(const sp_view *view, sp_position centre, float radius,
                   sp_position images[SP_VIEW_MAX_IMAGES]);

/* In pixels. Cursors and other marks keep their size as the map is zoomed. */
static inline float sp_view_mark_size(const sp_view *view) {
    return sp_limit((float)(view->width + view->height) / 230, 5, 24);
}

static inline float sp_view_x(const sp_view *view, float cell_x) {
    return (float)view->left + cell_x * view->scale;
}

static inline float sp_view_y(const sp_view *view, float cell_y) {
    return (float)view->top + cell_y * view->scale;
}
