/* Changing a room's map, teams and rules. Nothing changes unless all of it is valid, and the room
 * must have no match. */
#pragma once

#include "server/lobby/state.h"

bool sp_settings_configure(sp_room *room, const spate_Configure *wish, sp_error *error);
bool sp_settings_use_upload(sp_room *room, sp_upload *upload, sp_error *error);

/* Takes settings that are known to be valid, and shows their map. */
void sp_settings_adopt(sp_room *room, const sp_settings *settings);

/* The settings of the next match: with the next map that suits the room, if it has a rotation.
 * `turn` is where the rotation stands after that. */
sp_settings sp_settings_next(const sp_room *room, unsigned *turn);

/* Goes back to a persistent room's own map and rules, and to no alliances. The seats stay. */
void sp_settings_reset(sp_room *room);

/* Players said that they were ready for something else. */
void sp_settings_reopen_lobby(sp_room *room);
