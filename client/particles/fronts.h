/* Finds where enemies touch, from a bounded sample of a picture's rows. */
#pragma once

#include "common/base/team_set.h"
#include "common/effect/effect.h"
#include "common/snapshot/picture.h"

enum { SP_FX_CLASHES = 32 };

typedef struct {
    sp_xyz at;
    int team; /* either of the two */
} sp_fx_clash;

typedef struct {
    float length; /* of all the fronts, in cells: an estimate */
    int count;
    sp_fx_clash clashes[SP_FX_CLASHES]; /* an even sample of them, in no order */
    sp_team_set seen;                   /* those that have a sighting */
    sp_xyz sightings[SP_MAX_TEAMS];     /* where one of its particles was last seen */
} sp_fx_fronts;

/* Looks only at these cells. Teams with the same number in `sides` are friends. `fronts` starts
 * zeroed, and keeps its sightings from one call to the next while it sees the whole map. */
void sp_fx_find_fronts(sp_fx_fronts *fronts, const sp_picture *picture, sp_box cells,
                       const int sides[SP_MAX_TEAMS], uint64_t *rng);
