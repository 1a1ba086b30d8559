#include "server/maps/paths.h"

#include "common/base/file.h"
#include "common/base/limits.h"
#include "common/base/text.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const char *const PICTURE_EXTENSIONS[] = {".png", ".bmp", ".pcx", ".jpg", ".jpeg",
                                                 ".pgm", ".pbm", ".ppm", ".pnm", NULL};

const char *sp_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *sp_path_extension(const char *path) {
    const char *name = sp_path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

bool sp_path_ends_in(const char *path, const char *extension) {
    return strcasecmp(sp_path_extension(path), extension) == 0;
}

sp_path sp_path_folder(const char *path) {
    sp_path folder = {"."};
    int size = (int)(sp_path_name(path) - path);
    if (size) snprintf(folder.text, sizeof folder.text, "%.*s", size - (size > 1), path);
    return folder;
}

bool sp_path_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0;
}

bool sp_path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool sp_path_is_same(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Appends the entry that looks like `name` to a path that is empty or ends with a slash. */
static bool append_lookalike(sp_path *path, const char *name) {
    DIR *listing = opendir(path->text[0] ? path->text : ".");
    if (!listing) return false;
    const struct dirent *entry = readdir(listing);
    while (entry && !sp_text_looks_same(entry->d_name, name))
        entry = readdir(listing);
    if (entry) sp_text_append(path->text, PATH_MAX, "%s", entry->d_name);
    closedir(listing);
    return entry;
}

sp_path sp_path_mend(const char *path) {
    sp_path given;
    sp_text_copy(given.text, sizeof given.text, path);
    sp_path mended = {""};
    while (*path) {
        size_t used = strlen(mended.text);
        char name[NAME_MAX + 1];
        int size = (int)strcspn(path, "/");
        snprintf(name, sizeof name, "%.*s", size, path);
        sp_text_append(mended.text, PATH_MAX, "%s", name);
        if (size && !sp_path_exists(mended.text)) {
            mended.text[used] = '\0';
            if (!append_lookalike(&mended, name)) return given;
        }
        path += size;
        if (*path) sp_text_append(mended.text, PATH_MAX, "%c", *path++);
    }
    return mended;
}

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

sp_path sp_path_named_in(const char *file, const char *path) {
    sp_path found;
    sp_text_copy(found.text, sizeof found.text, path);
    sp_text_trim(found.text);
    char *joined = sp_path_beside(file, found.text);
    found = sp_path_mend(joined ? joined : "");
    if (!sp_path_exists(found.text)) found.text[0] = '\0';
    free(joined);
    return found;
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

bool sp_path_read_picture(const char *path, int most_pixels, sp_image *image, const char **format,
                          sp_error *error) {
    size_t size;
    uint8_t *bytes = sp_file_read(path, SP_MAX_MAP_FILE_BYTES, &size, error);
    bool read = bytes && sp_image_decode_within(image, bytes, size, most_pixels, error);
    if (read && format) *format = sp_image_format(bytes, size);
    free(bytes);
    return read;
}
