/* Draws a line of text with a painter's font. */
#pragma once

#include "client/render/paint.h"
#include "client/render/text/font.h"

typedef enum { SP_ALIGN_LEFT, SP_ALIGN_CENTRE, SP_ALIGN_RIGHT } sp_align;

/* One line of UTF-8, midway down `rect`, ended with an ellipsis if it is too wide for it.
 * Returns the width that it took. */
float sp_paint_text(sp_painter *painter, sp_rect rect, sp_align align, float size, sp_pixel ink,
                    const char *text);
