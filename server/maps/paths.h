/* The files that belong to a map. Maps come from systems that ignore letter case, so these do too.
 */
#pragma once

#include "common/image/image.h"
#include "common/os/path.h"

/* The entry of a folder with this name. */
sp_path sp_path_find(const char *folder, const char *name);

/* The file in `folder` that is named as `path` is, but ends with `extension`. */
sp_path sp_path_find_like(const char *folder, const char *path, const char *extension);

/* The same, for a picture of any format. `middle` comes before the extension. */
sp_path sp_path_find_picture(const char *folder, const char *path, const char *middle);

bool sp_path_has_picture_extension(const char *path);

/* Whether this is a map.png with the other files of a Liquid War 6 map beside it. */
bool sp_path_is_liquid_war_6(const char *path);

/* `format` may be NULL. The error does not name the file. */
bool sp_path_read_picture(const char *path, sp_image *image, const char **format, sp_error *error);
