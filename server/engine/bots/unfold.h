/* How bots take the short way over joins. A bot thinks on the plane that is tiled with copies of
 * the map, and sees each army in the copy that is nearest to its own. A place is a point of that
 * plane, and a cell is a point of the map. With no joins they are the same. */
#pragma once

#include "server/engine/bots/perception.h"

/* The cell that a place stands for. It is off the map only beyond an edge that has no join. */
static inline sp_point sp_fold(const sp_map *map, sp_point place) {
    return map->joins.joined ? sp_wrap_fold(sp_map_wrap(map), place) : place;
}

/* Turns a heading on the map into the same at a place in its copy, or back. */
sp_heading sp_heading_at(const sp_map *map, sp_point place, sp_heading heading);

/* Of the places that stand for the same cell as `place`, the nearest to `near`. */
sp_point sp_place_near(const sp_map *map, sp_point place, sp_point near);

/* The glimpses of some teams as one team sees them. They last until the next call. */
const sp_glimpse *sp_unfold_glimpses(sp_perception *perception, const sp_world *world, int team,
                                     sp_team_set seen);
