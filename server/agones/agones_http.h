/* Calls on an HTTP server on loopback, one at a time. It belongs to the network thread. */
#pragma once

#include "common/base/error.h"

#include <uv.h>

typedef struct sp_sidecar sp_sidecar;

/* `body` is NULL unless the status was 200, and `sidecar->failure` then says why. It may make the
 * next call. */
typedef void sp_sidecar_answer(sp_sidecar *sidecar, const char *body);

struct sp_sidecar {
    int port;
    bool busy;
    int status; /* libuv's */
    sp_error failure;
    sp_sidecar_answer *answer;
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
void sp_sidecar_init(sp_sidecar *sidecar, uv_loop_t *loop, int port);

/* Answers later, and within two seconds. `line` is a method and a path. */
void sp_sidecar_call(sp_sidecar *sidecar, const char *line, const char *json,
                     sp_sidecar_answer *answer);

/* The body of a whole response, or NULL unless its status is 200. */
const char *sp_sidecar_body(const char *response, sp_error *error);
