/* Keeps effects from hiding the fight, whatever a host's files ask for. The map is cut into
 * patches, and where a patch holds armies, the particles over it are made fainter until together
 * they cover no more than SP_FX_MAX_COVER of it. */
#pragma once

#include "client/particles/engine.h"
#include "common/snapshot/picture.h"

#define SP_FX_MAX_COVER 0.45F

enum { SP_FX_PATCHES = 128 }; /* a side, at most */

typedef struct {
    int side;          /* of a patch, in cells */
    int columns, rows; /* in patches */
    uint8_t fought[SP_FX_PATCHES * SP_FX_PATCHES];
    float cover[SP_FX_PATCHES * SP_FX_PATCHES];
} sp_fx_visibility_limit;

/* For a map of this size, with no armies on it. */
void sp_fx_visibility_limit_reset(sp_fx_visibility_limit *limit, int width, int height);
void sp_fx_visibility_limit_update(sp_fx_visibility_limit *limit, const sp_picture *picture);

/* Before each drawing: clear, then add every particle. Each may then ask for its alpha's factor. */
void sp_fx_visibility_limit_clear(sp_fx_visibility_limit *limit);
void sp_fx_visibility_limit_add(sp_fx_visibility_limit *limit, const sp_fx_particle *particle);
float sp_fx_visibility_limit_allowance(const sp_fx_visibility_limit *limit,
                                       const sp_fx_particle *particle);
