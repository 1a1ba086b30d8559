/* Pixels to draw effects on. */
#pragma once

#include <stdint.h>

/* Rows of red, green, blue and alpha bytes. The point (x, y) of the map, where a cell's middle is
 * at +0.5, is drawn at pixel (left + x * zoom, top + y * zoom). Alpha is left as it is. */
typedef struct {
    uint8_t *pixels;
    int width, height;
    int stride; /* in pixels */
    float left, top, zoom;
} sp_canvas;
