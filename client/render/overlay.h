/* A flow field drawn over the match: its leaves, and in each a line the way that particles go,
 * which is longer the farther they have to go. */
#pragma once

#include "client/render/paint.h"
#include "client/render/palette.h"

#include <stddef.h>

/* Starts zeroed. It keeps its picture until the field or the view changes. */
typedef struct {
    size_t count;
    uint8_t *leaves, *headings; /* as `Leaves` and `Field` have them; `headings` is NULL while
                                   nothing is shown */
    int team;
    sp_view drawn; /* its scale is 0 when `pixels` are out of date */
    sp_pixel *pixels;
} sp_overlay;

/* With no bytes, these free what they replace. */
bool sp_overlay_set_leaves(sp_overlay *overlay, const uint8_t *leaves, size_t size);
bool sp_overlay_set_headings(sp_overlay *overlay, int team, const uint8_t *headings, size_t size);

void sp_overlay_draw(sp_overlay *overlay, const sp_view *view, const sp_palette *palette,
                     sp_pixel *pixels);
