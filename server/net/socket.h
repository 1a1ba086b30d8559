/* Clients' sockets. The first byte tells raw TCP from HTTP, and HTTP may become WebSocket. The
 * lobby sees the same stream of bytes either way. All of this is on the network thread. */
#pragma once

#include "server/lobby/lobby.h"
#include "server/net/http.h"
#include "server/net/proxies.h"

#include <sys/queue.h>
#include <uv.h>

enum { SP_MOST_PARTING = 1024 };

typedef struct sp_socket sp_socket;

typedef struct {
    sp_lobby *lobby;
    sp_site site;
    sp_proxies proxies;
    /* Sockets that the lobby is done with, oldest first. Each stays until its client has read the
     * last bytes and closed, since closing on unread input would reset the connection and lose the
     * goodbye. When there are too many, the oldest goes at once. */
    TAILQ_HEAD(, sp_socket) parting;
    int parting_count, most_parting;
    uint8_t input[1 << 14];
} sp_sockets;

void sp_sockets_init(sp_sockets *sockets, const sp_site *site);
void sp_sockets_accept(sp_sockets *sockets, uv_stream_t *listener);

/* Closes the parting sockets whose time is up, and returns when the next one's is. */
sp_time sp_sockets_sweep(sp_sockets *sockets, sp_time now);

/* The lobby's services. */
bool sp_socket_write(void *socket, sp_packet *packet);
void sp_socket_close(void *socket, sp_packet *goodbye);
