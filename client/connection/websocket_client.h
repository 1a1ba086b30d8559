/* A client's end of a WebSocket, between a link and its socket. It touches no socket itself. */
#pragma once

#include "client/connection/link.h"
#include "common/os/endpoint.h"

typedef struct sp_tunnel sp_tunnel;

/* Starts with the request for /ws in its output. Returns NULL when memory runs out. */
sp_tunnel *sp_tunnel_create(sp_link *link, const sp_endpoint *endpoint);
void sp_tunnel_destroy(sp_tunnel *tunnel);

/* Passes what the server's frames hold to the link. A fault ends the link, which then says why. */
void sp_tunnel_receive(sp_tunnel *tunnel, sp_bytes input, sp_time now);

/* What waits to go to the server, with the link's output wrapped, and how much of that has gone. */
sp_bytes sp_tunnel_output(sp_tunnel *tunnel);
void sp_tunnel_sent(sp_tunnel *tunnel, size_t size);
