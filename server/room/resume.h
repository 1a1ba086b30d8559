/* Brings a saved room's match back, paused, from where its recording stops. A match that cannot go
 * on ends as aborted, so that it still has its one result. This is only for the server's start. */
#pragma once

#include "server/room/internal.h"

#include <jansson.h>

/* `saved` is the whole room's. */
void sp_resume_room_match(sp_room *room, const json_t *saved);
