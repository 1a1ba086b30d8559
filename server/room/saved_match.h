/* What a room knows of its match and the recording does not hold, as JSON. See saved_room.h. */
#pragma once

#include "server/room/internal.h"

#include <jansson.h>

/* Returns NULL when memory runs out. */
json_t *sp_saved_match_write(const sp_room *room);

sp_match_id sp_saved_match_id(const json_t *saved);

/* For a match that has just been launched again, at this tick. */
void sp_saved_match_read(sp_room *room, const json_t *saved, uint32_t tick);
