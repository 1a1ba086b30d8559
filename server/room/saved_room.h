/* A room as JSON, to outlast the server: its settings, seats and players. It has no address, and
 * passwords and tokens only as hashes. A later release must still read it, so things go by their
 * names, and a missing key means zero. */
#pragma once

#include "server/room/internal.h"

#include <jansson.h>

/* Returns NULL when memory runs out. */
json_t *sp_saved_room_write(const sp_room *room);

/* For a room that has just been opened. Its members come back as absent, with their seats kept.
 * Settings that can no longer be played give way to the room's own. False when memory runs out. */
bool sp_saved_room_read(sp_room *room, const json_t *saved);
