/* Carries a link over TCP, on the caller's libuv loop and thread. The caller owns the memory, and
 * should ignore SIGPIPE. However the connection ends, the link says why. */
#pragma once

#include "client/link/link.h"
#include "common/base/endpoint.h"

#include <uv.h>

typedef struct {
    sp_link *link;
    sp_endpoint endpoint;
    uint64_t bytes_received;
    uv_tcp_t tcp;
    uv_timer_t timer;
    uv_connect_t connecting;
    struct addrinfo *addresses, *next_address;
    int last_error;
    bool connected, closed;
    uint8_t input[1 << 14];
} sp_dial;

/* Looks the host up, which may take a moment, and starts to connect. The dial keeps the loop alive
 * until the link closes or `sp_dial_close` is called; it must stay in memory until the loop has run
 * once after that. */
void sp_dial_open(sp_dial *dial, uv_loop_t *loop, const sp_endpoint *endpoint, sp_link *link);

/* Sends what the link has waiting. Needed only for what is sent from outside `on_message`. */
void sp_dial_flush(sp_dial *dial);

/* Sends what it can, and closes. It may be called more than once. */
void sp_dial_close(sp_dial *dial);
