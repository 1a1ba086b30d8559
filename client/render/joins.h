/* Shows where a map's edges are joined. Beyond each join lies a border with a dim picture of the
 * other side. Arrows point out through the open parts. On a mirrored join, two pairs of like
 * shapes mark places that lead to each other. */
#pragma once

#include "client/render/armies.h"
#include "client/render/backdrop.h"
#include "client/render/paint.h"

typedef struct {
    const sp_view *view;
    const sp_backdrop *backdrop;
    const sp_armies *armies;
} sp_joins_source;

/* Call it once the map and all that is on it have been drawn. */
void sp_joins_draw(sp_painter *painter, const sp_joins_source *source);
