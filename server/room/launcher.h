/* Makes the live match that a room's settings ask for, and hands it to the threads that play it. */
#pragma once

#include "server/room/internal.h"

/* The room's own from its last match, or the server's, or NULL if neither fits the settings. */
sp_layout *sp_launch_layout(const sp_room *room, const sp_settings *settings);

/* Sets the room's `live` and `tap`. */
bool sp_launch(sp_room *room, uint64_t seed, sp_error *error);

/* Releases the room's match and its tap, at once or when delayed spectators have seen its end. */
void sp_launch_release(sp_room *room);
