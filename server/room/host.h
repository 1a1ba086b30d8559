/* Who a room's host is.
 *
 * The role belongs to the room's owner: whoever made it, sat down first, or was handed it. While
 * the owner is away, the player who has been in the room longest acts as host. */
#pragma once

#include "server/room/internal.h"

/* Call it after a member has come, gone, sat down or stood up. */
void sp_host_update(sp_room *room);

/* `taker` may be NULL. */
bool sp_host_hand_over(const sp_member *giver, sp_member *taker, sp_error *error);

/* Gives the role to another player who is not idle, if there is one. */
void sp_host_replace(sp_room *room, const char *why);
