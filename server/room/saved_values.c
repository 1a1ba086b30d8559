#include "server/room/saved_values.h"

#include "common/text/text.h"

int64_t sp_saved_number(const json_t *saved, const char *key) {
    return json_integer_value(json_object_get(saved, key));
}

bool sp_saved_flag(const json_t *saved, const char *key) {
    return json_is_true(json_object_get(saved, key));
}

const char *sp_saved_text(const json_t *saved, const char *key) {
    const char *text = json_string_value(json_object_get(saved, key));
    return text ? text : "";
}

static json_t *write_value(const sp_saved_value *row, const void *value) {
    if (row->kind == SP_SAVED_STRING) return json_string(value);
    if (row->kind == SP_SAVED_FLAG) return json_boolean(*(const bool *)value);
    if (row->size == sizeof(uint8_t)) return json_integer(*(const uint8_t *)value);
    return json_integer(row->size == sizeof(int32_t) ? *(const int32_t *)value
                                                     : *(const int64_t *)value);
}

json_t *sp_saved_values_write(const sp_saved_value *table, const void *values) {
    json_t *saved = json_object();
    for (const sp_saved_value *row = table; row->key; row++)
        json_object_set_new(saved, row->key, write_value(row, (const char *)values + row->offset));
    return saved;
}

void sp_saved_values_read(const sp_saved_value *table, void *values, const json_t *saved) {
    for (const sp_saved_value *row = table; row->key; row++) {
        void *value = (char *)values + row->offset;
        int64_t number = sp_saved_number(saved, row->key);
        if (row->kind == SP_SAVED_STRING)
            sp_text_copy(value, row->size, sp_saved_text(saved, row->key));
        else if (row->kind == SP_SAVED_FLAG)
            *(bool *)value = sp_saved_flag(saved, row->key);
        else if (row->size == sizeof(uint8_t))
            *(uint8_t *)value = (uint8_t)number;
        else if (row->size == sizeof(int32_t))
            *(int32_t *)value = (int32_t)number;
        else
            *(int64_t *)value = number;
    }
}
