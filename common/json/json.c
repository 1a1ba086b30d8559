#include "common/json/json.h"

#include "common/base/numbers.h"
#include "common/os/file.h"

#include <stdlib.h>
#include <string.h>

/* jansson keeps no positions, so these find a value again in text that it has accepted. */

static const char *skip_space(const char *spot) {
    return spot + strspn(spot, " \t\r\n");
}

static const char *skip_string(const char *spot) {
    for (spot++; *spot && *spot != '"'; spot++)
        if (*spot == '\\' && spot[1]) spot++;
    return *spot ? spot + 1 : spot;
}

/* From the start of a key or a value to the start of the next one, or to the closing bracket. */
static const char *skip_value(const char *spot) {
    for (int depth = 0; *spot;) {
        if (*spot == '"') {
            spot = skip_string(spot);
            continue;
        }
        if (*spot == '{' || *spot == '[') depth++;
        if ((*spot == '}' || *spot == ']') && depth-- == 0) break;
        if ((*spot == ',' || *spot == ':') && depth == 0) return skip_space(spot + 1);
        spot++;
    }
    return spot;
}

static const char *nth_value(const char *bracket, size_t index) {
    const char *spot = skip_space(bracket + 1);
    while (index--)
        spot = skip_value(spot);
    return spot;
}

sp_json sp_json_key(sp_json object, const char *key) {
    sp_json found = {NULL, key, object.text, object.spot};
    size_t index = 0; /* jansson keeps members in the file's order */
    for (void *each = json_object_iter(object.value); each;
         each = json_object_iter_next(object.value, each), index++) {
        if (sp_name_distance(json_object_iter_key(each), key) != 0) continue;
        found.value = json_object_iter_value(each);
        found.spot = nth_value(object.spot, 2 * index);
        break;
    }
    return found;
}

sp_json sp_json_member(sp_json object, const char *key) {
    sp_json found = sp_json_key(object, key);
    if (found.value) found.spot = skip_value(found.spot);
    return found;
}

sp_json sp_json_item(sp_json list, size_t index) {
    sp_json found = {json_array_get(list.value, index), list.name, list.text, list.spot};
    if (found.value) found.spot = nth_value(list.spot, index);
    return found;
}

/* Takes over `text`. */
static bool parse(sp_json_file *file, char *text, sp_error *error) {
    json_error_t fault;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &fault);
    *file = (sp_json_file){{root, NULL, text, skip_space(text)}, text};
    if (root) return true;
    sp_json_close(file);
    return sp_fail(error, "line %d, column %d: this is not valid JSON: %s.", fault.line,
                   sp_max(fault.column, 1), fault.text);
}

bool sp_json_open(sp_json_file *file, const char *path, sp_error *error) {
    char *text = sp_file_read_text(path, error);
    return text && parse(file, text, error);
}

bool sp_json_parse(sp_json_file *file, const char *text, size_t size, sp_error *error) {
    char *copy = strndup(text, size);
    return copy ? parse(file, copy, error) : sp_fail(error, "out of memory.");
}

void sp_json_close(sp_json_file *file) {
    json_decref(file->root.value);
    free(file->text);
    *file = (sp_json_file){0};
}

static bool refuse(sp_json at, const char *wanted, sp_error *error) {
    if (!at.name) return sp_json_fail(at, error, "this must be %s.", wanted);
    if (!at.value)
        return sp_json_fail(at, error, "\"%.60s\" is missing: give %s.", at.name, wanted);
    return sp_json_fail(at, error, "\"%.60s\" needs %s here.", at.name, wanted);
}

bool sp_json_match(sp_json at, const char *word, const char *what, const char *const *names,
                   int *index, sp_error *error) {
    int nearest = sp_name_nearest(word, names);
    int distance = sp_name_distance(word, names[nearest]);
    if (distance == 0) {
        *index = nearest;
        return true;
    }
    char all[300] = "";
    for (int i = 0; names[i]; i++)
        sp_text_append(all, sizeof all, "%s%s", i ? ", " : "", names[i]);
    char typed[61];
    sp_text_copy(typed, sizeof typed, word);
    if (2 * distance > (int)strlen(typed) && strlen(all) + 4 < sizeof all)
        return sp_json_fail(at, error, "unknown %s \"%s\". The nearest is \"%s\", of: %s.", what,
                            typed, names[nearest], all);
    return sp_json_fail(at, error, "unknown %s \"%s\". Did you mean \"%s\"?", what, typed,
                        names[nearest]);
}

