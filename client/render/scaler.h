/* Scales a grid of pixels over the screen, row by row, passing over what is clear.
 * Each row of the grid is widened once, and each row of the screen is a blend of two of those. */
#pragma once

#include "client/render/pixel.h"
#include "client/render/scene.h"
#include "client/render/view.h"

/* Work goes by chunks of pixels. Every row given to or by a scaler needs a chunk of slack. */
enum { SP_CHUNK = 32, SP_SCALER_CAPACITY = SP_SCENE_MAX_SIDE + SP_CHUNK };

typedef struct {
    int columns, rows;
    float cell_width, cell_height; /* the map's cells to one of the grid's */
    bool beads;                    /* each stands apart and round, when there are pixels enough */
    /* Returns a row, of which the columns from `first` to `last` are read, and one more. It may
     * write them in `room`, which has space for a row of the map. */
    const sp_pixel *(*row)(const void *context, int row, int first, int last, sp_pixel *room);
    const void *context;
} sp_grid;

typedef struct {
    int number;
    bool lit[SP_SCALER_CAPACITY / SP_CHUNK];
    sp_pixel pixels[SP_SCALER_CAPACITY];
} sp_wide_row;

/* Large: keep it on the heap. */
typedef struct {
    sp_grid grid;
    const sp_view *view;
    int left, width;
    int columns[SP_SCALER_CAPACITY];
    uint32_t near_weights[SP_SCALER_CAPACITY], far_weights[SP_SCALER_CAPACITY];
    sp_wide_row wide[2];
    sp_pixel room[SP_SCALER_CAPACITY];
} sp_scaler;

/* Readies it for the pixels from `left` up to `right`, which must be some. */
void sp_scaler_begin(sp_scaler *scaler, const sp_grid *grid, const sp_view *view, int left,
                     int right);

/* Both take the pixel at `left` in row `y` of the screen. `get` overwrites the slack. */
void sp_scaler_get(sp_scaler *scaler, int y, sp_pixel *pixels);
void sp_scaler_over(sp_scaler *scaler, int y, sp_pixel *pixels);
