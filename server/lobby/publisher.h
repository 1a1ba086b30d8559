/* Serves a public room as HTTP segments. It is one more spectator, who comes with the first request
 * and leaves a minute after the last, so a room that nobody asks for costs nothing. */
#pragma once

#include "server/lobby/state.h"

/* Writes where a room's index is served, or nothing if the room is not public. */
void sp_publisher_path(const sp_room *room, char *path, size_t capacity);

/* `path` is ROOM/FILE. */
void sp_publisher_page(sp_lobby *lobby, const char *path, sp_page *page);

/* These do nothing for a room that has no publisher. */
void sp_publisher_show(sp_room *room, sp_packet *packet);
void sp_publisher_restart(sp_room *room);
void sp_publisher_offer(sp_room *room, const sp_label *label, sp_packet *frame);
void sp_publisher_add_demand(sp_room *room, sp_demand *demand);
void sp_publisher_expire(sp_room *room);
void sp_publisher_destroy(sp_room *room);
