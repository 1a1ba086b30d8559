/* Errors are return values. A function that can fail on bad input takes an `sp_error`, fills it
 * with words fit to show a user (the cause, and the cure where there is one), and returns false
 * or NULL. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define SP_PRINTF(text, first) __attribute__((format(printf, text, first)))

typedef struct {
    char text[512];
} sp_error;

/* In a function that takes `format, ...`: writes that as text, cut to `capacity`. */
#define SP_FORMAT_ARGUMENTS(text, capacity, format)   \
    do {                                              \
        va_list arguments;                            \
        va_start(arguments, format);                  \
        vsnprintf(text, capacity, format, arguments); \
        va_end(arguments);                            \
    } while (0)

/* Fills in the error. Text that does not fit is cut. */
SP_PRINTF(2, 3) void sp_error_set(sp_error *error, const char *format, ...);

/* Fills in the error and is false, so that a failure is one line: `return sp_fail(error, ...)`. */
#define sp_fail(...) (sp_error_set(__VA_ARGS__), false)

/* Fills in "out of memory." and returns NULL. */
static inline void *sp_out_of_memory(sp_error *error) {
    sp_error_set(error, "out of memory.");
    return NULL;
}

/* Puts "place: " before the text. */
void sp_error_locate(sp_error *error, const char *place);
