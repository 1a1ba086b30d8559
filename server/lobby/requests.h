/* What members of a room may ask for. A request that is refused gets a notice, and changes nothing.
 */
#pragma once

#include "server/lobby/state.h"

/* Each returns whether the request was granted. */
bool sp_request_of_member(sp_connection *connection, spate_ClientMessage *message);
bool sp_request_of_host(sp_connection *connection, spate_ClientMessage *message);

/* Refuses a team that the room does not have. */
bool sp_request_check_team(sp_connection *connection, uint32_t team);
