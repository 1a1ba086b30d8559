#include "server/http/url.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void sp_url_unescape(char *text) {
    char *out = text;
    for (const char *in = text; *in; in++, out++) {
        bool escape =
            in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2]);
        long byte = escape ? strtol((char[]){in[1], in[2], '\0'}, NULL, 16) : 0;
        *out = (char)(byte ? byte : *in);
        in += byte ? 2 : 0;
    }
    *out = '\0';
}

bool sp_url_parameter(const char *query, const char *name, sp_url_value *value) {
    size_t size = strlen(name);
    while (strncmp(query, name, size) != 0 || query[size] != '=') {
        query = strchr(query, '&');
        if (!query) return false;
        query++;
    }
    query += size + 1;
    snprintf(value->text, sizeof value->text, "%.*s", (int)strcspn(query, "&"), query);
    for (char *plus = value->text; (plus = strchr(plus, '+'));)
        *plus = ' ';
    sp_url_unescape(value->text);
    return true;
}
