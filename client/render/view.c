#include "client/render/view.h"

#include "common/base/numbers.h"

#include <math.h>

#define LARGEST_CELL 32.0F /* pixels, unless the map is so small that it fits with larger */
#define SMALLEST_GRAIN 0.7F

sp_area sp_area_overlap(sp_area a, sp_area b) {
    int left = sp_max(a.left, b.left);
    int top = sp_max(a.top, b.top);
    return (sp_area){left, top, sp_max(left, sp_min(a.right, b.right)),
                     sp_max(top, sp_min(a.bottom, b.bottom))};
}

static float keep_inside(float centre, int cells, int border, float visible) {
    float half = fminf(visible, (float)(cells + 2 * border)) / 2 - (float)border;
    return sp_limit(centre, half, (float)cells - half);
}

void sp_view_settle(sp_view *view) {
    float width = (float)sp_max(view->width - view->margins.left - view->margins.right, 1);
    float height = (float)sp_max(view->height - view->margins.top - view->margins.bottom, 1);
    view->wrap = sp_wrap_of(view->joins, view->map_width, view->map_height);
    view->border_x = sp_wrap_border(view->wrap, SP_AXIS_X);
    view->border_y = sp_wrap_border(view->wrap, SP_AXIS_Y);
    float fit = fminf(width / (float)sp_max(view->map_width + 2 * view->border_x, 1),
                      height / (float)sp_max(view->map_height + 2 * view->border_y, 1));
    view->fit = fit;
    view->inner_width = width;
    view->inner_height = height;
    view->zoom = sp_limit(view->zoom, 1, fmaxf(LARGEST_CELL / fit, 1));
    float scale = view->scale = fit * view->zoom;
    view->centre_x = keep_inside(view->centre_x, view->map_width, view->border_x, width / scale);
    view->centre_y = keep_inside(view->centre_y, view->map_height, view->border_y, height / scale);
    view->left = view->margins.left + (int)floorf(width / 2 - view->centre_x * scale + 0.5F);
    view->top = view->margins.top + (int)floorf(height / 2 - view->centre_y * scale + 0.5F);
    for (view->step = 1; scale * (float)view->step < SMALLEST_GRAIN;)
        view->step *= 2;
    sp_area map = {view->left, view->top, view->left + (int)((float)view->map_width * scale + 0.5F),
                   view->top + (int)((float)view->map_height * scale + 0.5F)};
    view->shown = sp_area_overlap(map, (sp_area){0, 0, view->width, view->height});
}

static int cell_at(const sp_view *view, int pixels, int cells) {
    return (int)sp_limit((float)pixels / view->scale, 0, (float)(cells - 1));
}

sp_box sp_view_cells(const sp_view *view) {
    return (sp_box){cell_at(view, -view->left, view->map_width),
                    cell_at(view, -view->top, view->map_height),
                    cell_at(view, view->width - view->left, view->map_width) + 1,
                    cell_at(view, view->height - view->top, view->map_height) + 1};
}

static bool reaches(float place, float radius, int cells, int border) {
    return fabsf(place - (float)cells / 2) < (float)cells / 2 + (float)border + radius;
}

int sp_view_images(const sp_view *view, sp_position centre, float radius,
                   sp_position images[SP_VIEW_MAX_IMAGES]) {
    sp_box copies = sp_wrap_near_copies(view->wrap);
    centre = sp_position_fold(view->wrap, centre);
    int count = 0;
    for (int y = copies.top; y < copies.bottom; y++) {
        for (int x = copies.left; x < copies.right; x++) {
            sp_position image = sp_position_image(view->wrap, centre, (sp_point){x, y});
            if ((!x || reaches(image.x, radius, view->map_width, view->border_x)) &&
                (!y || reaches(image.y, radius, view->map_height, view->border_y)))
                images[count++] = image;
        }
    }
    return count;
}
