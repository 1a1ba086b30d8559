/* Maps for tests, the same on every machine. These abort if they fail. */
#pragma once

#include "server/engine/world/world.h"

typedef enum {
    MAP_OPEN,
    MAP_PILLARS, /* the same under a half turn and in both mirrors */
    MAP_MAZE,
    MAP_CORRIDOR, /* two rooms, joined by a winding way one cell wide */
    MAP_PINCHED,  /* diagonal walls one cell thick, whose cells touch only at their corners */
    MAP_RUBBLE,   /* single wall cells at random */
    MAP_KINDS,
} map_kind;

sp_map make_map(map_kind kind, int width, int height);

/* These change a map that has no layout yet. */
void lay_current(sp_map *map, sp_box box, int direction);
void lay_random_currents(sp_map *map, uint64_t *chance);

sp_joins random_joins(uint64_t *chance);

/* A map with its layout. It must stay where it is. */
typedef struct {
    sp_map map;
    sp_setup setup; /* with seed 1 */
} ground;

void open_ground(ground *place, map_kind kind, int width, int height, int teams);
/* The same for a map that is already in place. The rules get its joins. */
void prepare_ground(ground *place, int teams);
void close_ground(ground *place);

sp_world *make_world(const sp_setup *setup);

/* For setting a scene by hand. */
void clear_world(sp_world *world);
void put_particle(sp_world *world, int team, int x, int y, int health);
void put_cursor(sp_world *world, int team, sp_point cell);

/* Gives every team the field to where its cursor is now. */
void renew_fields(sp_world *world);

sp_point random_floor(const sp_map *map, uint64_t *chance);
