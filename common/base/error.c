#include "common/base/error.h"

void sp_error_set(sp_error *error, const char *format, ...) {
    SP_FORMAT_ARGUMENTS(error->text, sizeof error->text, format);
}

void sp_error_locate(sp_error *error, const char *place) {
    sp_error cause = *error;
    sp_error_set(error, "%.200s: %s", place, cause.text);
}
