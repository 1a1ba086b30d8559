/* Finds and loads the maps in a folder, and passes over its other files. */
#include "common/json/json.h"
#include "common/text/text.h"
#include "server/maps/catalog.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MAX_DEPTH = 8 };

typedef struct {
    sp_catalog *catalog;
    sp_map_options options;
    void (*on_fault)(void *context, const sp_error *fault);
    void *context;
    int loaded;
    bool overflowed;
    const char *ancestors[MAX_DEPTH]; /* the open folders, which a link may lead back to */
} walk;

typedef struct {
    const char *folder;
    struct dirent **entries; /* an entry's name is emptied to pass it over */
    int count;
} listing;

static void report_fault(const walk *state, const char *path, const char *cause) {
    sp_error fault;
    sp_error_set(&fault, "%s: %s.", path, cause);
    state->on_fault(state->context, &fault);
}

static void load(walk *state, const char *path) {
    sp_named_map map;
    sp_error fault;
    if (state->catalog->count == SP_MAX_MAPS) {
        sp_error_set(&fault, "%s: this map and the rest are left out: a server offers at most %d.",
                     path, SP_MAX_MAPS);
        state->overflowed = true;
    } else if (sp_map_load(&map, path, &state->options, NULL, &fault) &&
               sp_catalog_add(state->catalog, &map, &fault)) {
        state->loaded++;
        return;
    }
    state->on_fault(state->context, &fault);
}

/* A picture of a kind that is not read counts too: loading it says what to do. */
static bool is_picture(const char *path) {
    static const char *const OTHERS[] = {".gif", ".webp", ".tif", ".tiff", ".heic", ".avif"};
    for (int i = 0; i < SP_COUNT(OTHERS); i++)
        if (sp_path_ends_in(path, OTHERS[i])) return true;
    if (sp_path_has_picture_extension(path)) return true;
    uint8_t start[32];
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return sp_image_format(start, size);
}

static sp_path entry_path(const listing *all, int index) {
    return sp_path_join(all->folder, all->entries[index]->d_name);
}

static bool is_plain_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool is_json(const char *path) {
    return sp_path_ends_in(path, ".json") && is_plain_file(path);
}

static bool share_a_stem(const char *a, const char *b) {
    return sp_text_looks_same(sp_path_stem(a).text, sp_path_stem(b).text);
}

/* A picture that a JSON file names as a texture is no map, unless it is that file's own map. */
static void drop_texture(const listing *all, int index) {
    sp_path path = entry_path(all, index);
    sp_json_file file;
    if (!is_json(path.text) || !sp_json_open(&file, path.text, &(sp_error){""})) return;
    const char *name = json_string_value(sp_json_member(file.root, "texture").value);
    sp_path texture = name ? sp_path_named_in(path.text, name) : (sp_path){""};
    sp_json_close(&file);
    for (int i = 0; i < all->count && texture.text[0]; i++) {
        char *entry = all->entries[i]->d_name;
        if (strcmp(entry, sp_path_name(texture.text)) == 0 &&
            !share_a_stem(entry, all->entries[index]->d_name) &&
            sp_path_is_same(texture.text, entry_path(all, i).text))
            *entry = '\0';
    }
}

static bool is_orphan(const listing *all, int index) {
    for (int i = 0; i < all->count; i++)
        if (i != index && share_a_stem(all->entries[i]->d_name, all->entries[index]->d_name))
            return false;
    return true;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "__MACOSX") != 0;
}

static bool is_texture_folder(const char *name) {
    return !strcasecmp(name, "maptex") || !strcasecmp(name, "texture") ||
           !strcasecmp(name, "textures");
}

static void visit(walk *state, const char *folder, int depth);

static void visit_entry(walk *state, const listing *all, int index, int depth) {
    sp_path path = entry_path(all, index);
    if (sp_path_is_folder(path.text)) {
        if (!is_texture_folder(all->entries[index]->d_name)) visit(state, path.text, depth + 1);
    } else if (is_plain_file(path.text) || !sp_path_exists(path.text)) {
        if (is_picture(path.text))
            load(state, path.text);
        else if (is_json(path.text) && is_orphan(all, index))
            report_fault(state, path.text, "no picture of the same name lies beside this file");
    }
}

static void visit_entries(walk *state, const char *folder, int depth) {
    listing all = {.folder = folder};
    all.count = scandir(folder, &all.entries, is_visible, versionsort);
    if (all.count < 0) report_fault(state, folder, strerror(errno));
    for (int i = 0; i < all.count; i++)
        drop_texture(&all, i);
    for (int i = 0; i < all.count && !state->overflowed; i++)
        if (all.entries[i]->d_name[0]) visit_entry(state, &all, i, depth);
    for (int i = 0; i < all.count; i++)
        free(all.entries[i]);
    free((void *)all.entries);
}

static void visit(walk *state, const char *folder, int depth) {
    for (int i = 0; i < depth; i++)
        if (sp_path_is_same(state->ancestors[i], folder)) return;
    if (depth == MAX_DEPTH) {
        report_fault(state, folder, "maps are looked for only 8 folders deep");
        return;
    }
    state->ancestors[depth] = folder;
    /* Liquid War 5's data folder has fonts and backgrounds too. */
    sp_path maps = sp_path_find(folder, "map");
    sp_path picture = sp_path_find(folder, "map.png");
    if (sp_path_is_folder(maps.text) && sp_path_find(folder, "maptex").text[0])
        visit(state, maps.text, depth + 1);
    else if (sp_path_is_liquid_war_6(picture.text))
        load(state, folder);
    else
        visit_entries(state, folder, depth);
    state->ancestors[depth] = NULL;
}

bool sp_catalog_load_folder(sp_catalog *catalog, const char *folder, int max_cells,
                            void (*on_fault)(void *context, const sp_error *fault), void *context,
                            sp_error *error) {
    sp_path mended = sp_path_mend(folder);
    folder = mended.text;
    DIR *readable = opendir(folder);
    if (!readable) return sp_fail(error, "%s: %s.", folder, strerror(errno));
    closedir(readable);
    walk state = {.catalog = catalog,
                  .options = {.max_cells = max_cells,
                              .no_flags = true,
                              .inputs = &catalog->inputs,
                              .rules = catalog->rules},
                  .on_fault = on_fault,
                  .context = context};
    visit(&state, folder, 0);
    return state.loaded ||
           sp_fail(error,
                   "%s: this folder has no map that can be played. A map is a PNG, JPEG, "
                   "BMP, PCX or PNM picture.",
                   folder);
}
