#include "server/engine/world/layout.h"

#include "common/base/grouped.h"
#include "server/engine/world/starts.h"

#include <stdlib.h>

static bool check_floor(const sp_map *map, int teams, sp_error *error) {
    int needed = teams * SP_MIN_FLOOR_PER_TEAM;
    return map->floor_cells >= needed ||
           sp_fail(error,
                   "only %s floor cells are connected; %d teams need at least %s.\n"
                   "Dark pixels are walls, and light ones are floor.",
                   sp_grouped(map->floor_cells).text, teams, sp_grouped(needed).text);
}

static bool check_joins(const sp_layout *layout, sp_error *error) {
    const sp_map *map = layout->map;
    bool fit = sp_map_can_join(map, map->joins);
    if (fit && map == &layout->rejoined && !sp_map_is_connected(map, map->joins, &fit, error))
        return false;
    return fit || sp_fail(error, "the map cannot be played with this wrap and wrap-mirror.");
}

bool sp_wants_partial_fields(const sp_map *map, int teams) {
    enum { MAX_WHOLE_TEAMS = 8, MAX_WHOLE_CELLS = 5000000 };
    return teams > MAX_WHOLE_TEAMS && (int64_t)teams * map->width * map->height > MAX_WHOLE_CELLS;
}

static bool build(sp_layout *layout, int max_leaves, sp_wanted *wanted, void *context,
                  sp_error *error) {
    uint32_t leaves_each = (uint32_t)(max_leaves / layout->teams);
    if (!check_floor(layout->map, layout->teams, error) || !check_joins(layout, error))
        return false;
    if (wanted && !wanted(context, error)) return false;
    if (!sp_quadtree_build(&layout->tree, layout->map, leaves_each, error)) return false;
    if (wanted && !wanted(context, error)) return false;
    if (!sp_terrain_build(&layout->terrain, &layout->tree)) return sp_fail(error, "out of memory.");
    if (wanted && !wanted(context, error)) return false;
    if (sp_wants_partial_fields(layout->map, layout->teams))
        sp_terrain_make_fields_partial(&layout->terrain, &layout->tree);
    if (wanted && !wanted(context, error)) return false;
    return sp_starts_choose(&layout->tree, layout->teams, layout->starts, error);
}

sp_layout *sp_layout_create(const sp_map *map, int teams, int max_leaves, sp_error *error) {
    return sp_layout_create_while(map, map->joins, teams, max_leaves, NULL, NULL, error);
}

sp_layout *sp_layout_create_while(const sp_map *map, sp_joins joins, int teams, int max_leaves,
                                  sp_wanted *wanted, void *context, sp_error *error) {
    sp_layout *layout = calloc(1, sizeof *layout);
    if (!layout) return sp_out_of_memory(error);
    layout->rejoined = *map;
    layout->rejoined.joins = joins;
    layout->map = sp_joins_equal(joins, map->joins) ? map : &layout->rejoined;
    layout->teams = teams;
    atomic_init(&layout->references, 1);
    sp_map_count_user(map, 1);
    if (build(layout, max_leaves, wanted, context, error)) return layout;
    sp_layout_release(layout);
    return NULL;
}

sp_layout *sp_layout_retain(sp_layout *layout) {
    if (layout) atomic_fetch_add(&layout->references, 1);
    return layout;
}

void sp_layout_release(sp_layout *layout) {
    if (!layout || atomic_fetch_sub(&layout->references, 1) > 1) return;
    sp_terrain_destroy(&layout->terrain);
    sp_quadtree_destroy(&layout->tree);
    sp_map_count_user(&layout->rejoined, -1);
    free(layout);
}

int sp_army_size(const sp_map *map, int teams, int particles, sp_error *error) {
    if (!check_floor(map, teams, error)) return 0;
    int max = map->floor_cells - map->floor_cells / 10; /* on a fuller floor nothing can move */
    if (particles == 0) particles = map->floor_cells / 5;
    if (particles >= teams && particles <= max) return particles / teams;
    sp_error_set(error,
                 "%s particles do not suit %d teams on %s floor cells.\n"
                 "Ask for %d to %s particles.",
                 sp_grouped(particles).text, teams, sp_grouped(map->floor_cells).text, teams,
                 sp_grouped(max).text);
    return 0;
}
