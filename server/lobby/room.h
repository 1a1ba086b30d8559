/* A room and its members. */
#pragma once

#include "server/lobby/connection.h"

#define SP_EACH_MEMBER(member, room) TAILQ_FOREACH(member, &(room)->members, in_room)

/* A room with nothing in it yet, to be furnished or made a cinema. Returns NULL when memory runs
 * out. */
sp_room *sp_room_create(sp_lobby *lobby, const char *name);
void sp_room_destroy(sp_room *room);

/* Finds it by any name that looks like its own. */
sp_room *sp_room_find(sp_lobby *lobby, const char *name);

/* Gives an empty room the settings, bots and delay of a plan. Returns false when memory runs out.
 */
bool sp_room_reset(sp_room *room, const sp_room_plan *plan);

static inline bool sp_room_is_host(const sp_room *room, const sp_connection *member) {
    return member == room->host || member->is_operator;
}

/* Nobody is in it, and nothing is kept for anybody. */
bool sp_room_is_empty(const sp_room *room);

/* The member who is present under this number, or NULL. */
sp_connection *sp_room_find_member(sp_room *room, uint32_t number);

/* Gives the connection a number, a token and a name that no other member has. */
void sp_room_assign_identity(sp_room *room, sp_connection *connection);

/* Adds an enrolled connection, as a spectator. */
void sp_room_add_member(sp_room *room, sp_connection *connection);

/* Removes a dismissed connection. Its seat and its role are kept for it, unless it left on purpose
 * or was kicked. */
void sp_room_remove(sp_connection *connection);

/* If the token is a player's or the owner's, admits the connection as that member, and dismisses
 * the member's old connection. */
bool sp_room_readmit(sp_room *room, sp_connection *connection, const sp_secret *token);

/* Seats that are players', with those who are away. */
int sp_room_players(const sp_room *room);
int sp_room_spectators(const sp_room *room);

/* SP_PLAYER or a kind of bot. */
int sp_room_steerer(const sp_room *room, int team);
bool sp_room_are_allies(const sp_room *room, int team, int other);

/* The name that every screen shows for a team. */
void sp_room_name_team(const sp_room *room, int team, char *name, size_t capacity);
