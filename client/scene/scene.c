#include "client/scene/scene.h"

#include "client/scene/still.h"
#include "common/base/limits.h"
#include "common/snapshot/reader.h"
#include "common/snapshot/walls.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

struct sp_scene {
    int width, height;
    uint8_t *floor, *still, *pixels;
    sp_snapshot_reader reader;
};

sp_scene *sp_scene_create(void) {
    return calloc(1, sizeof(sp_scene));
}
void sp_scene_destroy(sp_scene *scene) {
    if (!scene) return;
    sp_snapshot_reader_reset(&scene->reader);
    free(scene->floor);
    free(scene->still);
    free(scene->pixels);
    free(scene);
}
bool sp_scene_set_map(sp_scene *scene, int width, int height, const uint8_t *floor) {
    size_t cells = (size_t)width * height;
    sp_snapshot_reader_reset(&scene->reader);
    scene->reader = (sp_snapshot_reader){.map_width = width, .map_height = height};
    free(scene->floor);
    free(scene->still);
    scene->floor = memcpy(malloc(cells), floor, cells);
    scene->still = malloc(4 * cells);
    return sp_scene_show_frame(scene, 0, NULL);
}
bool sp_scene_read_map(sp_scene *scene, int width, int height, const uint8_t *walls, size_t size) {
    uint8_t *floor = malloc((size_t)width * height);
    bool read = floor && sp_walls_decode(walls, size, floor, (size_t)width * height) &&
                sp_scene_set_map(scene, width, height, floor);
    free(floor);
    return read;
}
bool sp_scene_show_frame(sp_scene *scene, uint32_t tick, const sp_picture *picture) {
    sp_draw_still(scene->still, scene->reader.map_width, scene->reader.map_height, scene->floor,
                  picture ? picture : &(sp_picture){0});
    return true;
}
bool sp_scene_read_frame(sp_scene *scene, uint32_t tick, int detail, bool keyframe,
                         const uint8_t *bytes, size_t size, uint32_t checksum) {
    return sp_snapshot_read(&scene->reader, &(sp_snapshot){detail, keyframe, bytes, size, checksum},
                            &(sp_error){0}) &&
           sp_scene_show_frame(scene, tick, &scene->reader.picture);
}
bool sp_scene_set_viewport(sp_scene *scene, int width, int height) {
    free(scene->pixels);
    scene->width = width;
    scene->height = height;
    scene->pixels = calloc((size_t)width * height, 4);
    return scene->pixels;
}
float sp_scene_scale(const sp_scene *scene) {
    return scene->floor ? fminf((float)scene->width / scene->reader.map_width,
                                (float)scene->height / scene->reader.map_height)
                        : 1;
}
float sp_scene_cell_x(const sp_scene *scene, float pixel_x) {
    return pixel_x / sp_scene_scale(scene);
}
float sp_scene_cell_y(const sp_scene *scene, float pixel_y) {
    return pixel_y / sp_scene_scale(scene);
}
float sp_scene_pixel_x(const sp_scene *scene, float cell_x) {
    return cell_x * sp_scene_scale(scene);
}
float sp_scene_pixel_y(const sp_scene *scene, float cell_y) {
    return cell_y * sp_scene_scale(scene);
}
uint8_t *sp_scene_draw(sp_scene *scene) {
    float step = 1 / sp_scene_scale(scene);
    for (int i = 0; i < scene->width * scene->height; i++) {
        int x = (int)(i % scene->width * step), y = (int)((int)(i / scene->width) * step);
        bool inside = x < scene->reader.map_width && y < scene->reader.map_height;
        memcpy(scene->pixels + 4 * i,
               inside ? scene->still + 4 * (y * scene->reader.map_width + x)
                      : (const uint8_t[]){0, 0, 0, 255},
               4);
    }
    return scene->pixels;
}
bool sp_scene_set_look(sp_scene *scene, uint32_t wall_colour, uint32_t floor_colour,
                       int texture_width, int texture_height, const uint8_t *texture, size_t size) {
    return true;
}
bool sp_scene_set_effects(sp_scene *scene, const uint8_t *set, size_t size) {
    return true;
}
void sp_scene_set_weather(sp_scene *scene, const char *name) {
}
void sp_scene_set_effects_level(sp_scene *scene, sp_scene_effects level) {
}
void sp_scene_set_tick_rate(sp_scene *scene, int tick_rate) {
}
void sp_scene_set_team(sp_scene *scene, int team, int cursor_x, int cursor_y, uint32_t army) {
}
void sp_scene_add_projectile(sp_scene *scene, uint32_t id, int team, int aura, int from_x,
                             int from_y, int to_x, int to_y, uint32_t ticks, uint32_t ticks_left) {
}
void sp_scene_add_ground(sp_scene *scene, uint32_t id, int x, int y, int radius, int aura,
                         uint32_t ticks_left, const char *effect, const char *aura_effect) {
}
void sp_scene_set_result(sp_scene *scene, uint32_t winners) {
}
void sp_scene_clear_match(sp_scene *scene) {
}
bool sp_scene_set_leaves(sp_scene *scene, const uint8_t *leaves, size_t size) {
    return true;
}
bool sp_scene_set_field(sp_scene *scene, int team, const uint8_t *ways, size_t size) {
    return true;
}
void sp_scene_hide_field(sp_scene *scene) {
}
void sp_scene_aim(sp_scene *scene, int team, float x, float y) {
}
void sp_scene_release(sp_scene *scene, int team) {
}
void sp_scene_set_margins(sp_scene *scene, int left, int top, int right, int bottom) {
}
void sp_scene_zoom(sp_scene *scene, float factor, float pixel_x, float pixel_y) {
}
void sp_scene_pan(sp_scene *scene, float pixels_x, float pixels_y) {
}
void sp_scene_advance(sp_scene *scene, float seconds) {
}
