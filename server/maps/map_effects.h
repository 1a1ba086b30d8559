/* Checks the effects that a map names against a compiled set of effects. */
#pragma once

#include "server/engine/map/map.h"

/* Checks that a compiled set of effects has those that the map names. */
bool sp_map_check_effects(const sp_map *map, const uint8_t *set, size_t size, sp_error *error);

/* Sets the error for each effect that the map names and the set lacks, one a call, and then
 * returns false. `position` starts at 0. */
bool sp_map_next_missing_effect(const sp_map *map, const uint8_t *set, size_t size, int *position,
                                sp_error *error);
