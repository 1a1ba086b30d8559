/* What the operator has set, and what the machine provides. Rooms, sessions and the lobby share one
 * context. No service may call back into any of them. */
#pragma once

#include "server/accounts/accounts.h"
#include "server/live/live_match.h"
#include "server/replay/recorder_ops.h"
#include "server/replay/replay.h"
#include "server/room/limits.h"
#include "server/room/settings.h"
#include "server/store/store.h"
#include "server/viewer/viewer.h"

typedef struct {
    sp_write_function *write; /* see viewer.h */
    /* The session is gone. Sends `goodbye`, which may be NULL, if it can, and closes. */
    void (*close)(void *socket, sp_packet *goodbye);
    /* Runs the match, and has the rooms updated when it has news. False if it cannot. */
    bool (*play)(void *context, sp_live_match *live);
    void (*random)(void *context, void *bytes, size_t size); /* fit for secrets */
    int64_t (*unix_time)(void *context);                     /* in seconds */
    void (*log_text)(void *context, const char *line);
    void (*log_json)(void *context, const char *object);
    void *context;
    /* The rest may be left zeroed. */
    /* Calls `work` on another thread, then has the rooms updated. If NULL, `work` runs at once. */
    void (*run_background_job)(void *context, void (*work)(void *argument), void *argument);
    sp_recorder_ops recordings;
    sp_store *store;                     /* the lobby passes its answers on */
    void (*wake_webhook)(void *context); /* a result waits for it in the store */
    bool keeps_rooms;                    /* in the store, and brings back those that are there */
    sp_metrics *metrics;
} sp_services;

typedef struct {
    const sp_catalog *catalog; /* must outlive the rooms and their matches */
    sp_room_plan main;         /* new rooms start with its settings, kind of bot and delay too */
    sp_layout *layout;         /* for those settings; may be NULL */
    uint64_t seed;             /* of the first match; each later one adds 1 */
    sp_simd simd;
    const char *operator_token; /* may be NULL */
    sp_limits limits;

    /* Zero leaves each of these out. What they point to must outlive the rooms. */
    sp_settings ordinary;      /* what new rooms start with in place of those of an arena `main` */
    sp_replay *replay;         /* `main` replays this, and plays no matches */
    const sp_room_plan *rooms; /* besides `main`, each with a name of its own */
    int room_count;
    sp_bytes effects; /* compiled */
    int cores;        /* that threads and budgets are sized for */
    bool allows_uploads;
    bool logs_json;
} sp_game_config;

static inline const sp_settings *sp_default_settings(const sp_game_config *config) {
    return config->main.settings.arena ? &config->ordinary : &config->main.settings;
}

typedef struct {
    sp_game_config config;
    sp_services services;
    sp_packet *effects; /* the message; may be NULL */
    sp_time now;
    sp_accounts *accounts;
} sp_game_context;
