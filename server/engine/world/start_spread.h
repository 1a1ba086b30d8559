/* Starts for a crowd: quick to find, and evenly spread, but not measured along the floor. */
#pragma once

#include "server/engine/field/quadtree.h"

/* Cuts the floor into one compact part of equal area for each team, and picks a cell near the
 * middle of each, off currents if it can. Fails only without memory. */
bool sp_starts_spread(const sp_quadtree *tree, int teams, sp_point *starts, sp_error *error);
