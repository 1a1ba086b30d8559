/* Zones at their places on the map, in cells: points are drawn from them, and die in them. */
#pragma once

#include "common/effect/effect.h"

typedef struct {
    int kind;
    sp_xyz origin;
    sp_xyz sides[3]; /* from the origin; a cylinder's are two radii and its axis, of length 1 */
    sp_effect_range radius;
    float height;
    float cosine, sine; /* of the angle from a cap's axis to its rim */
} sp_fx_zone;

/* `end` is a line's. `cells` is how many a unit has along each axis; radii take the lesser of
 * x and y. */
sp_fx_zone sp_fx_zone_place(const sp_effect_zone *zone, sp_xyz origin, sp_xyz end, sp_xyz cells);

/* Every part of the zone is as likely as any other of its size. */
sp_xyz sp_fx_zone_sample(const sp_fx_zone *zone, uint64_t *rng);

/* The middle; of a cap, the sphere's. */
sp_xyz sp_fx_zone_centre(const sp_fx_zone *zone);

/* Whether a path enters the zone or ends in it, however long the path. For this, a zone that is
 * thinner than a cell counts as one cell thick. */
bool sp_fx_zone_catches(const sp_fx_zone *zone, sp_xyz from, sp_xyz to);

/* A box outside which it catches nothing. */
void sp_fx_zone_bounds(const sp_fx_zone *zone, sp_xyz *low, sp_xyz *high);
