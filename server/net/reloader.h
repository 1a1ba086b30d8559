/* Reads the server's settings and files again, on libuv's pool, and then puts them in force on the
 * network thread. It frees each earlier config once no room or match uses its maps. */
#pragma once

#include "server/admin/request.h"
#include "server/net/server.h"
#include "server/net/socket.h"

enum { SP_MAX_RELOAD_ASKERS = 8 };

typedef struct {
    struct {
        sp_reload_callback *done;
        void *asker;
    } each[SP_MAX_RELOAD_ASKERS];
    int count;
} sp_reload_askers;

/* It must stay where it is. */
typedef struct {
    const sp_server_config *first;
    sp_sockets *sockets;
    uv_work_t work;
    uv_timer_t sweep;
    void (*wake)(void *context); /* has the lobby updated */
    void *context;
    bool loading, asked;
    sp_reload_askers waiting, served;
    sp_server_config *loaded; /* the pool's while it is loading, as is the report */
    sp_reload_report report;
    struct sp_kept_config *kept; /* the one in force comes first */
} sp_reloader;

void sp_reloader_init(sp_reloader *reloader, uv_loop_t *loop, const sp_server_config *first,
                      sp_sockets *sockets, void (*wake)(void *context), void *context);

/* Call it once the lobby, the matches and the loop are gone. */
void sp_reloader_destroy(sp_reloader *reloader);

/* The outcome is logged, and passed to `done` unless that is NULL. A reload that is under way may
 * have missed a change, so another follows it. Returns false if too many wait for an answer. */
bool sp_reloader_ask(sp_reloader *reloader, sp_reload_callback *done, void *asker);
