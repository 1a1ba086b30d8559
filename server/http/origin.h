/* Which requests a page of another site may have made a browser send. Pure. */
#pragma once

#include "common/base/error.h"

typedef struct {
    /* Origins, between commas, that count as the server's own. "*" is any. May be NULL. */
    const char *allowed;
    /* If the server listens on loopback, the name that it was told to listen on. Else NULL. */
    const char *loopback_name;
} sp_origin_policy;

/* Each is empty if the request has no such header. */
typedef struct {
    const char *host, *origin;
    bool proxied; /* a proxy sent it, and not a browser */
} sp_request_source;

/* Any site can point a name of its own at 127.0.0.1 (DNS rebinding), so a server on loopback
 * answers only to names that no stranger controls. The error gives the cure. */
bool sp_origin_check_host(const sp_origin_policy *policy, const sp_request_source *source,
                          sp_error *error);

/* For a WebSocket, which a browser opens for a page of any site. */
bool sp_origin_check_socket(const sp_origin_policy *policy, const sp_request_source *source,
                            sp_error *error);
