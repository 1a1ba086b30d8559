#include "server/film/effect_preview.h"

#include "server/effects/catalog.h"

#include <math.h>
#include <stdlib.h>

enum { BUDGET = 200000, LONGEST_SECONDS = 30, ENDLESS_SECONDS = 6, DEFAULT_RADIUS = 22 };

/* Weather is placed by coordinates, and a ground effect by a label. */
static bool is_weather(const sp_effect *effect) {
    for (int i = 0; i < effect->layer_count; i++)
        if (effect->layers[i].fit && !effect->layers[i].zone.origin.label) return true;
    return false;
}

static void restart(sp_preview *preview) {
    const sp_effect *effect = preview->set.effects;
    sp_xyz centre = preview->centre;
    sp_fx_reset(preview->fx, &preview->set, &preview->walls, centre);
    sp_fx_seed(preview->fx, (uint64_t)preview->seed);
    sp_fx_move(preview->fx, SP_FX_SELF, centre);
    float radius = (float)(preview->radius ? preview->radius : DEFAULT_RADIUS);
    sp_fx_settings settings = {.reach_x = radius, .reach_y = radius};
    if (!preview->radius && is_weather(effect))
        settings = (sp_fx_settings){.reach_x = centre.x, .reach_y = centre.y};
    const sp_fx_label flight[] = {
        {.name = "target", .at = centre}, {.name = "source", .at = {0, centre.y, 0}}, {0}};
    preview->id = preview->speed ? sp_fx_projectile(preview->fx, (float)preview->speed / 1000,
                                                    effect->name, flight, &settings)
                                 : sp_fx_start(preview->fx, effect->name, NULL, &settings);
}

static void measure(sp_preview *preview) {
    enum { RATE = 30 };
    restart(preview);
    int frames = 0;
    for (; frames < LONGEST_SECONDS * RATE && sp_fx_running(preview->fx, preview->id); frames++) {
        preview->peak = sp_max(preview->peak, sp_fx_count(preview->fx));
        sp_fx_advance(preview->fx, 1.0 / RATE);
    }
    preview->ends = !sp_fx_running(preview->fx, preview->id);
    preview->length = preview->ends ? (double)frames / RATE : ENDLESS_SECONDS;
}

static bool load_map(sp_preview *preview, sp_error *error) {
    const sp_named_map *named = sp_catalog_load(&preview->catalog, preview->map_name, error);
    if (!named) return false;
    const sp_map *map = &named->map;
    preview->centre = (sp_xyz){(float)map->width / 2, (float)map->height / 2, 0};
    return sp_fx_walls_trace(&preview->walls, map->floor, map->width, map->height) ||
           sp_fail(error, "out of memory.");
}

bool sp_preview_open(sp_preview *preview, float width, float height, const char *output,
                     sp_error *error) {
    uint8_t *bytes = sp_effects_compile_one(preview->path, &preview->compiled_size, error);
    if (!bytes) return false;
    bool read = sp_effect_set_read(&preview->set, bytes, preview->compiled_size);
    free(bytes);
    preview->fx = sp_fx_create(BUDGET);
    if (!read || !preview->fx) return sp_fail(error, "out of memory.");
    preview->centre = (sp_xyz){width / 2, height / 2, 0};
    if (preview->map_name && !load_map(preview, error)) return false;
    measure(preview);
    sp_effects_list_inputs(preview->path, &preview->catalog.inputs);
    return sp_inputs_check_output(&preview->catalog.inputs, output, error);
}

void sp_preview_close(sp_preview *preview) {
    sp_fx_destroy(preview->fx);
    sp_fx_soft_layer_destroy(&preview->soft_layer);
    sp_fx_walls_destroy(&preview->walls);
    sp_effect_set_destroy(&preview->set);
    sp_catalog_destroy(&preview->catalog);
}

double sp_preview_time(const sp_preview *preview, double preset) {
    return preview->at < 0 ? preset : (double)preview->at / SP_SECOND;
}

double sp_preview_duration(const sp_preview *preview, double at, sp_time length) {
    if (length) return (double)length / SP_SECOND;
    return preview->ends ? fmax(preview->length - at, 0) : preview->length;
}

void sp_preview_seek(sp_preview *preview, double seconds) {
    restart(preview);
    sp_fx_advance(preview->fx, seconds);
}

void sp_preview_draw(sp_preview *preview, sp_canvas canvas) {
    canvas.left = (float)canvas.width / 2 - preview->centre.x * canvas.zoom;
    canvas.top = (float)canvas.height / 2 - preview->centre.y * canvas.zoom;
    sp_fx_draw(preview->fx, &canvas, &preview->soft_layer, NULL);
}
