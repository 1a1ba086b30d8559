/* The files that belong to a map. Maps come from systems that ignore letter case, so these do too.
 */
#pragma once

#include "common/image/image.h"

#include <limits.h>

/* Empty for a file that is not there. */
typedef struct {
    char text[PATH_MAX];
} sp_path;

const char *sp_path_name(const char *path);

/* From the last dot of the name on, or an empty text. */
const char *sp_path_extension(const char *path);

/* Letter case makes no difference. */
bool sp_path_ends_in(const char *path, const char *extension);

sp_path sp_path_folder(const char *path);
bool sp_path_exists(const char *path);
bool sp_path_is_folder(const char *path);
bool sp_path_is_same(const char *a, const char *b);

/* The path itself, unless only one that looks the same is there. */
sp_path sp_path_mend(const char *path);

/* The entry of a folder with this name. */
sp_path sp_path_find(const char *folder, const char *name);

/* The file in `folder` that is named as `path` is, but ends with `extension`. */
sp_path sp_path_find_like(const char *folder, const char *path, const char *extension);

/* The same, for a picture of any format. `middle` comes before the extension. */
sp_path sp_path_find_picture(const char *folder, const char *path, const char *middle);

/* The file that `file` means by `path`. */
sp_path sp_path_named_in(const char *file, const char *path);

bool sp_path_has_picture_extension(const char *path);

/* Whether this is a map.png with the other files of a Liquid War 6 map beside it. */
bool sp_path_is_liquid_war_6(const char *path);

/* `format` may be NULL. The error does not name the file. */
bool sp_path_read_picture(const char *path, int most_pixels, sp_image *image, const char **format,
                          sp_error *error);
