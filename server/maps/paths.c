#include "server/maps/paths.h"

#include "common/base/limits.h"
#include "common/os/file.h"
#include "common/text/text.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const PICTURE_EXTENSIONS[] = {".png", ".bmp", ".pcx", ".jpg", ".jpeg",
                                                 ".pgm", ".pbm", ".ppm", ".pnm", NULL};

/* Finds the first `size` bytes of `name` followed by the earliest of `endings` that is there.
 * A pipe is passed over, because reading one could wait for ever. */
static sp_path find(const char *folder, const char *name, size_t size, const char *const *endings) {
    sp_path found = {""};
    int best = INT_MAX;
    DIR *listing = *folder ? opendir(folder) : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (entry->d_type == DT_FIFO || strncasecmp(entry->d_name, name, size) != 0) continue;
        for (int i = 0; endings[i]; i++) {
            int rank = 2 * i + (strncmp(entry->d_name, name, size) != 0);
            if (rank >= best || strcasecmp(entry->d_name + size, endings[i]) != 0) continue;
            best = rank;
            found.text[0] = '\0';
            if (strcmp(folder, ".") != 0) sp_text_append(found.text, PATH_MAX, "%s/", folder);
            sp_text_append(found.text, PATH_MAX, "%s", entry->d_name);
        }
    }
    if (listing) closedir(listing);
    return found;
}

sp_path sp_path_find(const char *folder, const char *name) {
    return find(folder, name, strlen(name), (const char *const[]){"", NULL});
}

sp_path sp_path_find_like(const char *folder, const char *path, const char *extension) {
    const char *name = sp_path_name(path);
    return find(folder, name, (size_t)(sp_path_extension(path) - name),
                (const char *const[]){extension, NULL});
}

sp_path sp_path_find_picture(const char *folder, const char *path, const char *middle) {
    const char *name = sp_path_name(path);
    char stem[NAME_MAX + 16];
    snprintf(stem, sizeof stem, "%.*s%s", (int)(sp_path_extension(path) - name), name, middle);
    return find(folder, stem, strlen(stem), PICTURE_EXTENSIONS);
}

bool sp_path_has_picture_extension(const char *path) {
    const char *const *known = PICTURE_EXTENSIONS;
    while (*known && !sp_path_ends_in(path, *known))
        known++;
    return *known;
}

bool sp_path_is_liquid_war_6(const char *path) {
    static const char *const COMPANIONS[] = {
        "metadata.xml", "rules.xml",   "hints.xml",  "style.xml", "teams.xml",
        "texture.jpeg", "texture.png", "layer2.png", "glue.png",  "boost.png",
        "medicine.png", "texture.jpg", "danger.png", NULL};
    return strcasecmp(sp_path_name(path), "map.png") == 0 &&
           find(sp_path_folder(path).text, "", 0, COMPANIONS).text[0];
}

bool sp_path_read_picture(const char *path, sp_image *image, const char **format, sp_error *error) {
    size_t size;
    uint8_t *bytes = sp_file_read(path, SP_MAX_MAP_FILE_BYTES, &size, error);
    bool read = bytes && sp_image_decode(image, bytes, size, error);
    if (read && format) *format = sp_image_format(bytes, size);
    free(bytes);
    return read;
}
