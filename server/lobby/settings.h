/* Changing a room's map, teams and rules. Nothing changes unless all of it is valid, and the room
 * must have no match. */
#pragma once

#include "server/lobby/state.h"

bool sp_settings_configure(sp_room *room, const spate_Configure *wish, sp_error *error);
bool sp_settings_use_upload(sp_room *room, sp_upload *upload, sp_error *error);

/* Takes settings that are known to be valid, and shows their map. */
void sp_settings_adopt(sp_room *room, const sp_settings *settings);

/* Before a match: takes the next map of a standing room's rotation that suits the room. */
void sp_settings_rotate(sp_room *room);

/* Players said that they were ready for something else. */
void sp_settings_reopen_lobby(sp_room *room);
