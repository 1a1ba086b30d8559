/* The armies as two grids to scale over the backdrop: their particles, and a coarse sheen that
 * makes them glow on the floor and gleam like a liquid. Both fade from one frame to the next. */
#pragma once

#include "client/render/particle_grid.h"
#include "client/render/scaler.h"

enum { SP_SHEEN_SIDE = 192, SP_SHEEN_STRIDE = SP_SHEEN_SIDE + 8 };

typedef sp_pixel sp_sheen[(SP_SHEEN_SIDE + 2) * SP_SHEEN_STRIDE];

/* Starts zeroed. Of each pair, the member at `newest` is the new frame's. */
typedef struct {
    sp_particle_grid grid;
    sp_picture picture; /* the newest, without blocks if there is none */
    bool fresh, cut; /* it has not been made into particles yet; and nothing is to fade into it */
    int step, newest, weight;
    uint8_t *particles[2];
    int sheen_step, sheen_columns, sheen_rows;
    sp_sheen sheens[2], glow, spare_glow;
    sp_pixel colours[256], faded[2][256];
} sp_armies;

/* As `sp_particle_grid_set_map`. */
void sp_armies_set_map(sp_armies *armies, const uint8_t *floor, int width, int height);

/* Swaps the picture, which is of this map or has no blocks, for the one before it. The work is put
 * off until it is drawn, if it ever is. */
void sp_armies_take(sp_armies *armies, sp_picture *picture, bool cut);

/* Gives the grids, `progress` of the way to the newest frame, or false if there is none. */
bool sp_armies_prepare(sp_armies *armies, const sp_view *view, float progress, sp_grid grids[2]);
