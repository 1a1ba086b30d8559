/* A map made ready for a number of teams: all that stays the same from match to match.
 * A layout never changes, so any thread may read it. It is freed with its last reference. */
#pragma once

#include "server/engine/step/terrain.h"

enum { SP_MIN_FLOOR_PER_TEAM = 256 };

typedef struct {
    const sp_map *map; /* with the joins that the layout was made for */
    sp_map rejoined; /* if those are not the map's own: a copy that shares all that it points to */
    sp_quadtree tree;
    sp_terrain terrain;
    int teams;
    sp_point starts[SP_MAX_TEAMS];
    atomic_int references;
} sp_layout;

/* The map must outlive the layout, which has the map's own joins and so suits only rules with
 * those. `max_leaves` limits quadtree leaves times teams. */
sp_layout *sp_layout_create(const sp_map *map, int teams, int max_leaves, sp_error *error);

/* The same for any joins that `sp_rules_check` allows. It asks `wanted`, unless that is NULL,
 * before each stage of the work, and fails as soon as that does. */
typedef bool sp_wanted(void *context, sp_error *error);
sp_layout *sp_layout_create_while(const sp_map *map, sp_joins joins, int teams, int max_leaves,
                                  sp_wanted *wanted, void *context, sp_error *error);

sp_layout *sp_layout_retain(sp_layout *layout);
void sp_layout_release(sp_layout *layout);

/* Whether a layout gets partial fields, unless its walls are too intricate. They take long to
 * prepare, and pay only where whole ones would be many and large. */
bool sp_wants_partial_fields(const sp_map *map, int teams);

/* The size of each army when the rules ask for `particles` in all, or 0 if the teams or their
 * armies do not fit on the map. */
int sp_army_size(const sp_map *map, int teams, int particles, sp_error *error);
