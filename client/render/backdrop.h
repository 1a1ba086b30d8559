/* Floor, walls, lasting auras and currents, kept as they lie on the screen until the view changes.
 */
#pragma once

#include "client/render/scaler.h"

enum { SP_WALL_SHADING_LEVELS = 14 };

/* Starts zeroed, and owns what it points to. */
typedef struct {
    uint8_t *floor, *auras, *currents;          /* a byte a cell; the last two may be NULL */
    sp_pixel *shadings[SP_WALL_SHADING_LEVELS]; /* for each step that has been needed */
    sp_pixel wall_colour, floor_colour;
    int texture_width, texture_height; /* 0 for none */
    sp_pixel texture[SP_SCENE_MAX_TEXTURE_SIDE * SP_SCENE_MAX_TEXTURE_SIDE + 1];
    sp_view drawn; /* its scale is 0 when `pixels` are out of date */
    sp_pixel *pixels;
    sp_pixel shapes[SP_SCALER_CAPACITY], paints[SP_SCALER_CAPACITY]; /* of the current row */
    uint32_t lights[SP_SCALER_CAPACITY];                             /* weights, for the fringe */
} sp_backdrop;

void sp_backdrop_destroy(sp_backdrop *backdrop);

/* Takes `floor` over, and goes back to the default look. */
void sp_backdrop_set_floor(sp_backdrop *backdrop, uint8_t *floor);

/* As `sp_scene_set_look`, but the texture's size has been checked. */
void sp_backdrop_set_look(sp_backdrop *backdrop, uint32_t wall_colour, uint32_t floor_colour,
                          int width, int height, const uint8_t *texture);
bool sp_backdrop_read_auras(sp_backdrop *backdrop, size_t cells, const uint8_t *runs, size_t size);
bool sp_backdrop_read_currents(sp_backdrop *backdrop, size_t cells, const uint8_t *runs,
                               size_t size);
bool sp_backdrop_resize(sp_backdrop *backdrop, int width, int height);

/* Brings `pixels` up to date. */
void sp_backdrop_update(sp_backdrop *backdrop, const sp_view *view, sp_scaler scalers[2]);
