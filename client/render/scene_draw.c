#include "client/render/scene_internal.h"
#include "common/base/numbers.h"

#include <stdlib.h>
#include <string.h>

bool sp_scene_set_viewport(sp_scene *scene, int width, int height) {
    if (width < 1 || width > SP_SCENE_MAX_SIDE || height < 1 || height > SP_SCENE_MAX_SIDE)
        return false;
    if (width == scene->view.width && height == scene->view.height) return true;
    sp_pixel *pixels = calloc((size_t)width * height + SP_CHUNK, sizeof *pixels);
    if (!pixels || !sp_backdrop_resize(&scene->backdrop, width, height)) {
        free(pixels);
        return false;
    }
    free(scene->pixels);
    scene->pixels = pixels;
    scene->view.width = width;
    scene->view.height = height;
    sp_view_settle(&scene->view);
    return true;
}

static int margin(int pixels) {
    return sp_clamp(pixels, 0, SP_SCENE_MAX_SIDE);
}

void sp_scene_set_margins(sp_scene *scene, int left, int top, int right, int bottom) {
    scene->view.margins = (sp_area){margin(left), margin(top), margin(right), margin(bottom)};
    sp_view_settle(&scene->view);
}

void sp_scene_zoom(sp_scene *scene, float factor, float pixel_x, float pixel_y) {
    sp_view *view = &scene->view;
    float cell_x = sp_scene_cell_x(scene, pixel_x);
    float cell_y = sp_scene_cell_y(scene, pixel_y);
    view->zoom *= factor;
    sp_view_settle(view);
    sp_scene_pan(scene, pixel_x - sp_view_x(view, cell_x), pixel_y - sp_view_y(view, cell_y));
}

void sp_scene_pan(sp_scene *scene, float pixels_x, float pixels_y) {
    scene->view.centre_x -= pixels_x / scene->view.scale;
    scene->view.centre_y -= pixels_y / scene->view.scale;
    sp_view_settle(&scene->view);
}

float sp_scene_scale(const sp_scene *scene) {
    return scene->view.scale;
}

float sp_scene_cell_x(const sp_scene *scene, float pixel_x) {
    return (pixel_x - (float)scene->view.left) / scene->view.scale;
}

float sp_scene_cell_y(const sp_scene *scene, float pixel_y) {
    return (pixel_y - (float)scene->view.top) / scene->view.scale;
}

float sp_scene_pixel_x(const sp_scene *scene, float cell_x) {
    return sp_view_x(&scene->view, cell_x);
}

float sp_scene_pixel_y(const sp_scene *scene, float cell_y) {
    return sp_view_y(&scene->view, cell_y);
}

/* Each row gets all its layers while it is in the cache. */
static void draw_armies(sp_scene *scene) {
    const sp_view *view = &scene->view;
    sp_area shown = view->shown;
    sp_grid grids[2];
    bool any = shown.left < shown.right &&
               sp_armies_prepare(&scene->armies, view, sp_scene_progress(scene), grids);
    for (int i = 0; any && i < SP_COUNT(grids); i++)
        sp_scaler_begin(&scene->scalers[i], &grids[i], view, shown.left, shown.right);
    for (int y = 0; y < view->height; y++) {
        sp_pixel *row = scene->pixels + y * view->width;
        memcpy(row, scene->backdrop.pixels + y * view->width, (size_t)view->width * sizeof *row);
        for (int i = 0; any && y >= shown.top && y < shown.bottom && i < SP_COUNT(grids); i++)
            sp_scaler_over(&scene->scalers[i], y, row + shown.left);
    }
}

uint8_t *sp_scene_draw(sp_scene *scene) {
    if (!scene->pixels) return NULL;
    const sp_view *view = &scene->view;
    uint8_t *bytes = (uint8_t *)scene->pixels;

    sp_scene_flush(scene);
    sp_backdrop_update(&scene->backdrop, view, scene->scalers);
    draw_armies(scene);

    sp_game_effects_draw(scene->effects,
                         &(sp_canvas){bytes, view->width, view->height, view->width,
                                      (float)view->left, (float)view->top, view->scale});
    sp_overlay_draw(&scene->overlay, view, scene->pixels);
    sp_painter painter = sp_painter_on(bytes, view->width, view->height, NULL);
    if (!scene->over)
        sp_entities_draw_cursors(&scene->entities, &painter, view, sp_scene_progress(scene));
    return bytes;
}
