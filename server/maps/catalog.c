#include "server/maps/catalog.h"

#include "common/base/embedded.h"
#include "common/base/file.h"
#include "common/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const sp_embedded SP_BUILT_IN_MAPS[];

/* A map is named after its file, without the folder or the extension. */
static void name_after(const char *path, char name[SP_NAME_BYTES]) {
    const char *slash = strrchr(path, '/');
    sp_text_copy(name, SP_NAME_BYTES, slash ? slash + 1 : path);
    char *dot = strrchr(name, '.');
    if (dot && dot != name) *dot = '\0';
    sp_text_clean(name, false);
}

static const sp_named_map *add(sp_catalog *catalog, const char *path, const uint8_t *bytes,
                               size_t size, sp_error *error) {
    if (catalog->count == SP_MOST_MAPS) {
        sp_error_set(error, "a server offers at most %d maps.", SP_MOST_MAPS);
        return NULL;
    }
    sp_named_map *entry = &catalog->maps[catalog->count];
    sp_image image;
    bool loaded = sp_image_decode(&image, bytes, size, error) &&
                  sp_map_from_image(&entry->map, &image, error);
    sp_image_destroy(&image);
    if (!loaded) return NULL;
    name_after(path, entry->name);
    catalog->count++;
    return entry;
}

static void list_built_ins(sp_error *error) {
    const char *joint = "\nThe built-in maps are ";
    for (const sp_embedded *file = SP_BUILT_IN_MAPS; file->name; file++, joint = ", ") {
        char name[SP_NAME_BYTES];
        name_after(file->name, name);
        sp_error so_far = *error;
        sp_error_set(error, "%s%s%s%s", so_far.text, joint, name, file[1].name ? "" : ".");
    }
}

const sp_named_map *sp_catalog_load(sp_catalog *catalog, const char *name_or_path,
                                    sp_error *error) {
    for (const sp_embedded *file = SP_BUILT_IN_MAPS; file->name; file++) {
        char name[SP_NAME_BYTES];
        name_after(file->name, name);
        if (strcmp(name, name_or_path) == 0)
            return add(catalog, file->name, file->bytes, file->size, error);
    }
    size_t size;
    uint8_t *bytes = sp_file_read(name_or_path, SP_MAX_MAP_FILE_BYTES, &size, error);
    if (!bytes && !strchr(name_or_path, '/')) list_built_ins(error);
    const sp_named_map *entry = bytes ? add(catalog, name_or_path, bytes, size, error) : NULL;
    if (!entry) sp_error_locate(error, name_or_path);
    free(bytes);
    return entry;
}

bool sp_catalog_load_built_ins(sp_catalog *catalog, sp_error *error) {
    for (const sp_embedded *file = SP_BUILT_IN_MAPS; file->name; file++) {
        char name[SP_NAME_BYTES];
        name_after(file->name, name);
        if (!sp_catalog_find(catalog, name) &&
            !add(catalog, file->name, file->bytes, file->size, error))
            return false;
    }
    return true;
}

const sp_named_map *sp_catalog_find(const sp_catalog *catalog, const char *name) {
    for (int i = 0; i < catalog->count; i++)
        if (strcmp(catalog->maps[i].name, name) == 0) return &catalog->maps[i];
    return NULL;
}

void sp_catalog_destroy(sp_catalog *catalog) {
    while (catalog->count)
        sp_map_destroy(&catalog->maps[--catalog->count].map);
}
