/* The questions that bots ask about walls. Each takes a bounded number of steps on any map. */
#pragma once

#include "server/engine/world/world.h"

static inline int sp_distance(sp_point a, sp_point b) {
    int dx = a.x - b.x;
    int dy = a.y - b.y;
    return (int)sp_square_root((uint32_t)(dx * dx + dy * dy));
}

static inline sp_heading sp_bearing(sp_point from, sp_point to) {
    return sp_heading_of(to.x - from.x, to.y - from.y);
}

/* Whether no wall is seen on the straight way between two cells. A long way is only sampled. */
bool sp_path_is_clear(const sp_map *map, sp_point from, sp_point to);

/* The cell `length` away along a heading, or the last floor before a wall if that comes sooner. */
sp_point sp_walk_toward(const sp_map *map, sp_point from, sp_heading heading, int length);

typedef struct {
    sp_point mouth; /* where the narrows end */
    sp_point trap;  /* a little way into them */
    sp_point post;  /* farther down the same way */
} sp_gap;

/* Follows a team's field from `from` to its cursor, and finds the last narrows on the way that are
 * at most `widest` across. The post is up to `depth` steps beyond them. */
bool sp_find_gap(const sp_world *world, int team, sp_point from, int widest, int depth,
                 sp_gap *gap);