bool sp_json_choice(sp_json at, const char *what, const char *const *names, int *index,
                    sp_error *error) {
    const char *word;
    return sp_json_text(at, &word, error) && sp_json_match(at, word, what, names, index, error);
}

bool sp_json_object(sp_json at, const char *const *keys, sp_error *error) {
    if (!json_is_object(at.value)) return refuse(at, "an object in { }", error);
    sp_json place = at;
    place.spot = nth_value(at.spot, 0);
    for (void *each = json_object_iter(at.value); each;
         each = json_object_iter_next(at.value, each)) {
        int known;
        if (!sp_json_match(place, json_object_iter_key(each), "key", keys, &known, error))
            return false;
        if (sp_json_key(at, keys[known]).spot != place.spot)
            return sp_json_fail(place, error, "this key comes twice in one object.");
        place.spot = skip_value(skip_value(place.spot));
    }
    return true;
}

bool sp_json_list(sp_json at, size_t min, size_t max, sp_error *error) {
    size_t size = json_array_size(at.value);
    if (json_is_array(at.value) && size >= min && size <= max) return true;
    char wanted[80];
    if (min == max)
        snprintf(wanted, sizeof wanted, "a list of %zu in [ ]", max);
    else
        snprintf(wanted, sizeof wanted, "a list of %zu to %zu in [ ]", min, max);
    return refuse(at, wanted, error);
}

static bool read_number(sp_json at, double min, double max, bool whole, double *number,
                        sp_error *error) {
    double value = json_number_value(at.value);
    bool numeric = json_is_number(at.value);
    if (json_is_string(at.value)) {
        int64_t scaled = 0;
        const char *text = json_string_value(at.value);
        sp_number_reading reading = sp_text_number(text, whole ? 0 : 6, &scaled, NULL);
        if (reading == SP_NUMBER_AMBIGUOUS)
            return sp_json_fail(
                at, error, "\"%.60s\" can be read in two ways. Write it like 1500 or 1.5.", text);
        numeric = reading == SP_NUMBER_READ;
        value = (double)scaled / (whole ? 1 : 1e6);
    }
    bool within = value >= min && value <= max;
    if (numeric && within && (!whole || value == (int)value)) {
        *number = value;
        return true;
    }
    char wanted[120];
    snprintf(wanted, sizeof wanted, "a %snumber from %.10g to %.10g", whole ? "whole " : "", min,
             max);
    refuse(at, wanted, error);
    if (numeric && !within)
        sp_text_append(error->text, sizeof error->text, " The nearest is %.10g.",
                       value < min ? min : max);
    return false;
}

bool sp_json_number(sp_json at, double min, double max, double *number, sp_error *error) {
    return read_number(at, min, max, false, number, error);
}

bool sp_json_whole(sp_json at, int min, int max, int *number, sp_error *error) {
    double value;
    if (!read_number(at, min, max, true, &value, error)) return false;
    *number = (int)value;
    return true;
}

bool sp_json_flag(sp_json at, bool *flag, sp_error *error) {
    static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on"};
    const char *word = json_string_value(at.value);
    if (json_is_boolean(at.value)) word = WORDS[json_is_true(at.value)];
    for (int i = 0; word && i < SP_COUNT(WORDS); i++) {
        if (sp_name_distance(word, WORDS[i]) != 0) continue;
        *flag = i % 2;
        return true;
    }
    return refuse(at, "true or false", error);
}

bool sp_json_text(sp_json at, const char **text, sp_error *error) {
    if (!json_is_string(at.value)) return refuse(at, "text in quotes", error);
    *text = json_string_value(at.value);
    return true;
}
