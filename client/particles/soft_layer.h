/* Soft layers, such as fog and light, cover much of the screen many times over. They are drawn on
 * a coarse grid, which is then laid over the canvas in one pass. */
#pragma once

#include "client/particles/canvas.h"
#include "client/particles/simd.h"

enum { SP_FX_SOFT_LAYER_STEP = 8 }; /* pixels between nodes; the first is at the canvas's corner */

/* What becomes of a colour, from 0 to 1: it is multiplied by `keep`, and gains `add`. Any number
 * of blends, one after another, come to one of these. */
typedef struct {
    sp_floats keep, add;
} sp_fx_blend;

/* All zeros is ready for use. */
typedef struct {
    int columns, rows;
    sp_fx_blend *nodes;
    uint16_t *lines;
} sp_fx_soft_layer;

/* Makes it clear, and of a size for the canvas. Returns false when memory runs out. */
bool sp_fx_soft_layer_clear(sp_fx_soft_layer *soft_layer, const sp_canvas *canvas);
void sp_fx_soft_layer_destroy(sp_fx_soft_layer *soft_layer);

/* A `thin` layer keeps at least half of what is under it, and adds little. */
void sp_fx_soft_layer_composite(sp_fx_soft_layer *soft_layer, const sp_canvas *canvas, bool thin);
