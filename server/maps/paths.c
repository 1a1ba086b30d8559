#include "server/maps/paths.h"

#include "common/text/text.h"

#include <dirent.h>
#include <string.h>
#include <strings.h>

static const char *const PICTURE_EXTENSIONS[] = {".png", ".bmp", ".pcx", ".jpg", ".jpeg",
                                                 ".pgm", ".pbm", ".ppm", ".pnm", NULL};

/* Finds `stem` followed by the earliest of `endings` that is there, and prefers the exact stem.
 * A pipe is passed over, because reading one could wait for ever. */
static sp_path find(const char *folder, const char *stem, const char *const *endings) {
    sp_path found = {""};
    int best = INT_MAX;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        for (int i = 0; endings[i] && entry->d_type != DT_FIFO; i++) {
            int size = (int)strlen(entry->d_name) - (int)strlen(endings[i]);
            if (size < 0 || strcasecmp(entry->d_name + size, endings[i]) != 0) continue;
            sp_stem other;
            sp_text_copy(other.text, (size_t)size + 1, entry->d_name);
            int rank = 2 * i + (strcmp(other.text, stem) != 0);
            if (rank >= best || !sp_text_looks_same(other.text, stem)) continue;
            best = rank;
            found = sp_path_join(strcmp(folder, ".") == 0 ? "" : folder, entry->d_name);
        }
    }
    if (listing) closedir(listing);
    return found;
}

sp_path sp_path_find(const char *folder, const char *name) {
    return find(folder, name, (const char *const[]){"", NULL});
}

sp_path sp_path_find_like(const char *folder, const char *path, const char *extension) {
    return find(folder, sp_path_stem(path).text, (const char *const[]){extension, NULL});
}

sp_path sp_path_find_picture(const char *folder, const char *path, const char *middle) {
    sp_stem stem = sp_path_stem(path);
    sp_text_append(stem.text, sizeof stem.text, "%s", middle);
    return find(folder, stem.text, PICTURE_EXTENSIONS);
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
           find(sp_path_folder(path).text, "", COMPANIONS).text[0];
}
