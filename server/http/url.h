/* The escapes and the query of a request's target. */
#pragma once

#include <stdbool.h>

/* An escape that is broken, or stands for a zero, stays as it is. */
void sp_url_unescape(char *text);

typedef struct {
    char text[320];
} sp_url_value;

/* Finds the first `name=value` in a query such as "a=1&b=2", and unescapes the value. One that is
 * too long is cut. */
bool sp_url_parameter(const char *query, const char *name, sp_url_value *value);
