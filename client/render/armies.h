/* The armies as two grids to scale over the backdrop: their particles, and their sheen. Both fade
 * from one frame to the next, and are made only for what is on the screen. */
#pragma once

#include "client/render/palette.h"
#include "client/render/particle_grid.h"
#include "client/render/scaler.h"
#include "client/render/sheen.h"

/* One frame, ready to be drawn. */
typedef struct {
    sp_box cells;       /* that it has been made for */
    uint8_t *particles; /* there is room for the whole map */
    sp_sheen sheen;
} sp_army_layers;

/* Starts zeroed. */
typedef struct {
    sp_particle_grid grid;
    sp_pictures pictures; /* the newest */
    bool fresh,
        cut; /* they have not been made into particles yet; and nothing is to fade into them */
    float since_stir; /* seconds of play */
    int step, sheen_step, weight;
    int newest;
    sp_army_layers frames[2];
    sp_sheen_scratch scratch;
    sp_pixel colours[256], faded[2][256];
} sp_armies;

/* As `sp_particle_grid_set_map`. */
void sp_armies_set_map(sp_armies *armies, const uint8_t *floor, int width, int height);

void sp_armies_set_colours(sp_armies *armies, const uint32_t rgb[SP_COLOURS]);

/* Swaps the pictures, which are of this map, for those from `seconds` of play before. The work is
 * put off until they are drawn, if they ever are. */
void sp_armies_take(sp_armies *armies, sp_pictures *pictures, float seconds, bool cut);

/* Gives the grids, `progress` of the way to the newest frame, or false if there is none. They hold
 * only for what the view shows. */
bool sp_armies_prepare(sp_armies *armies, const sp_view *view, float progress, sp_grid grids[2]);
