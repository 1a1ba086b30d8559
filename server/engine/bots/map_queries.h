/* The questions that bots ask about the ground. Each takes a bounded number of steps on any map.
 * They are about places, so a way may lead over a join: see unfold.h. */
#pragma once

#include "server/engine/bots/unfold.h"

static inline int sp_distance(sp_point a, sp_point b) {
    int dx = a.x - b.x;
    int dy = a.y - b.y;
    return (int)sp_square_root((uint32_t)(dx * dx + dy * dy));
}

static inline sp_heading sp_bearing(sp_point from, sp_point to) {
    return sp_heading_of(to.x - from.x, to.y - from.y);
}

static inline bool sp_is_floor(const sp_map *map, sp_point place) {
    sp_point cell = sp_fold(map, place);
    return sp_box_holds((sp_box){0, 0, map->width, map->height}, cell.x, cell.y) &&
           map->floor[cell.y * map->width + cell.x];
}

/* Whether the ground there now slows, hurts or stuns. */
bool sp_is_harmful(const sp_world *world, sp_point place);

/* Whether a particle on this floor heads where a current takes it, whatever its cursor. */
bool sp_is_on_current(const sp_map *map, sp_point place);

/* The way that a team's field leads from the floor, as the overlay shows it to any player. */
sp_heading sp_flow(const sp_world *world, int team, sp_point place);

/* Whether the straight way from the floor to a place has no wall, and no current against it.
 * A long way is only sampled. */
bool sp_path_is_clear(const sp_map *map, sp_point from, sp_point to);

/* The place `length` away along a heading, or the last before the way is no longer clear. */
sp_point sp_walk_toward(const sp_map *map, sp_point from, sp_heading heading, int length);

/* If the floor is at most `widest` across in some direction, gives the middle of that line. */
bool sp_is_narrow(const sp_map *map, sp_point cell, int widest, sp_point *middle);

typedef struct {
    sp_point mouth; /* where the narrows end */
    sp_point trap;  /* a little way into them */
    sp_point post;  /* farther down the same way */
} sp_gap;

/* Follows a team's field from `from` to its cursor, and finds the last narrows on the way that are
 * at most `widest` across. The post is up to `depth` steps beyond them. */
bool sp_find_gap(const sp_world *world, int team, sp_point from, int widest, int depth,
                 sp_gap *gap);
