#include "server/maps/generate.h"

#include "common/text/text.h"
#include "server/engine/world/layout.h"
#include "server/maps/generator_canvas.h"

#include <stdlib.h>

const char *const SP_TERRAIN_NAMES[] = {"caves", "maze", "rooms", "pillars", "islands", NULL};
const char *const SP_SYMMETRY_NAMES[] = {"none", "mirror", "turn", "both", NULL};

static bool draw(sp_map *map, const sp_generator_config *config, sp_error *error) {
    static bool (*const DRAW[])(sp_generator_canvas *) = {
        sp_draw_caves, sp_draw_maze, sp_draw_rooms, sp_draw_pillars, sp_draw_islands};
    sp_generator_canvas canvas = {
        .map = map,
        .symmetry = config->symmetry,
        .random_state = (uint64_t)config->seed * SP_TERRAIN_KINDS + (uint64_t)config->kind,
        .unit = (int)sp_square_root((uint64_t)sp_min(map->width, map->height))};
    map->floor = calloc((size_t)map->width, (size_t)map->height);
    if (!map->floor || !DRAW[config->kind](&canvas)) return sp_fail(error, "out of memory.");
    if (!sp_map_trim(map, false, &(sp_trimmings){0}, error)) return false;
    int needed = 4 * SP_MIN_FLOOR_PER_TEAM;
    return map->floor_cells >= needed ||
           sp_fail(error,
                   "this seed leaves %s floor cells, and 4 teams need at least %s.\n"
                   "Give a larger --size or another --seed.",
                   sp_grouped(map->floor_cells).text, sp_grouped(needed).text);
}

bool sp_map_generate(sp_map *map, const sp_generator_config *config, sp_error *error) {
    *map = (sp_map){.width = config->width, .height = config->height};
    if (sp_min(map->width, map->height) < SP_MIN_GENERATED_SIDE ||
        sp_max(map->width, map->height) > SP_MAX_MAP_SIDE)
        return sp_fail(error, "each side of a generated map is from %d to the limit of %d cells.",
                       SP_MIN_GENERATED_SIDE, SP_MAX_MAP_SIDE);
    if (draw(map, config, error)) return true;
    sp_map_destroy(map);
    return false;
}
