/* Who a room's host is.
 *
 * The role belongs to the room's owner: whoever made it, sat down first, or was handed it. While
 * the owner's connection is down, the player who has been in the room longest acts as host. */
#pragma once

#include "server/lobby/state.h"

/* Call it after a member has come, gone, sat down or stood up. */
void sp_host_update(sp_room *room);

/* Keeps the role of an owner who has no seat and is dropping out. */
void sp_host_keep_role(const sp_connection *leaver);

/* Likewise for an owner who is away, and whose seat is about to go to somebody else. */
void sp_host_lose_seat(sp_room *room, int team);
void sp_host_expire_role(sp_room *room);

/* The owner who has no seat, present or not, if this is that member's token. Otherwise NULL. */
const sp_member *sp_host_of_token(const sp_room *room, const sp_secret *token);

bool sp_host_hand_over(const sp_connection *giver, sp_connection *taker, sp_error *error);

/* Gives the role to another player who is not idle, if there is one. */
void sp_host_replace(sp_room *room, const char *why);
