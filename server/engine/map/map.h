/* A map: which cells are floor, what lies on them, and how they look. The floor is one area joined
 * side by side or over its joins, inside a ring of wall. Zero means "none" in every member after
 * `floor`. A map owns what it points to. It never changes once it is made, so any thread may read
 * it. */
#pragma once

#include "common/base/error.h"
#include "common/base/team_set.h"
#include "server/engine/map/aura.h"
#include "server/engine/map/geometry.h"

#include <stdatomic.h>
#include <stddef.h>

enum {
    SP_MAX_DISCS = 64,
    SP_MIN_WRAPPED_SIDE = 16,
    SP_MAX_TEXTURE_SIDE = 256,
    SP_EFFECT_NAME_BYTES = 32,
    SP_TITLE_BYTES = 128,
};

/* A permanent ground effect, for clients to show. The step obeys only `sp_map.auras`. */
typedef struct {
    int x, y, radius;
    sp_aura aura;
    char effect[SP_EFFECT_NAME_BYTES];      /* empty means "ground-slow" and so on */
    char aura_effect[SP_EFFECT_NAME_BYTES]; /* empty means "aura-slow" and so on */
} sp_disc;

/* A colour is 0, or else SP_COLOUR_GIVEN | 0xRRGGBB. */
enum { SP_COLOUR_GIVEN = 1 << 24 };

/* Nothing here changes a match. */
typedef struct {
    char title[SP_TITLE_BYTES];         /* printable UTF-8 */
    char weather[SP_EFFECT_NAME_BYTES]; /* an effect's name */
    uint32_t wall_colour, floor_colour;
    int texture_width, texture_height;
    uint8_t *texture; /* rows of red, green and blue bytes, stretched over walls and floor alike */
    uint32_t team_colours[SP_MAX_TEAMS];
} sp_look;

typedef struct {
    int width, height;
    int floor_cells;
    uint8_t *floor; /* `width` bytes a row: 1 for floor, 0 for wall */
    uint8_t *auras; /* `width` bytes a row: an `sp_aura`, never on a wall */

    /* One-way ground, `width` bytes a row: 0, or a direction plus one; never on a wall. A particle
     * there heads that way whatever its cursor. */
    uint8_t *currents;

    /* Those that the floor was trimmed with. A match has its rules' joins, as its layout's map
     * does.
     */
    sp_joins joins;

    /* Floor cells. A match of at most `start_count` teams takes the first of them. */
    int start_count;
    sp_team_set starts_unfit; /* but not for these numbers of teams */
    sp_point starts[SP_MAX_TEAMS];

    int disc_count;
    sp_disc *discs;
    sp_look look;

    /* May be NULL. Layouts and live matches count themselves here, so that the map's owner can tell
     * when no other thread reads it any more. */
    atomic_int *users;
} sp_map;

static inline void sp_map_count_user(const sp_map *map, int change) {
    if (map->users) atomic_fetch_add(map->users, change);
}

/* The light cells that did not become floor. */
typedef struct {
    int pockets, pocket_cells;
    int margin_cells;
} sp_trimmings;

/* Takes a map whose `floor` holds 1 for each light cell, and keeps only the largest area of them.
 * Areas connect over `map->joins`, so set those first. With `find_margin` and no joins, a blank
 * margin round a closed arena is ignored. Fails only without memory. */
bool sp_map_trim(sp_map *map, bool find_margin, sp_trimmings *removed, sp_error *error);

/* Finds whether the floor would be one area with these joins. Fails only without memory. */
bool sp_map_is_connected(const sp_map *map, sp_joins joins, bool *connected, sp_error *error);

void sp_map_destroy(sp_map *map);

static inline sp_wrap sp_map_wrap(const sp_map *map) {
    return sp_wrap_of(map->joins, map->width, map->height);
}

/* The direction of a cell's current, or SP_NO_CURRENT. */
enum { SP_NO_CURRENT = -1 };
static inline int sp_map_current(const sp_map *map, int x, int y) {
    return map->currents ? map->currents[y * map->width + x] - 1 : SP_NO_CURRENT;
}

/* Whether a cell has neither a current nor ground that harms. */
static inline bool sp_map_is_harmless(const sp_map *map, sp_point cell) {
    sp_aura aura = map->auras ? map->auras[cell.y * map->width + cell.x] : SP_AURA_NONE;
    return !sp_aura_harms(aura) && sp_map_current(map, cell.x, cell.y) == SP_NO_CURRENT;
}

/* Whether a cell inside the ring has a neighbour over a join. */
static inline bool sp_map_is_by_join(const sp_map *map, int x, int y) {
    return (map->joins.joined & SP_AXIS_X && (x == 1 || x == map->width - 2)) ||
           (map->joins.joined & SP_AXIS_Y && (y == 1 || y == map->height - 2));
}

/* Whether the map is large enough to have these joins. */
static inline bool sp_map_can_join(const sp_map *map, sp_joins joins) {
    return (!(joins.joined & SP_AXIS_X) || map->width >= SP_MIN_WRAPPED_SIDE) &&
           (!(joins.joined & SP_AXIS_Y) || map->height >= SP_MIN_WRAPPED_SIDE);
}

/* The cell one step from another, over a join if there is one. */
static inline sp_point sp_map_neighbour(const sp_map *map, sp_point cell, int direction) {
    sp_point next = {cell.x + SP_DX[direction], cell.y + SP_DY[direction]};
    bool inside = sp_box_holds((sp_box){1, 1, map->width - 1, map->height - 1}, next.x, next.y);
    return inside || !map->joins.joined ? next : sp_wrap_fold(sp_map_wrap(map), next);
}

static inline bool sp_map_has_starts(const sp_map *map, int teams) {
    return teams <= map->start_count && !sp_team_set_has(map->starts_unfit, teams);
}

/* The directions in which a particle may leave this cell: to floor, and never between two walls
 * that touch at a corner. None, for a wall. Follow them with `sp_map_neighbour`. */
uint8_t sp_map_exits(const sp_map *map, int x, int y);
