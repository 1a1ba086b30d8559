/* Draws particles from above, each as a flat picture that faces the viewer. */
#pragma once

#include "client/particles/soft_layer.h"
#include "client/particles/visibility_limit.h"

/* Soft layers go under the others. `soft_layer` is working memory, and `limit` may be NULL. The
 * work is bounded: once the canvas has been covered many times over, the remaining particles are
 * left out. */
void sp_fx_draw(const sp_fx *fx, const sp_canvas *canvas, sp_fx_soft_layer *soft_layer,
                sp_fx_visibility_limit *limit);

void sp_fx_draw_particle(const sp_fx_particle *particle, const sp_canvas *canvas);
