#include "server/engine/bots/map_queries.h"

#include <stdlib.h>

enum { MAX_SAMPLES = 32, MAX_STEPS = 1024, WIDEST_GAP = 48, TRAP_DEPTH = 3, FRACTION = 1 << 16 };

bool sp_is_harmful(const sp_world *world, sp_point place) {
    const sp_map *map = world->setup.layout->map;
    const sp_ground *ground = &world->ground;
    if (!ground->auras || !sp_is_floor(map, place)) return false;
    sp_point cell = sp_fold(map, place);
    return sp_aura_harms(ground->auras[cell.y * ground->stride + cell.x]);
}

bool sp_is_on_current(const sp_map *map, sp_point place) {
    if (!map->currents) return false;
    sp_point cell = sp_fold(map, place);
    return sp_map_current(map, cell.x, cell.y) != SP_NO_CURRENT;
}

static bool is_upstream(const sp_map *map, sp_point place, sp_point way) {
    if (!sp_is_on_current(map, place)) return false;
    sp_point cell = sp_fold(map, place);
    sp_heading current = sp_direction_heading(sp_map_current(map, cell.x, cell.y));
    return abs(sp_turn_between(sp_heading_at(map, place, current), sp_heading_of(way.x, way.y))) >
           64;
}

/* Of a length in parts of FRACTION, rounded down also below zero. */
static int whole_cells(int length) {
    return (length - (length < 0) * (FRACTION - 1)) / FRACTION;
}

/* The last place that is sampled on the way from the floor while that is clear. */
static sp_point march(const sp_map *map, sp_point from, sp_point to) {
    sp_point way = {to.x - from.x, to.y - from.y};
    int steps = sp_clamp(sp_max(abs(way.x), abs(way.y)), 1, MAX_SAMPLES);
    sp_point step = {way.x * FRACTION / steps, way.y * FRACTION / steps};
    sp_point last = from;
    for (int i = 1; i <= steps; i++) {
        sp_point next = {from.x + whole_cells(FRACTION / 2 + i * step.x),
                         from.y + whole_cells(FRACTION / 2 + i * step.y)};
        if (!sp_is_floor(map, next) || is_upstream(map, next, way)) break;
        last = next;
    }
    return last;
}

bool sp_path_is_clear(const sp_map *map, sp_point from, sp_point to) {
    sp_point end = march(map, from, to);
    return end.x == to.x && end.y == to.y;
}

sp_point sp_walk_toward(const sp_map *map, sp_point from, sp_heading heading, int length) {
    sp_point way = sp_heading_vector(heading, length);
    return march(map, from, (sp_point){from.x + way.x, from.y + way.y});
}

static sp_heading flow_at_cell(const sp_world *world, int team, sp_point cell) {
    const sp_terrain *terrain = &world->setup.layout->terrain;
    const sp_team_params *params = &world->params[team];
    if (sp_box_holds(params->goal_box, cell.x, cell.y))
        return sp_bearing(cell, sp_box_nearest(params->goal_box, sp_world_cursor(world, team)));
    if (!sp_world_has_heading(world, team, cell))
        return sp_bearing(cell, sp_world_cursor(world, team));
    int index = cell.y * terrain->stride + cell.x;
    return params->headings[terrain->first_run[index / SP_CELL_GROUP] + terrain->slots[index]];
}

sp_heading sp_flow(const sp_world *world, int team, sp_point place) {
    const sp_map *map = world->setup.layout->map;
    return sp_heading_at(map, place, flow_at_cell(world, team, sp_fold(map, place)));
}

/* The floor cells in a line from this one, not counting it, up to `max`. */
static int room(const sp_map *map, sp_point cell, int d, int max) {
    int count = 0;
    while (count < max && sp_is_floor(map, (sp_point){cell.x + (count + 1) * SP_DX[d],
                                                      cell.y + (count + 1) * SP_DY[d]}))
        count++;
    return count;
}

bool sp_is_narrow(const sp_map *map, sp_point cell, int widest, sp_point *middle) {
    for (int d = 0; d < SP_DIRECTIONS / 2; d++) {
        int max = d % 2 ? widest / 2 : widest; /* a room's corner is narrow on the slant */
        int ahead = room(map, cell, d, max);
        int behind = room(map, cell, d + 4, max - ahead);
        if (ahead + behind >= max) continue;
        int shift = (ahead - behind) / 2;
        *middle = (sp_point){cell.x + shift * SP_DX[d], cell.y + shift * SP_DY[d]};
        return true;
    }
    return false;
}

/* Moves a place as a lone particle would move. */
static void drift(const sp_world *world, int team, sp_point *place) {
    const sp_layout *layout = world->setup.layout;
    sp_point cell = sp_fold(layout->map, *place);
    int sector = flow_at_cell(world, team, cell) / 16;
    uint8_t exits = sp_terrain_exits(&layout->terrain, cell.x, cell.y);
    for (int rank = 0; rank < SP_PREFERENCES; rank++) {
        int d = sp_preferred_direction(sector, rank);
        if (!(exits >> d & 1)) continue;
        *place = sp_place_near(layout->map, sp_map_neighbour(layout->map, cell, d), *place);
        return;
    }
}

bool sp_find_gap(const sp_world *world, int team, sp_point from, int widest, int depth,
                 sp_gap *gap) {
    const sp_layout *layout = world->setup.layout;
    bool found = false;
    int beyond = 0;
    for (int step = 0; step < MAX_STEPS; step++) {
        if (sp_quadtree_leaf_at(&layout->tree, sp_fold(layout->map, from)) == world->followed[team])
            return found;
        if (sp_is_narrow(layout->map, from, sp_min(widest, WIDEST_GAP), &gap->mouth)) {
            found = true;
            sp_heading upstream = sp_flow(world, team, gap->mouth) + 128;
            gap->trap = sp_walk_toward(layout->map, gap->mouth, upstream, TRAP_DEPTH);
            beyond = 0;
        }
        if (beyond++ <= depth) gap->post = from;
        drift(world, team, &from);
    }
    return false;
}
