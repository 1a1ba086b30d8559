/* Reports this server's state to Agones, through its sidecar. docs/scaling.md gives the rules.
 *
 * Each round reports health, reads the record, and asks for whatever differs from the lobby. So a
 * call that fails needs no retry of its own. It belongs to the network thread. */
#pragma once

#include "server/lobby/lobby.h"

#include <uv.h>

typedef struct sp_agones sp_agones;

/* Reads the sidecar's port from the environment. It is 0 if there is no sidecar. */
bool sp_agones_find_port(int *port, sp_error *error);

typedef struct {
    int port;
    const sp_lobby *lobby;
    sp_time allocation_wait; /* how long an allocation waits for its players */
    sp_time (*now)(void *context);
    void (*log)(void *context, const char *event, const char *message);
    void *context;
} sp_agones_config;

/* Returns NULL when memory runs out. */
sp_agones *sp_agones_create(uv_loop_t *loop, const sp_agones_config *config);

/* Call it once the loop has closed every handle. Accepts NULL. */
void sp_agones_destroy(sp_agones *agones);

/* Call it again and again until it is true: Agones has then been told that the server is done, or
 * could not be. Accepts NULL. */
bool sp_agones_leave(sp_agones *agones);
