#include "server/maps/paths.h"

#include "common/text/text.h"

#include <strings.h>

static const char *const PICTURE_EXTENSIONS[] = {".png", ".bmp", ".pcx", ".jpg", ".jpeg",
                                                 ".pgm", ".pbm", ".ppm", ".pnm", NULL};

sp_path sp_path_find_picture(const char *folder, const char *path, const char *middle) {
    sp_stem stem = sp_path_stem(path);
    sp_text_append(stem.text, sizeof stem.text, "%s", middle);
    return sp_path_find_any(folder, stem.text, PICTURE_EXTENSIONS);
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
           sp_path_find_any(sp_path_folder(path).text, "", COMPANIONS).text[0];
}
