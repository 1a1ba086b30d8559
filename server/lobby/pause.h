/* Pauses, each of which ends. While other people play in a match, its pauses may take `pause_time`
 * in all. Those of the operator, and of somebody who plays only bots, may each take an hour. */
#pragma once

#include "server/lobby/state.h"

bool sp_pause_begin(const sp_connection *host, sp_error *error);

/* Play goes on after a countdown, unless only `host`, who may be NULL, has to be ready for it. */
void sp_pause_end(sp_room *room, const sp_connection *host);

/* Ends a pause whose time is up, or that nobody is left to end. */
void sp_pause_update(sp_room *room);
