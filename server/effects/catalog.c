#include "server/effects/catalog.h"

#include "common/base/embedded.h"
#include "common/base/numbers.h"
#include "common/os/path.h"
#include "common/text/text.h"
#include "server/effects/reader.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

extern const sp_embedded SP_BUILT_IN_EFFECTS[];

/* Notepad adds .txt, and hides that it did. */
static const char *const SUFFIXES[] = {".json", ".json.txt"};

static size_t stem_length(const char *file) {
    size_t length = strlen(file);
    for (int i = 0; i < SP_COUNT(SUFFIXES); i++) {
        size_t suffix = strlen(SUFFIXES[i]);
        if (length > suffix && strcasecmp(file + length - suffix, SUFFIXES[i]) == 0)
            return length - suffix;
    }
    return length;
}

/* An effect's name is its file's, in lower case. False if that will not do; it gives one anyway. */
static bool name_after(const char *file, char name[SP_EFFECT_WORD_BYTES]) {
    size_t length = stem_length(file);
    sp_text_copy(name, length < SP_EFFECT_WORD_BYTES ? length + 1 : SP_EFFECT_WORD_BYTES, file);
    sp_text_lower(name);
    return strlen(name) == length && sp_effect_is_name(name);
}

static bool read_effect(sp_effect_reader reader, const char *name, sp_json root) {
    sp_effect_set *set = reader.set;
    if (set->effect_count == SP_MAX_EFFECTS)
        return sp_fail(reader.error, "with the built-in ones, there are more than %d effects.",
                       SP_MAX_EFFECTS);
    sp_effect *grown = realloc(set->effects, (size_t)(set->effect_count + 1) * sizeof *grown);
    if (!grown) return sp_fail(reader.error, "out of memory.");
    set->effects = grown;
    reader.effect = memset(&grown[set->effect_count++], 0, sizeof *grown);
    sp_text_copy(reader.effect->name, sizeof reader.effect->name, name);
    sp_effect_read_layers(&reader, root);
    if (reader.failed) return false;
    return sp_effect_set_write(set, NULL) <= SP_MAX_EFFECT_SET_BYTES ||
           sp_fail(reader.error,
                   "the effects and their sprites, at 4 bytes a pixel, pass the limit of 1 MiB.");
}

/* `source` has no bytes if its name is the path of a file. */
static bool add(sp_effect_set *set, const char *name, sp_embedded source, sp_inputs *inputs,
                sp_error *error) {
    sp_effect_reader reader = {.path = source.name, .inputs = inputs, .set = set, .error = error};
    sp_inputs_add(inputs, source.name);
    sp_json_file file = {0};
    bool done = source.bytes ? sp_json_parse(&file, (const char *)source.bytes, source.size, error)
                             : sp_json_open(&file, source.name, error);
    done = done && read_effect(reader, name, file.root);
    sp_json_close(&file);
    if (!done) sp_error_locate(error, source.name);
    return done;
}

/* Adds those that the set lacks: all of them, or the one called `only`. */
static bool add_built_in(sp_effect_set *set, const char *only, sp_error *error) {
    for (const sp_embedded *each = SP_BUILT_IN_EFFECTS; each->name; each++) {
        char name[SP_EFFECT_WORD_BYTES];
        name_after(each->name, name);
        if (sp_effect_set_find(set, name) || (only && sp_name_distance(only, name) != 0)) continue;
        if (!add(set, name, *each, NULL, error)) return false;
    }
    return true;
}

/* Editors and macOS leave hidden files beside the real ones. */
static int is_effect_file(const struct dirent *entry) {
    return entry->d_name[0] != '.' && entry->d_name[stem_length(entry->d_name)];
}

static bool add_entry(sp_effect_set *set, const char *folder, const char *file, sp_inputs *inputs,
                      sp_error *error) {
    sp_path path = sp_path_join(folder, file);
    char name[SP_EFFECT_WORD_BYTES];
    if (!name_after(file, name))
        return sp_fail(
            error,
            "%.300s: an effect's name is at most 31 letters, digits, - and _. Rename the file.",
            path.text);
    if (sp_effect_set_find(set, name))
        return sp_fail(error, "%.300s: another file here is also the effect \"%s\".", path.text,
                       name);
    return add(set, name, (sp_embedded){.name = path.text}, inputs, error);
}

static bool add_folder(sp_effect_set *set, const char *folder, sp_inputs *inputs, sp_error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_effect_file, alphasort);
    if (count < 0)
        return sp_fail(error, "%.300s: %s. Give a folder of effect files.", folder,
                       strerror(errno));
    bool done =
        count > 0 || sp_fail(error, "%.300s: there is no .json file in this folder.", folder);
    for (int i = 0; i < count; i++) {
        done = done && add_entry(set, folder, entries[i]->d_name, inputs, error);
        free(entries[i]);
    }
    free(entries);
    return done;
}

/* Destroys the set. */
static uint8_t *finish(sp_effect_set *set, bool whole, size_t *size, sp_error *error) {
    uint8_t *bytes = whole ? malloc(sp_effect_set_write(set, NULL)) : NULL;
    if (bytes) *size = sp_effect_set_write(set, bytes);
    if (whole && !bytes) sp_error_set(error, "out of memory.");
    sp_effect_set_destroy(set);
    return bytes;
}

uint8_t *sp_effects_compile(const char *folder, size_t *size, sp_error *error) {
    sp_effect_set set = {0};
    bool whole =
        (!folder || add_folder(&set, folder, NULL, error)) && add_built_in(&set, NULL, error);
    return finish(&set, whole, size, error);
}

uint8_t *sp_effects_compile_one(const char *path, size_t *size, sp_error *error) {
    sp_effect_set set = {0};
    bool whole = sp_path_exists(path) || add_built_in(&set, path, error);
    if (whole && !set.effect_count) {
        char name[SP_EFFECT_WORD_BYTES];
        name_after(sp_path_name(path), name);
        whole = add(&set, name, (sp_embedded){.name = path}, NULL, error);
    }
    return finish(&set, whole, size, error);
}

void sp_effects_list_inputs(const char *path, sp_inputs *inputs) {
    sp_effect_set set = {0};
    sp_error unused; /* compiling them tells of a fault */
    struct stat status;
    if (!path || stat(path, &status) != 0) return;
    if (S_ISDIR(status.st_mode))
        add_folder(&set, path, inputs, &unused);
    else if (S_ISREG(status.st_mode))
        add(&set, "effect", (sp_embedded){.name = path}, inputs, &unused);
    sp_effect_set_destroy(&set);
}

bool sp_effects_require(const uint8_t *set, size_t size, const char *name, sp_error *error) {
    sp_effect_set read;
    if (!sp_effect_set_read(&read, set, size)) return sp_fail(error, "the effects cannot be read.");
    const char *nearest = "";
    for (int i = 0; i < read.effect_count; i++)
        if (!i || sp_name_distance(name, read.effects[i].name) < sp_name_distance(name, nearest))
            nearest = read.effects[i].name;
    bool found =
        sp_effect_set_find(&read, name) ||
        sp_fail(error,
                "there is no effect \"%.60s\". The nearest is \"%s\"; --effects DIR adds others.",
                name, nearest);
    sp_effect_set_destroy(&read);
    return found;
}
