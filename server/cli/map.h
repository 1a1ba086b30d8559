/* The commands of `spate map`. */
#pragma once

#include "server/sim/map.h"

int sp_map_check_main(char **arguments);
int sp_map_generate_main(char **arguments);
int sp_map_list_main(char **arguments);

/* Checks that a compiled set of effects has those that the map names. */
bool sp_map_check_effects(const sp_map *map, const uint8_t *set, size_t size, sp_error *error);
