/* Connections, rooms and who is sent what: bytes and the time in, bytes out.
 *
 * The lobby touches no socket, clock or thread. Its caller supplies those as `sp_services`, so a
 * test can run it on a fake clock and fake pipes. It belongs to one thread, and no service may call
 * back into it. */
#pragma once

#include "server/maps/catalog.h"
#include "server/match/live.h"

typedef struct sp_lobby sp_lobby;
typedef struct sp_connection sp_connection;

typedef struct {
    /* Returns true if the socket took the whole packet. Otherwise the service holds the packet,
     * finishes it later, and then calls `sp_lobby_writable`; no write comes in between. */
    bool (*write)(void *socket, sp_packet *packet);
    /* The connection is gone. The service sends `goodbye` if it can (it may be NULL), and closes.
     */
    void (*close)(void *socket, sp_packet *goodbye);
    /* Runs the match, and calls `sp_lobby_advance` when it has news. False if it cannot. */
    bool (*play)(void *context, sp_live *live);
    void (*random)(void *context, void *bytes, size_t size); /* fit for secrets */
    void (*log)(void *context, const char *line);
    void (*log_result)(void *context, const char *json);
    void *context;
} sp_services;

/* What a host of a room may choose. */
typedef struct {
    const sp_named_map *map;
    int teams;
    sp_rules rules;
} sp_settings;

typedef struct {
    int max_connections;
    int max_per_address; /* 0 means the default, from which loopback is exempt */
    int max_rooms;
    int max_cells; /* of all matches in play */
    int max_leaves;
    sp_time handshake_time, silence_time, seat_time;
} sp_limits;

extern const sp_option SP_LIMIT_OPTIONS[];

typedef struct {
    const sp_catalog *catalog; /* must outlive the lobby and its matches */
    sp_settings settings;      /* of `main`, and of each new room to begin with */
    sp_arena *arena;           /* for those settings; may be NULL */
    int bots;                  /* in `main`; with one for every team it plays by itself */
    sp_bot_kind bot;
    uint64_t seed; /* of the first match; each later one adds 1 */
    sp_simd simd;
    const char *operator_token; /* may be NULL */
    sp_limits limits;
} sp_lobby_config;

typedef struct {
    uint8_t bytes[16]; /* whatever tells one client's machine from another's */
    bool loopback;
    char text[48];
} sp_address;

/* Returns NULL when memory runs out. */
sp_lobby *sp_lobby_create(const sp_lobby_config *config, const sp_services *services, sp_time now);
void sp_lobby_destroy(sp_lobby *lobby);

/* Returns NULL if the newcomer was turned away, and so has been closed already. */
sp_connection *sp_lobby_connect(sp_lobby *lobby, void *socket, const sp_address *address,
                                sp_time now);

/* Any of these may close any connection, including this one. */
void sp_lobby_receive(sp_connection *connection, sp_bytes input, sp_time now);
void sp_lobby_writable(sp_connection *connection, sp_time now);
void sp_lobby_lost(sp_connection *connection, sp_time now);

/* Passes on what the matches have sent, and does what is due. Returns when to call it next, unless
 * a connection or a match comes first; that is SP_NEVER on an idle server. */
sp_time sp_lobby_advance(sp_lobby *lobby, sp_time now);

/* Aborts the matches. Once their results are out, `sp_lobby_advance` says goodbye to everyone. */
void sp_lobby_shut_down(sp_lobby *lobby, sp_time now);
bool sp_lobby_is_finished(const sp_lobby *lobby);
