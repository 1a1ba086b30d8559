/* A match's one official result. */
#pragma once

#include "server/lobby/state.h"

/* Logs the result as a line of JSON, and returns it as a message, or NULL when memory runs out.
 * `match` is NULL if it could not even be set up. */
sp_packet *sp_result_declare(sp_room *room, const sp_match *match);
