/* All the rooms of a server, and what they share: its maps, limits and budget.
 * It touches no socket, clock or thread, and belongs to the network thread, as its rooms do. */
#pragma once

#include "server/replay/recorder_ops.h"
#include "server/replay/replay.h"
#include "server/room/limits.h"
#include "server/room/room.h"

#define SP_MAIN_ROOM "main"

enum { SP_MAX_UPLOAD_BYTES = 4 << 20 };

typedef struct sp_room_registry sp_room_registry;

/* What rooms need of the machine. No function may call back into a room. */
typedef struct {
    /* Runs the match, and has the rooms updated when it has news. Returns false if it cannot. */
    bool (*play)(void *context, sp_live_match *live);
    void (*random)(void *context, void *bytes, size_t size); /* fit for secrets */
    /* Calls `work` on another thread. Without it the work is done at once. */
    void (*run_background_job)(void *context, void (*work)(void *argument), void *argument);
    void *context;
} sp_room_services;

/* All that it points to must outlive the registry, and the catalog must outlive the matches. */
typedef struct {
    const sp_time *now;
    const sp_catalog *catalog;
    const sp_limits *limits;
    const sp_recorder_ops *recordings; /* to look up those that are replayed */
    sp_room_plan defaults;             /* of a room that a client makes */
    sp_arena *arena;                   /* for those settings; may be NULL */
    sp_packet *effects;                /* may be NULL */
    sp_metrics *metrics;               /* may be NULL */
    uint64_t seed;                     /* of the first match; each later one adds 1 */
    sp_simd simd;
    int cores;
    bool allows_uploads;
    sp_room_services services;
    void (*on_event)(void *listener, const sp_room_event *event);
    void *listener;
} sp_room_registry_config;

/* Returns NULL when memory runs out. */
sp_room_registry *sp_room_registry_create(const sp_room_registry_config *config);
void sp_room_registry_destroy(
    sp_room_registry *registry); /* accepts NULL; everybody must have left */

/* Opens a persistent room, which replays `replay` unless that is NULL. The plan must outlive it.
 * Returns false when memory runs out. */
bool sp_room_registry_open(sp_room_registry *registry, const sp_room_plan *plan, sp_replay *replay);

/* Makes the room that a client asks for, or else disconnects the client and returns NULL.
 * A name that is empty gets one that is hard to guess. */
sp_room *sp_room_registry_make(sp_room_registry *registry, const sp_client *maker,
                               spate_Join *join);

/* Finds a room by any name that looks like its own, or returns NULL. */
sp_room *sp_room_registry_find(const sp_room_registry *registry, const char *name);

/* The `RoomList` messages as one packet, or NULL when memory runs out. Says how many rooms they
 * list. */
sp_packet *sp_room_registry_list(const sp_room_registry *registry, bool with_unlisted,
                                 uint32_t *total);

/* Updates the rooms that have news, or with `all` every room, and destroys those that are done.
 * Returns whether any room waits on the clock. */
bool sp_room_registry_update(sp_room_registry *registry, bool all);

/* `saturated` means that the tickers have no time for another match. */
void sp_room_registry_set_load(sp_room_registry *registry, int shed_level, bool saturated);

/* After this no match or room starts. With `abort`, the matches in play are aborted too. */
void sp_room_registry_close(sp_room_registry *registry, bool abort);

/* Gives delayed spectators the results that they wait for, in the rooms whose match is over. */
void sp_room_registry_end_delays(sp_room_registry *registry);

typedef struct {
    int rooms, occupied_rooms;
    int matches;         /* in play, without replays */
    int live_matches;    /* with replays */
    int watched_matches; /* whose end somebody has yet to see */
    int players, kept_seats, spectators;
} sp_room_totals;
sp_room_totals sp_room_registry_totals(const sp_room_registry *registry);
