/* Writes a map's floor and walls as a picture in black and white. */
#pragma once

#include "server/engine/map/map.h"

/* Fails if the name is that of a kind of picture that is not written. */
bool sp_map_check_save_path(const char *path, sp_error *error);

/* As a PGM if the name ends so, and otherwise as a PNG. */
bool sp_map_save(const sp_map *map, const char *path, sp_error *error);
