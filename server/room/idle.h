/* Keeps a persistent room going when its players do nothing, or will not start.
 *
 * A player is idle after `idle_time` with no input or request, while somebody else is affected. A
 * bot then steers for them, a newcomer may take their seat, and another player becomes the host. */
#pragma once

#include "server/room/internal.h"

void sp_idle_note_activity(sp_member *member);

/* Marks those who have become idle. */
void sp_idle_update(sp_room *room);

/* When a match starts without everybody being ready: `idle_time` after half of the players were.
 * SP_NEVER if they are not, or if a player is alone. */
sp_time sp_idle_start_time(const sp_room *room);

/* Makes spectators of the idle players who are not ready. */
void sp_idle_unseat(sp_room *room);
