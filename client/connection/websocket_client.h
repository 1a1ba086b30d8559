/* A client's end of a WebSocket, between a link and its socket. It touches no socket itself. */
#pragma once

#include "client/connection/link.h"
#include "common/os/endpoint.h"

typedef struct sp_websocket_client sp_websocket_client;

/* Starts with the request for /ws in its output. Returns NULL when memory runs out. */
sp_websocket_client *sp_websocket_client_create(sp_link *link, const sp_endpoint *endpoint);
void sp_websocket_client_destroy(sp_websocket_client *websocket);

/* Passes what the server's frames hold to the link. A fault ends the link, which then says why. */
void sp_websocket_client_receive(sp_websocket_client *websocket, sp_bytes input, sp_time now);

/* What waits to go to the server, with the link's output wrapped, and how much of that has gone. */
sp_bytes sp_websocket_client_output(sp_websocket_client *websocket);
void sp_websocket_client_sent(sp_websocket_client *websocket, size_t size);
