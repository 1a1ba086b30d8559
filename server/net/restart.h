/* `spate admin restart`. It first reads the settings again, on libuv's pool, since a server that
 * stopped for a bad file could not come back. Then it suspends the lobby, which ends the loop. */
#pragma once

#include "server/admin/request.h"
#include "server/net/server.h"
#include "server/net/socket.h"

/* Starts zeroed but for the members above the line, and must stay where it is. */
typedef struct {
    const sp_server_config *config;
    sp_sockets *sockets;
    void (*wake)(void *context); /* has the lobby updated */
    void *context;
    const char *obstacle; /* why this server cannot restart, or NULL */
    /* ---------- */
    sp_admin_request *request; /* while one is under way */
    bool suspended;
    uv_work_t work;
    sp_reload_report report;
    bool loads;
} sp_restart;

/* Answers the request, now or later. */
void sp_restart_ask(sp_restart *restart, uv_loop_t *loop, sp_admin_request *request);

/* Call it when the loop has ended, before the lobby is destroyed. Returns whether the program is to
 * be run again, which it is not once a signal has `stopped` it. */
bool sp_restart_finish(sp_restart *restart, bool stopped);
