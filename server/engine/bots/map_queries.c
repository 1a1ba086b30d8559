#include "server/engine/bots/map_queries.h"

#include <stdlib.h>

enum { MAX_SAMPLES = 32, MAX_STEPS = 1024, WIDEST_GAP = 48, TRAP_DEPTH = 3, FRACTION = 1 << 16 };

static bool is_floor(const sp_map *map, int x, int y) {
    return sp_box_holds((sp_box){0, 0, map->width, map->height}, x, y) &&
           map->floor[y * map->width + x];
}

/* The last floor that is sampled on the way from a floor cell. */
static sp_point march(const sp_map *map, sp_point from, sp_point to) {
    int steps = sp_clamp(sp_max(abs(to.x - from.x), abs(to.y - from.y)), 1, MAX_SAMPLES);
    sp_point step = {(to.x - from.x) * FRACTION / steps, (to.y - from.y) * FRACTION / steps};
    sp_point last = from;
    for (int i = 1; i <= steps; i++) {
        sp_point next = {(from.x * FRACTION + FRACTION / 2 + i * step.x) / FRACTION,
                         (from.y * FRACTION + FRACTION / 2 + i * step.y) / FRACTION};
        if (!is_floor(map, next.x, next.y)) break;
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

/* The way that a team's field leads from a floor cell, as the overlay shows it to any player. */
static sp_heading flow(const sp_world *world, int team, sp_point cell) {
    const sp_terrain *terrain = &world->setup.arena->terrain;
    const sp_team_params *params = &world->params[team];
    if (sp_box_holds(params->goal_box, cell.x, cell.y))
        return sp_bearing(cell, sp_box_nearest(params->goal_box, sp_world_cursor(world, team)));
    int index = cell.y * terrain->stride + cell.x;
    return params->headings[terrain->first_run[index / SP_CELL_GROUP] + terrain->slots[index]];
}

/* The floor cells in a line from this one, not counting it, up to `max`. */
static int room(const sp_map *map, sp_point cell, int d, int max) {
    int count = 0;
    while (count < max &&
           is_floor(map, cell.x + (count + 1) * SP_DX[d], cell.y + (count + 1) * SP_DY[d]))
        count++;
    return count;
}

/* If the floor is at most `widest` across in some direction, gives the middle of that line. */
static bool is_narrow(const sp_map *map, sp_point cell, int widest, sp_point *middle) {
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

/* Moves a cell as a lone particle would move. */
static void drift(const sp_world *world, int team, sp_point *cell) {
    int sector = flow(world, team, *cell) / 16;
    const sp_terrain *terrain = &world->setup.arena->terrain;
    for (int rank = 0; rank < SP_PREFERENCES; rank++) {
        int d = sp_preferred_direction(sector, rank);
        if (!(terrain->exits[cell->y * terrain->stride + cell->x] >> d & 1)) continue;
        *cell = (sp_point){cell->x + SP_DX[d], cell->y + SP_DY[d]};
        return;
    }
}

bool sp_find_gap(const sp_world *world, int team, sp_point from, int widest, int depth,
                 sp_gap *gap) {
    const sp_arena *arena = world->setup.arena;
    bool found = false;
    int beyond = 0;
    for (int step = 0; step < MAX_STEPS; step++) {
        if (sp_quadtree_leaf_at(&arena->tree, from) == world->followed[team]) return found;
        if (is_narrow(arena->map, from, sp_min(widest, WIDEST_GAP), &gap->mouth)) {
            found = true;
            sp_heading upstream = flow(world, team, gap->mouth) + 128;
            gap->trap = sp_walk_toward(arena->map, gap->mouth, upstream, TRAP_DEPTH);
            beyond = 0;
        }
        if (beyond++ <= depth) gap->post = from;
        drift(world, team, &from);
    }
    return false;
}
