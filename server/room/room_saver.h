/* Keeps the store's copy of each room that should come back: those that people made, and the
 * operator's while people play a match in them. A copy is written when it has changed, one at a
 * time for each room. A match's ticks are not in it, but in its recording. */
#pragma once

#include "server/room/internal.h"

#include <jansson.h>

/* A match that has not got anywhere after so many starts may be what ends the server. */
enum { SP_MAX_FAILED_STARTS = 3 };

void sp_room_saver_update(sp_room *room);
bool sp_room_saver_is_behind(const sp_room *room); /* and so needs another update */

/* For a room that closes, and for one whose server stops. The second leaves any match that is saved
 * to be resumed. */
void sp_room_saver_forget(sp_room *room);
void sp_room_saver_finish(sp_room *room);

/* Whether the room has a match that would come back. */
bool sp_room_saver_has_match(const sp_room *room);

/* Before the store has its thread: counts a start against each room, and returns an array with
 * "name", "state" and "failed_starts" for each. A match whose result is stored is left out. */
json_t *sp_room_saver_load(const sp_services *services);
void sp_room_saver_delete(const sp_services *services, const char *name);
