#include "server/maps/save.h"

#include "common/image/image.h"
#include "common/os/file.h"
#include "server/maps/paths.h"

#include <stdio.h>
#include <stdlib.h>

static bool names_pgm(const char *path) {
    return sp_path_ends_in(path, ".pgm") || sp_path_ends_in(path, ".pnm");
}

bool sp_map_check_save_path(const char *path, sp_error *error) {
    return !sp_path_has_picture_extension(path) || names_pgm(path) ||
           sp_path_ends_in(path, ".png") ||
           sp_fail(error, "%s: a map is written as .png or .pgm.", path);
}

static bool save_pgm(const sp_map *map, const char *path, sp_error *error) {
    enum { HEADER = 32 };
    size_t cells = (size_t)map->width * map->height;
    char *bytes = malloc(HEADER + cells);
    if (!bytes) return sp_fail(error, "out of memory.");
    size_t header = (size_t)snprintf(bytes, HEADER, "P5\n%d %d\n255\n", map->width, map->height);
    for (size_t cell = 0; cell < cells; cell++)
        bytes[header + cell] = map->floor[cell] ? '\xff' : '\0';
    bool saved = sp_file_write(path, bytes, header + cells, error);
    free(bytes);
    return saved;
}

static bool save_png(const sp_map *map, const char *path, sp_error *error) {
    sp_image image;
    if (!sp_image_create(&image, map->width, map->height, error)) return false;
    for (size_t byte = 0; byte < (size_t)4 * map->width * map->height; byte++)
        image.pixels[byte] = byte % 4 == 3 || map->floor[byte / 4] ? 255 : 0;
    bool saved = sp_image_save_png(&image, path, error);
    sp_image_destroy(&image);
    return saved;
}

bool sp_map_save(const sp_map *map, const char *path, sp_error *error) {
    return (names_pgm(path) ? save_pgm : save_png)(map, path, error);
}
