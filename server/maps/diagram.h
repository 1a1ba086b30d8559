/* Draws the picture that `spate map check --png` writes. */
#pragma once

#include "server/engine/world/fairness.h"
#include "server/engine/world/layout.h"
#include "server/maps/load.h"

enum { SP_DIAGRAM_WALL = 0x20242e, SP_DIAGRAM_REMOVED = 0xe0203c };

/* Draws the walls, the light areas that were filled, the leaves, the floor nearest to each start in
 * that team's colour (0xRRGGBB), the auras, currents and joins, the starts, and arrows along the
 * way to the first. With a `fairness` of zeros the floor has no colours. */
bool sp_diagram_draw(sp_image *image, const sp_layout *layout, const sp_fairness *fairness,
                     const sp_map_report *report, const uint32_t *team_colours, sp_error *error);
