#include "client/render/scene_internal.h"
#include "common/base/numbers.h"
#include "common/snapshot/walls.h"

#include <stdlib.h>
#include <string.h>

sp_scene *sp_scene_create(void) {
    sp_scene *scene = calloc(1, sizeof *scene);
    if (!scene) return NULL;
    scene->effects = sp_game_effects_create();
    if (!scene->effects) {
        free(scene);
        return NULL;
    }
    scene->tick_rate = 60;
    scene->camera = (sp_camera){.density = 1, .closeness = 1};
    sp_view_settle(&scene->view);
    return scene;
}

void sp_scene_destroy(sp_scene *scene) {
    if (!scene) return;
    sp_game_effects_destroy(scene->effects);
    sp_snapshot_reader_reset(&scene->reader);
    sp_overlay_set_leaves(&scene->overlay, NULL, 0);
    sp_armies_set_map(&scene->armies, NULL, 0, 0);
    sp_backdrop_destroy(&scene->backdrop);
    sp_minimap_reset(&scene->minimap);
    for (int i = 0; i < SP_MAX_WAITING; i++)
        sp_pictures_destroy(&scene->waiting[i].pictures);
    free(scene->pixels);
    free(scene);
}

bool sp_scene_read_map(sp_scene *scene, int width, int height, const uint8_t *walls, size_t size) {
    if (width < 1 || width > SP_MAX_MAP_SIDE || height < 1 || height > SP_MAX_MAP_SIDE)
        return false;
    uint8_t *floor = malloc((size_t)width * height);
    if (!floor || !sp_walls_decode(walls, size, floor, (size_t)width * height)) {
        free(floor);
        return false;
    }
    sp_scene_clear_match(scene);
    for (int i = 0; i < SP_MAX_WAITING; i++)
        sp_pictures_destroy(&scene->waiting[i].pictures);
    sp_backdrop_set_floor(&scene->backdrop, floor);
    sp_armies_set_map(&scene->armies, floor, width, height);
    sp_overlay_set_leaves(&scene->overlay, NULL, 0);
    sp_snapshot_reader_reset(&scene->reader);
    scene->view.map_width = scene->reader.map_width = width;
    scene->view.map_height = scene->reader.map_height = height;
    sp_minimap_reset(&scene->minimap);
    scene->camera_mode = SP_CAMERA_AUTOMATIC;
    scene->camera.closeness = scene->view.zoom = 1;
    sp_view_settle(&scene->view);
    scene->map_palette = (sp_palette){0};
    sp_scene_choose_colours(scene);
    scene->weather[0] = '\0';
    scene->lasting_grounds.count = 0;
    scene->map_changed = true;
    return true;
}

bool sp_scene_set_look(sp_scene *scene, uint32_t wall_colour, uint32_t floor_colour,
                       int texture_width, int texture_height, const uint8_t *texture, size_t size) {
    bool textured = texture_width > 0 && texture_width <= SP_SCENE_MAX_TEXTURE_SIDE &&
                    texture_height > 0 && texture_height <= SP_SCENE_MAX_TEXTURE_SIDE &&
                    size == (size_t)3 * texture_width * texture_height;
    sp_backdrop_set_look(&scene->backdrop, wall_colour, floor_colour, textured ? texture_width : 0,
                         textured ? texture_height : 0, texture);
    return textured || !size;
}

bool sp_scene_read_auras(sp_scene *scene, const uint8_t *auras, size_t size) {
    size_t cells = (size_t)scene->view.map_width * scene->view.map_height;
    return cells && sp_backdrop_read_auras(&scene->backdrop, cells, auras, size);
}

bool sp_scene_read_currents(sp_scene *scene, const uint8_t *currents, size_t size) {
    size_t cells = (size_t)scene->view.map_width * scene->view.map_height;
    return cells && sp_backdrop_read_currents(&scene->backdrop, cells, currents, size);
}

void sp_scene_set_joins(sp_scene *scene, int wrap, int mirror) {
    sp_joins joins = sp_joins_of_rules(wrap, mirror);
    if (sp_joins_equal(joins, scene->view.joins)) return;
    scene->view.joins = joins;
    sp_view_settle(&scene->view);
    scene->map_changed = true;
}

void sp_scene_set_team_colour(sp_scene *scene, int team, uint32_t colour) {
    if (!sp_is_team(team)) return;
    scene->map_palette.teams[team] = colour;
    sp_scene_choose_colours(scene);
}

void sp_scene_set_colour_blind(sp_scene *scene, bool on) {
    if (on == scene->colour_blind) return;
    scene->colour_blind = on;
    sp_scene_choose_colours(scene);
}

const sp_palette *sp_scene_palette(const sp_scene *scene) {
    return &scene->palette;
}

uint32_t sp_scene_team_rgb(const sp_scene *scene, int team) {
    return sp_palette_rgb(&scene->palette, team);
}

bool sp_scene_set_effects(sp_scene *scene, const uint8_t *set, size_t size) {
    return sp_game_effects_load(scene->effects, set, size);
}

void sp_scene_set_weather(sp_scene *scene, const char *name) {
    strncpy(scene->weather, name ? name : "", sizeof scene->weather - 1);
    scene->map_changed = true;
}

void sp_scene_set_effects_level(sp_scene *scene, sp_game_effects_level level) {
    sp_game_effects_set_level(scene->effects, level);
}

void sp_scene_set_tick_rate(sp_scene *scene, int tick_rate) {
    scene->tick_rate = sp_clamp(tick_rate, 1, 10000);
}

bool sp_scene_set_leaves(sp_scene *scene, const uint8_t *leaves, size_t size) {
    return sp_overlay_set_leaves(&scene->overlay, leaves, size);
}

bool sp_scene_set_field(sp_scene *scene, int team, const uint8_t *ways, size_t size) {
    return sp_overlay_set_headings(&scene->overlay, team, ways, size);
}

void sp_scene_hide_field(sp_scene *scene) {
    sp_overlay_set_headings(&scene->overlay, 0, NULL, 0);
}

void sp_scene_aim(sp_scene *scene, int team, float x, float y) {
    if (!sp_is_team(team)) return;
    sp_shown_cursor *cursor = &scene->entities.cursors[team];
    sp_team_set_add(&scene->entities.own, team);
    const sp_view *view = &scene->view;
    cursor->aim.x = sp_limit(x, (float)-view->border_x, (float)(view->map_width + view->border_x));
    cursor->aim.y = sp_limit(y, (float)-view->border_y, (float)(view->map_height + view->border_y));
    if (sp_team_set_next(scene->entities.own, 0) != team) return;
    sp_position self = sp_position_fold(view->wrap, cursor->aim);
    sp_game_effects_set_self(scene->effects, self.x, self.y);
}

void sp_scene_release(sp_scene *scene, int team) {
    if (sp_is_team(team)) sp_team_set_remove(&scene->entities.own, team);
}

void sp_scene_set_alliance(sp_scene *scene, int team, int alliance) {
    if (sp_is_team(team)) scene->alliances[team] = alliance;
}
