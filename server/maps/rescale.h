/* Makes a map larger or smaller. */
#pragma once

#include "server/engine/map/map.h"

/* Gives `scaled` the floor, auras and currents of `drawn` at this size, and nothing else but its
 * joins. The floor is trimmed. Destroy `scaled` even after a failure, which is lack of memory. */
bool sp_map_resample(const sp_map *drawn, int width, int height, sp_map *scaled,
                     sp_trimmings *removed, sp_error *error);

/* Replaces the cells of `map` with those of `scaled`, which is left empty, and moves its starts and
 * discs to match. */
void sp_map_take_cells(sp_map *map, sp_map *scaled);
