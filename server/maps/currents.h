/* One-way ground as a map's JSON file gives it: boxes, and streams along paths. */
#pragma once

#include "common/json/json.h"
#include "server/engine/map/map.h"

/* Paints the list `at`, which may be absent, into `map->currents`, for a picture of this size. */
bool sp_map_read_currents(sp_map *map, int width, int height, sp_json at, sp_error *error);
