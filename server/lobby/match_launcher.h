/* Makes the live match that a room's settings ask for, if the server can carry it. */
#pragma once

#include "server/lobby/state.h"

/* Whether the client may make the room that it asks for. If not, it is dismissed. */
bool sp_admission_check_new_room(sp_connection *connection, const spate_Join *join);

/* Charges the client's address for having a map of this many cells prepared. */
bool sp_admission_charge(sp_connection *connection, int cells, sp_error *error);

/* Whether the room may start a match with these settings, which it need not have adopted yet.
 * `asker`, whose address pays for the match, may be NULL. The room must have no match in play. If
 * it may, its `budget` then holds the claim, which counts for as long as the match does. */
bool sp_admission_check(sp_room *room, const sp_settings *settings, sp_connection *asker,
                        sp_error *error);

/* After that check: sets the room's `live` and `recording`. */
bool sp_launch(sp_room *room, sp_error *error);

/* Whether a replay room may play on this many cells, beside the matches and replays of the others.
 */
bool sp_admission_check_cells(const sp_room *room, int64_t cells, const sp_connection *asker,
                              sp_error *error);
