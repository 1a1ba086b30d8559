/* An HTTP client for a server on loopback, which makes one request at a time.
 * It belongs to the network thread. */
#pragma once

#include "common/base/error.h"

#include <uv.h>

typedef struct sp_agones_http sp_agones_http;

/* `body` is NULL unless the status was 200, and `sidecar->failure` then says why. It may make the
 * next call. */
typedef void sp_agones_http_callback(sp_agones_http *sidecar, const char *body);

struct sp_agones_http {
    int port;
    bool busy;
    int status; /* libuv's */
    sp_error failure;
    sp_agones_http_callback *answer;
    uv_timer_t deadline;
    uv_tcp_t tcp;
    uv_connect_t connect;
    uv_write_t write;
    char request[256];
    size_t received;
    char response[1 << 18];
};

/* It must stay where it is until the loop has closed every handle. No answer comes after that
 * closing has begun. */
void sp_agones_http_init(sp_agones_http *sidecar, uv_loop_t *loop, int port);

/* Answers later, and within two seconds. `line` is a method and a path. */
void sp_agones_http_call(sp_agones_http *sidecar, const char *line, const char *json,
                         sp_agones_http_callback *answer);

/* The body of a whole response, or NULL unless its status is 200. */
const char *sp_agones_http_body(const char *response, sp_error *error);
