/* Draws one-way ground, as rows of arrows that stay in place and keep their size at any zoom. */
#pragma once

#include "client/render/paint.h"

enum { SP_CURRENT_DIRECTIONS = 8, SP_CURRENT_RGB = 0x8fc4ff };

/* `currents` has a byte a cell, as in the protocol's `Map`. It draws only in the painter's clip. */
void sp_currents_draw(sp_painter *painter, const sp_view *view, const uint8_t *currents);
