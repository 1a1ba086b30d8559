/* Draws antialiased shapes on rows of pixels. Positions and sizes are in pixels, and may lie
 * anywhere: what falls outside the clip is left out. */
#pragma once

#include "client/render/pixel.h"
#include "client/render/view.h"

typedef struct {
    sp_pixel *pixels;
    int width, height;
    sp_area clip;
    struct sp_font *font; /* needed only for text */
} sp_painter;

typedef struct {
    float x, y, width, height;
} sp_rect;

/* `pixels` are as `sp_scene_draw` gives them. */
sp_painter sp_painter_on(uint8_t *pixels, int width, int height, struct sp_font *font);

/* From 0xRRGGBB, and an opacity from 0 to 1. */
sp_pixel sp_ink(uint32_t rgb, float opacity);

/* Its edges go to whole pixels. */
void sp_paint_rect(sp_painter *painter, sp_rect rect, float corner_radius, sp_pixel ink);

/* All that lies between two radii. An inner one of 0 makes a disc. */
void sp_paint_ring(sp_painter *painter, float x, float y, float inner, float outer, sp_pixel ink);
void sp_paint_line(sp_painter *painter, float from_x, float from_y, float to_x, float to_y,
                   float width, sp_pixel ink);

/* An arrowhead of two strokes round (x, y). (run, rise) is where it points, and half its span. */
void sp_paint_chevron(sp_painter *painter, float x, float y, float run, float rise, sp_pixel ink);
