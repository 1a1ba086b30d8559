/* Reads JSON files that people write. jansson parses them; this adds each value's position, so that
 * a wrong value gets a line and a column, as wrong syntax does.
 *
 * Keys and choices are compared by `sp_name_distance`. Numbers and flags may be text, such as
 * "60k". A check returns false and sets the error if the value is not as asked. Errors read
 * "line 3, column 14: cause", and the caller adds the file's name with `sp_error_locate`. */
#pragma once

#include "common/text/text.h"

#include <jansson.h>

/* A value and its position. It lasts as long as its file. */
typedef struct {
    json_t *value;           /* NULL for a member that is absent */
    const char *name;        /* its key, or that of the list it is in */
    const char *text, *spot; /* the whole file, and where the value starts */
} sp_json;

typedef struct {
    sp_json root;
    char *text;
} sp_json_file;

/* Reads a file as `sp_file_read_text` does. A key may not come twice in one object. On failure
 * there is nothing to close. */
bool sp_json_open(sp_json_file *file, const char *path, sp_error *error);
bool sp_json_parse(sp_json_file *file, const char *text, size_t size, sp_error *error);
void sp_json_close(sp_json_file *file);

/* An absent value has its parent's position. Each takes time in proportion to the parent's text,
 * so check a list's length before walking it. */
sp_json sp_json_member(sp_json object, const char *key);
sp_json sp_json_item(sp_json list, size_t index);

/* The position of a member's key, for an error about it. */
sp_json sp_json_key(sp_json object, const char *key);

/* Sets an error at a value's position, and is false. */
#define sp_json_fail(at, error, ...) \
    (sp_error_set(error, __VA_ARGS__), sp_json_locate(at, error), false)
static inline void sp_json_locate(sp_json at, sp_error *error) {
    sp_text_locate(at.text, at.spot, error);
}

/* An object with no keys but `keys`, which ends with NULL. An unknown one gets the nearest. */
bool sp_json_object(sp_json at, const char *const *keys, sp_error *error);
bool sp_json_list(sp_json at, size_t min, size_t max, sp_error *error);
bool sp_json_number(sp_json at, double min, double max, double *number, sp_error *error);
bool sp_json_whole(sp_json at, int min, int max, int *number, sp_error *error);
bool sp_json_flag(sp_json at, bool *flag, sp_error *error);
bool sp_json_text(sp_json at, const char **text, sp_error *error);

/* Text that is one of `names`. `what` is a noun for the error, such as "aura". */
bool sp_json_choice(sp_json at, const char *what, const char *const *names, int *index,
                    sp_error *error);

/* The same for a word from elsewhere, such as a key. The error has the position of `at`. */
bool sp_json_match(sp_json at, const char *word, const char *what, const char *const *names,
                   int *index, sp_error *error);
