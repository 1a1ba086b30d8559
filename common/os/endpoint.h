/* HOST:PORT or a link, as users type it. */
#pragma once

#include "common/base/error.h"

#define SP_DEFAULT_PORT "7447"
#define SP_DEFAULT_ENDPOINT "127.0.0.1:" SP_DEFAULT_PORT

typedef struct {
    char host[256];
    char port[6];
    bool tls, websocket;
    char folder[256];    /* of a link's path, without the first slash: empty, or such as "game/" */
    const char *ca_file; /* whom to trust in place of the system's authorities; the caller's */
} sp_endpoint;

/* Takes HOST, HOST:PORT, :PORT or [IPV6]:PORT, perhaps in a link. http:// is plain TCP, tls:// is
 * that in TLS, ws:// is a WebSocket, and wss:// and https:// are a WebSocket in TLS. */
bool sp_endpoint_parse(sp_endpoint *endpoint, const char *text, sp_error *error);
