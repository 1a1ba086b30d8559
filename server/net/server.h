/* The network thread: one libuv loop that accepts clients, feeds the lobby and runs its timers.
 * One port carries raw TCP, HTTP and WebSocket. It belongs to the thread that calls `run`. */
#pragma once

#include "common/os/endpoint.h"
#include "server/agones/agones.h"
#include "server/http/http_request.h"
#include "server/lobby/lobby.h"
#include "server/net/log.h"
#include "server/net/proxies.h"

typedef struct sp_server sp_server;

typedef struct {
    sp_endpoint endpoint;
    sp_game_config lobby;
    sp_site site;
    sp_proxies proxies;
    const sp_logger *logger;   /* must outlive the server */
    int agones_port;           /* of the sidecar, or 0 */
    const char *record_folder; /* or NULL */
    int record_megabytes;      /* 0 is no limit */
} sp_server_config;

/* Ignores the signals that would end or stop the process though nobody asked for that. Call it
 * before the first line is logged. */
void sp_server_ignore_signals(void);

/* Listens, and starts the threads that play matches. The config must outlive the server. */
sp_server *sp_server_create(const sp_server_config *config, sp_error *error);
void sp_server_destroy(sp_server *server);

/* Where it listens, as HOST:PORT, with the port that it was given if it asked for 0. */
const char *sp_server_address(const sp_server *server);
int sp_server_port(const sp_server *server);

/* Serves until a signal, and then says goodbye to everyone. SIGTERM first lets matches finish;
 * SIGINT, SIGQUIT, SIGXCPU or a second SIGTERM aborts them. It goes on after SIGHUP. */
void sp_server_run(sp_server *server);
