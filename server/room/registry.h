/* All the rooms of a server, and what they share: its maps, limits and budget.
 * It touches no socket, clock or thread, and belongs to the network thread, as its rooms do. */
#pragma once

#include "server/room/context.h"
#include "server/room/room.h"

#define SP_MAIN_ROOM "main"

enum { SP_MAX_UPLOAD_BYTES = 4 << 20 };

typedef struct sp_room_registry sp_room_registry;

typedef void sp_room_listener(void *listener, const sp_room_event *event);

/* Opens `main`, the other persistent rooms, and those that the store has kept. The context must
 * outlive the registry. Returns NULL when memory runs out. */
sp_room_registry *sp_room_registry_create(const sp_game_context *context,
                                          sp_room_listener *on_event, void *listener);
void sp_room_registry_destroy(
    sp_room_registry *registry); /* accepts NULL; everybody must have left */

/* Makes the room that a client asks for, or else disconnects the client and returns NULL.
 * A name that is empty gets one that is hard to guess. */
sp_room *sp_room_registry_make(sp_room_registry *registry, const sp_client *maker,
                               spate_Join *join);

/* Whether a client may look for a quick match. */
bool sp_room_registry_check_search(const sp_room_registry *registry, const sp_client *client,
                                   sp_error *error);

/* How many teams a new room has. */
int sp_room_registry_default_teams(const sp_room_registry *registry);

/* Makes a rated room for these players, and sends each the way in. Returns false, having sent
 * nothing, if the server has no room for it now. */
bool sp_room_registry_make_rated(sp_room_registry *registry, const sp_client *players, int count);

/* Finds a room by any name that looks like its own, or returns NULL. */
sp_room *sp_room_registry_find(const sp_room_registry *registry, const char *name);

/* Updates the rooms that have news, or with `all` every room, and destroys those that are done.
 * Returns whether any room waits on the clock. */
bool sp_room_registry_update(sp_room_registry *registry, bool all);

/* `saturated` means that the tickers have no time for another match. */
void sp_room_registry_set_load(sp_room_registry *registry, sp_shedding shedding, bool saturated);

/* Follows a change of the context's config, while the old one is still there. Persistent rooms
 * open, get their passwords and become ordinary rooms at once, and take new settings between
 * matches. */
bool sp_room_registry_check_reload(const sp_room_registry *registry, const sp_game_config *config,
                                   sp_error *error);
void sp_room_registry_reload(sp_room_registry *registry, bool new_effects);
bool sp_room_registry_uses(const sp_room_registry *registry, const sp_catalog *catalog);

/* After this no match or room starts. With `abort`, the matches in play are aborted too. */
void sp_room_registry_close(sp_room_registry *registry, bool abort);

/* Pauses the matches that will come back after a restart. They are aborted no more, and no longer
 * count as live. */
void sp_room_registry_suspend(sp_room_registry *registry);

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
