/* Makes the live match that a room's settings ask for, if the server can carry it. */
#pragma once

#include "server/lobby/state.h"

/* Sets the room's `live` and `recording`. `asker`, whose address pays for the work, may be NULL. */
bool sp_launch(sp_room *room, sp_connection *asker, sp_error *error);

/* Whether the room may play on this many cells, beside the matches and replays of the others. */
bool sp_launch_check_cells(const sp_room *room, int64_t cells, const sp_connection *asker,
                           sp_error *error);
