/* Brings rooms in line with a config that has been read again. No match is touched: a room takes
 * new settings and maps between two. */
#pragma once

#include "server/room/internal.h"

/* Whether a persistent room can change to this plan, or to none, without a restart. */
bool sp_reload_check_plan(const sp_room *room, const sp_room_plan *plan, sp_error *error);

/* Gives a persistent room its plan from the new config, or with NULL makes it an ordinary room. The
 * old plan must still be there. */
void sp_reload_set_plan(sp_room *room, const sp_room_plan *plan);

/* Takes what is new. The room must have no match. */
void sp_reload_apply(sp_room *room);

/* The same, unless there is a match, or a result that somebody may be looking at. */
void sp_reload_update(sp_room *room);
