/* Changing a room's map, teams and rules. Nothing changes unless all of it is valid, and the room
 * must have no match. */
#pragma once

#include "server/room/internal.h"

bool sp_configure(const sp_member *host, const spate_Configure *request, sp_error *error);

/* Takes settings that are known to be valid, and publishes their map. A new map lies in `upload`,
 * or with NULL in the catalog. */
void sp_configure_adopt(sp_room *room, const sp_settings *settings, sp_upload *upload);

/* Goes back to a persistent room's own settings, and to no alliances. The players stay. */
void sp_configure_from_plan(sp_room *room);

/* The settings of the next match: with the next map that suits the room, if it has a rotation.
 * `rotation_index` is where the rotation stands after that. */
sp_settings sp_configure_next(const sp_room *room, unsigned *rotation_index);

/* Takes a part of a picture that is to become the map. */
bool sp_configure_upload(const sp_member *host, const spate_Upload *part, sp_error *error);

/* Puts a finished upload to use, and drops one that has stalled. */
void sp_configure_update_upload(sp_room *room);
void sp_configure_cancel_upload(sp_room *room);

/* Between matches: sets a seat's trait and handicap. A change takes back everybody's Ready. */
bool sp_configure_army(sp_room *room, int team, spate_Trait trait, uint32_t handicap,
                       sp_error *error);
