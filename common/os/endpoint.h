/* HOST:PORT, as users type it. */
#pragma once

#include "common/base/error.h"

#define SP_DEFAULT_PORT "7447"
#define SP_DEFAULT_ENDPOINT "127.0.0.1:" SP_DEFAULT_PORT

typedef struct {
    char host[256];
    char port[6];
} sp_endpoint;

/* Takes HOST, HOST:PORT, :PORT, [IPV6]:PORT, or a link that starts with http://. */
bool sp_endpoint_parse(sp_endpoint *endpoint, const char *text, sp_error *error);
