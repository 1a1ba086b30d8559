/* Draws one picture of a match, at one pixel a cell. */
#pragma once

#include "common/snapshot/picture.h"

/* `pixels` are red, green, blue and alpha bytes. `picture` may have no blocks yet. */
void sp_draw_still(uint8_t *pixels, int width, int height, const uint8_t *floor,
                   const sp_picture *picture);
