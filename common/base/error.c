#include "common/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void sp_error_set(sp_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
}

void sp_error_locate(sp_error *error, const char *place) {
    sp_error cause = *error;
    sp_error_set(error, "%.200s: %s", place, cause.text);
}
