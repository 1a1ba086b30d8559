/* A room's matches, from the countdown to the result. */
#pragma once

#include "server/lobby/state.h"

/* Bots take the open seats. The room must have no match. `asker` may be NULL. */
bool sp_match_room_start(sp_room *room, sp_connection *asker, sp_error *error);

/* The result follows once the match's thread has let go. The first verdict stands, and a match
 * that ends by itself meanwhile keeps its own. */
void sp_match_room_stop(sp_room *room, spate_Ending verdict, uint32_t winners);

/* Starts, stops and moves on whatever is due. Cheap enough for every request. */
void sp_match_room_review(sp_room *room);

/* Passes on the match's frames, and its result. */
void sp_match_room_relay(sp_room *room);
