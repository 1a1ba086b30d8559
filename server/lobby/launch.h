/* Makes the live match that a room's settings ask for, if the server can carry it. */
#pragma once

#include "server/lobby/state.h"

/* Sets the room's `live` and `recording`. `asker`, whose address pays for the work, may be NULL. */
bool sp_launch(sp_room *room, sp_connection *asker, sp_error *error);
