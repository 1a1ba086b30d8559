#include "client/render/joins.h"
#include "client/render/scene_internal.h"
#include "client/render/targets.h"
#include "common/base/numbers.h"

#include <string.h>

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
    sp_overlay_draw(&scene->overlay, view, &scene->palette, scene->pixels);
    sp_painter painter = sp_painter_on(bytes, view->width, view->height, NULL);
    const sp_pictures *pictures = &scene->armies.pictures;
    if (!scene->over) sp_targets_draw(&painter, view, &scene->entities.frame, pictures);
    sp_joins_draw(&painter, &(sp_joins_source){view, &scene->backdrop, &scene->armies});
    if (!scene->over && scene->crowd.on)
        sp_crowd_draw_shields(&scene->crowd, &painter, view, &scene->entities.frame);
    if (!scene->over)
        sp_entities_draw_cursors(&scene->entities, &painter, view, sp_scene_progress(scene));
    sp_minimap_draw(&scene->minimap, &painter,
                    &(sp_minimap_source){view, scene->backdrop.floor, sp_pictures_whole(pictures),
                                         scene->over ? NULL : &scene->entities, &scene->palette});
    return bytes;
}
