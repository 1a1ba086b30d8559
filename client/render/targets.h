/* Shows whom a power will hurt. Where a projectile is to land, and on a disc that harms, a cross
 * lies on each army that it will affect, and the rim has those armies' colours. */
#pragma once

#include "client/render/entities.h"
#include "client/render/pictures.h"

void sp_targets_draw(sp_painter *painter, const sp_view *view, const sp_frame_entities *frame,
                     const sp_pictures *pictures);
