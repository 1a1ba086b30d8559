/* A room's matches, from the countdown to the result. */
#pragma once

#include "server/lobby/state.h"

/* Bots take the open seats. The room must have no match. `asker` may be NULL. */
bool sp_play_start(sp_room *room, sp_connection *asker, sp_error *error);

/* Tells the recording, if there is one, what a team is called now. */
void sp_play_record_name(sp_room *room, int team);

void sp_play_pause(sp_room *room, bool paused);

/* Resumes a paused match that has nobody left who could. */
void sp_play_resume_if_forsaken(sp_room *room);

/* The result follows once the match's thread has let go. The first verdict stands, and a match
 * that ends by itself meanwhile keeps its own. */
void sp_play_stop(sp_room *room, spate_Ending verdict, uint32_t winners);

/* Starts, stops and moves on whatever is due. Cheap enough for every request. */
void sp_play_review(sp_room *room);

/* Passes on the match's frames, and its result. */
void sp_play_relay(sp_room *room);
