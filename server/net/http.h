/* Answers one HTTP request: with a file of the web client, or by opening a WebSocket at /ws.
 * Bytes in, bytes out. Only GET and HEAD are served, and the connection closes afterwards. */
#pragma once

#include "common/base/embedded.h"
#include "common/wire/bytes.h"

#include <stdbool.h>

enum { SP_MOST_REQUEST_BYTES = 16 << 10 };

typedef struct {
    const sp_embedded *files; /* "/" is index.html */
    /* Pages from these origins, between commas, may open game sockets, as well as the server's
     * own. "*" allows any. May be NULL. */
    const char *allowed_origins;
} sp_site;

typedef struct {
    sp_bytes head; /* lasts as long as the `sp_http` */
    sp_bytes body; /* lasts for ever */
    bool upgrade;
} sp_http_response;

typedef struct sp_http sp_http;

/* Returns NULL when memory runs out. The site must outlive it. */
sp_http *sp_http_create(const sp_site *site);
void sp_http_destroy(sp_http *http);

/* Takes bytes from the front of `input`. Returns true, once, when there is a response. */
bool sp_http_read(sp_http *http, sp_bytes *input, sp_http_response *response);
