/* A room that the server makes for people who asked for a quick match. It has no host and no bots
 * of its own, keeps a seat for each of them, and plays one match once they have come. */
#pragma once

#include "server/room/internal.h"

/* Keeps a seat for each player in a new room, and sends each the way in. Returns false, having sent
 * nothing, when memory runs out. */
bool sp_rated_room_invite(sp_room *room, const sp_client *players);

/* Before its match: whether that should start now. It gives up the seats of those who are late,
 * and calls the match off if fewer than two have come. */
bool sp_rated_room_is_ready(sp_room *room);

void sp_rated_room_call_off(sp_room *room, const char *why);

/* Refuses an address that has lately left too many seats empty. */
bool sp_rated_room_check_no_shows(const sp_client *client, sp_time now, sp_error *error);
