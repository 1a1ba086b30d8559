/* Connections, rooms and who is sent what: bytes and the time in, bytes out.
 *
 * The lobby touches no socket, clock or thread. Its caller supplies those as `sp_services`, so a
 * test can run it on a fake clock and fake pipes. It belongs to one thread, and no service may call
 * back into it. */
#pragma once

#include "server/live/live_match.h"
#include "server/maps/catalog.h"
#include "server/replay/recorder_ops.h"
#include "server/replay/replay.h"

typedef struct sp_lobby sp_lobby;
typedef struct sp_connection sp_connection;

typedef struct {
    /* Returns true if the socket took the whole packet. Otherwise the service holds the packet,
     * finishes it later, and then calls `sp_lobby_writable`; no write comes in between. */
    bool (*write)(void *socket, sp_packet *packet);
    /* The connection is gone. The service sends `goodbye` if it can (it may be NULL), and closes.
     */
    void (*close)(void *socket, sp_packet *goodbye);
    /* Runs the match, and calls `sp_lobby_update` when it has news. False if it cannot. */
    bool (*play)(void *context, sp_live_match *live);
    void (*random)(void *context, void *bytes, size_t size); /* fit for secrets */
    void (*log_text)(void *context, const char *line);
    void (*log_json)(void *context, const char *object);
    void *context;
    /* The rest may be left zeroed. */
    /* Calls `work` on another thread, and then `sp_lobby_update`. Without it the lobby does the
     * work. */
    void (*run_background_job)(void *context, void (*work)(void *argument), void *argument);
    sp_recorder_ops archive;
    sp_metrics *metrics;
} sp_services;

/* What a host of a room may choose. */
typedef struct {
    const sp_named_map *map;
    int teams;
    sp_rules rules;
    uint64_t given_rules; /* a bit for each that somebody chose, and that no map's own overrides */
} sp_settings;

/* Changes the map, and with it the rules that come from a map. `settings->map` may be NULL. */
void sp_settings_set_map(sp_settings *settings, const sp_named_map *map);

enum { SP_MAX_DELAY_SECONDS = 120, SP_MAX_UPLOAD_BYTES = 4 << 20 };

/* A room that stands even when it is empty, and then goes back to this. */
typedef struct {
    const char *name;
    const char *password; /* may be NULL */
    bool unlisted;
    sp_settings settings;
    int bots; /* with one for every team it plays by itself */
    sp_bot_kind bot;
    int spectator_delay; /* seconds */
    /* Each match takes the next of these, until a host picks a map. */
    const sp_named_map *const *rotation;
    int rotation_count;
} sp_room_plan;

typedef struct {
    int max_connections;
    int max_per_address; /* 0 means the default, from which loopback is exempt */
    int max_rooms;
    int max_cells; /* of all matches in play */
    int max_leaves;
    int max_replays;    /* rooms */
    int max_broadcasts; /* rooms */
    int max_upload_cells;
    sp_time handshake_time, silence_time, seat_time, idle_time, pause_time, drain_time;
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

    /* Zero leaves each of these out. What they point to must outlive the lobby. */
    int spectator_delay;                 /* as `settings` */
    const sp_named_map *const *rotation; /* of `main` */
    int rotation_count;
    sp_replay *replay;         /* `main` replays this, and plays no matches */
    const sp_room_plan *rooms; /* besides `main`, each with a name of its own */
    int room_count;
    sp_bytes effects; /* compiled */
    int cores;        /* that threads and budgets are sized for */
    bool allows_uploads;
    bool logs_json;
} sp_lobby_config;

typedef struct {
    uint8_t bytes[16]; /* whatever tells one client's machine from another's */
    bool loopback;
    bool pending; /* it is a proxy's, and `sp_lobby_identify` will give the client's */
    char text[48];
} sp_address;

/* Returns NULL when memory runs out. */
sp_lobby *sp_lobby_create(const sp_lobby_config *config, const sp_services *services, sp_time now);
void sp_lobby_destroy(sp_lobby *lobby);

/* Returns NULL if the newcomer was turned away, and so has been closed already. */
sp_connection *sp_lobby_connect(sp_lobby *lobby, void *socket, const sp_address *address,
                                sp_time now);

/* Gives a connection with a pending address its true one, before any input. If that is over its
 * limit, the connection is closed. */
void sp_lobby_identify(sp_connection *connection, const sp_address *address, sp_time now);

/* Any of these may close any connection, including this one. */
void sp_lobby_receive(sp_connection *connection, sp_bytes input, sp_time now);
void sp_lobby_writable(sp_connection *connection, sp_time now);
void sp_lobby_lost(sp_connection *connection, sp_time now);

/* Passes on what the matches have sent, and does what is due. Returns when to call it next, unless
 * a connection or a match comes first; that is SP_NEVER on an idle server. */
sp_time sp_lobby_update(sp_lobby *lobby, sp_time now);

/* Writes to a few of the spectators whose turn has come. Returns when the next is due, which may
 * be in the past, or SP_NEVER. Any other call may make that sooner, so make this one before every
 * wait. */
sp_time sp_lobby_flush_batches(sp_lobby *lobby, sp_time now);

/* Starts no more matches, and shuts down once those that have somebody in their room are over, or
 * after the limits' `drain_time`. */
void sp_lobby_drain(sp_lobby *lobby, sp_time now);

/* Aborts the matches. Once their results are out, `sp_lobby_update` says goodbye to everyone. */
void sp_lobby_shut_down(sp_lobby *lobby, sp_time now);
bool sp_lobby_is_finished(const sp_lobby *lobby);

/* Who is here. A player whose seat is kept counts. */
typedef struct {
    int rooms; /* that have somebody in them */
    int players;
    bool closing;
} sp_attendance;
sp_attendance sp_lobby_attendance(const sp_lobby *lobby);

/* An answer over HTTP. */
typedef struct {
    int status;
    const char *type, *cache_control;
    sp_packet *body;          /* the caller releases it; NULL if `file` is the body */
    char file[SP_PATH_BYTES]; /* a path, or empty */
} sp_page;

/* Answers /healthz, /metrics, /maps/, /recordings/ and /live/, and returns false for other paths.
 * `path` has been unescaped. */
bool sp_lobby_page(sp_lobby *lobby, const char *path, sp_page *page, sp_time now);
