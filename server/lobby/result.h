/* A match's one official result. */
#pragma once

#include "server/lobby/state.h"

/* Logs the result as a line of JSON, and fills in the message.
 * `match` is NULL if it could not even be set up. */
void sp_result_declare(sp_room *room, const sp_match *match, spate_Result *result);
