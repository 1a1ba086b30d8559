/* A match's one official result. */
#pragma once

#include "server/lobby/state.h"

/* Starts the credits of a new match. */
void sp_result_begin(sp_room *room);

/* Credits the ticks that have been shown, and notes that a team has changed hands. */
void sp_result_count_ticks(sp_room *room);
void sp_result_note_controller(sp_room *room, int team);

/* Fills in the message, ends the recording with it, and logs it as a line of JSON.
 * `match` is NULL if it could not even be set up. */
void sp_result_declare(sp_room *room, const sp_match *match, spate_Result *result);
