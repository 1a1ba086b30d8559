/* Pauses, each of which ends. While other people play in a match, its pauses may take `pause_time`
 * in all. Those of the operator, and of somebody who plays only bots, may each take an hour. */
#pragma once

#include "server/room/internal.h"

/* The room must have a match. */
bool sp_pause_begin(const sp_member *host, sp_error *error);
bool sp_pause_end(const sp_member *host, sp_error *error);

/* Ends a pause whose time is up, or that nobody is left to end. */
void sp_pause_update(sp_room *room);

/* Pauses a match until its players are back, or for half a minute after somebody is. */
void sp_pause_wait_for_players(sp_room *room, bool stays_paused);
