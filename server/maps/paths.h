/* Finds the files that belong to a map. Names are compared by `sp_text_looks_same`. */
#pragma once

#include "common/os/path.h"

/* The picture in `folder` that is named as `path` is, with `middle` before its extension. */
sp_path sp_path_find_picture(const char *folder, const char *path, const char *middle);

bool sp_path_has_picture_extension(const char *path);

/* Whether this is a map.png with the other files of a Liquid War 6 map beside it. */
bool sp_path_is_liquid_war_6(const char *path);
