#include "server/accounts/forbidden_names.h"

#include "common/text/text.h"
#include "server/accounts/name.h"

#include <fnmatch.h>
#include <string.h>

/* The shape with ? and [ escaped, so that only * is special to fnmatch. False if it is too long. */
static bool compile(char compiled[SP_NAME_BYTES], const char *pattern) {
    sp_name_shape shape = sp_name_shape_of(pattern);
    size_t size = 0;
    for (const char *byte = shape.text; *byte; byte++) {
        if (size + 2 >= SP_NAME_BYTES) return false;
        if (strchr("?[\\", *byte)) compiled[size++] = '\\';
        compiled[size++] = *byte;
    }
    compiled[size] = '\0';
    return true;
}

/* The count if there is none. */
static int place_of(const sp_forbidden_names *names, const char *shape) {
    int place = 0;
    while (place < names->count && strcmp(names->shapes[place], shape) != 0)
        place++;
    return place;
}

void sp_forbidden_names_load(sp_database *database, void *data) {
    sp_forbidden_names *names = data;
    sqlite3_stmt *row = SP_QUERY(database, "SELECT pattern FROM forbidden_names ORDER BY rowid");
    while (names->count < SP_MAX_FORBIDDEN_NAMES && sp_next_row(database, row)) {
        sp_text_copy(names->patterns[names->count], SP_NAME_BYTES, sp_column_text(row, 0));
        if (compile(names->shapes[names->count], sp_column_text(row, 0))) names->count++;
    }
}

static void write_pattern(sp_database *database, void *pattern) {
    SP_EXECUTE(database, "REPLACE INTO forbidden_names (pattern) VALUES (?)", SP_TEXT(pattern));
}

static void delete_pattern(sp_database *database, void *pattern) {
    SP_EXECUTE(database, "DELETE FROM forbidden_names WHERE pattern = ?", SP_TEXT(pattern));
}

static bool pass_on(const sp_forbidden_names *names, sp_transaction *change, const char *pattern,
                    sp_error *error) {
    sp_store_job job = {change, .data = pattern, .size = strlen(pattern) + 1};
    return !names->store || sp_store_ask(names->store, &job) ||
           sp_fail(error, "The server is too busy to store that. Try again.");
}

bool sp_forbidden_names_add(sp_forbidden_names *names, const char *pattern, sp_error *error) {
    char shape[SP_NAME_BYTES];
    int characters = sp_text_characters(pattern);
    if (characters < 0 || characters > SP_MAX_NAME_CHARACTERS || !compile(shape, pattern))
        return sp_fail(error, "A forbidden name must be text of at most %d characters.",
                       SP_MAX_NAME_CHARACTERS);
    if (!shape[strspn(shape, "*")])
        return sp_fail(error, "A forbidden name needs a character besides * and blanks.");
    if (place_of(names, shape) < names->count)
        return sp_fail(error, "%s is forbidden already.", pattern);
    if (names->count == SP_MAX_FORBIDDEN_NAMES)
        return sp_fail(error, "At most %d names can be forbidden.", SP_MAX_FORBIDDEN_NAMES);
    if (!pass_on(names, write_pattern, pattern, error)) return false;
    sp_text_copy(names->patterns[names->count], SP_NAME_BYTES, pattern);
    memcpy(names->shapes[names->count++], shape, sizeof shape);
    return true;
}

bool sp_forbidden_names_remove(sp_forbidden_names *names, const char *pattern, sp_error *error) {
    char shape[SP_NAME_BYTES];
    int place = compile(shape, pattern) ? place_of(names, shape) : names->count;
    if (place == names->count) return sp_fail(error, "That name is not on the list.");
    if (!pass_on(names, delete_pattern, names->patterns[place], error)) return false;
    size_t later = (size_t)(--names->count - place) * SP_NAME_BYTES;
    memmove(names->patterns + place, names->patterns + place + 1, later);
    memmove(names->shapes + place, names->shapes + place + 1, later);
    return true;
}

bool sp_forbidden_names_include(const sp_forbidden_names *names, const char *name) {
    if (!names->count) return false;
    sp_name_shape shape = sp_name_shape_of(name);
    for (int i = 0; i < names->count; i++)
        if (fnmatch(names->shapes[i], shape.text, 0) == 0) return true;
    return false;
}
