/* Copies a struct's plain members to and from a JSON object, by a table. A key is its member's
 * name, so after renaming a member, give its row the old key. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A table ends with one that has no key. */
typedef struct {
    const char *key;
    size_t offset, size;
    enum { SP_SAVED_NUMBER, SP_SAVED_FLAG, SP_SAVED_STRING } kind;
} sp_saved_value;

/* For a bool, or a whole number of 1, 4 or 8 bytes. */
#define SP_SAVED(type, member)                                        \
    {                                                                 \
#member, offsetof(type, member), sizeof(((type *)0)->member), \
            _Generic(((type *)0)->member, bool                        \
                     : SP_SAVED_FLAG, default                         \
                     : SP_SAVED_NUMBER)                               \
    }
#define SP_SAVED_TEXT(type, member) \
    { #member, offsetof(type, member), sizeof(((type *)0)->member), SP_SAVED_STRING }

/* Returns NULL when memory runs out. */
json_t *sp_saved_values_write(const sp_saved_value *table, const void *values);
void sp_saved_values_read(const sp_saved_value *table, void *values, const json_t *saved);

/* Each gives zero, or an empty text, for what is missing. `saved` may be NULL. */
int64_t sp_saved_number(const json_t *saved, const char *key);
bool sp_saved_flag(const json_t *saved, const char *key);
const char *sp_saved_text(const json_t *saved, const char *key);
