/* Moves starts that are roughly fair by a few cells each, until `sp_fairness` finds them even. */
#pragma once

#include "server/engine/map/map.h"

/* The starts are different floor cells, and never get less even. The work has a fixed bound, so on
 * a very large map they stay as they are. Fails only without memory. */
bool sp_starts_balance(const sp_map *map, int teams, sp_point *starts, sp_error *error);
