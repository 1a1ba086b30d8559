/* A room's members and seats, and who its host is. */
#pragma once

#include "server/lobby/connection.h"

#define SP_EACH_MEMBER(member, room) TAILQ_FOREACH(member, &(room)->members, in_room)

/* A room with nothing in it yet, to be furnished or made a cinema. Returns NULL when memory runs
 * out. */
sp_room *sp_room_create(sp_lobby *lobby, const char *name);
void sp_room_destroy(sp_room *room);

/* Letter case does not matter. */
sp_room *sp_room_find(sp_lobby *lobby, const char *name);

/* Gives an empty room the settings, bots and delay of a plan. Returns false when memory runs out.
 */
bool sp_room_furnish(sp_room *room, const sp_standing_room *plan);

static inline bool sp_room_is_host(const sp_room *room, const sp_connection *member) {
    return member == room->host || member->is_operator;
}

/* Or a spectator could take a bot's seat just to look at the present. */
#define SP_SEATS_ARE_CLOSED \
    "While spectators are delayed, a seat can be taken only between matches."
static inline bool sp_room_seats_are_closed(const sp_room *room) {
    return room->gallery && room->live;
}

/* Gives the connection a number, a token and a name that no other member has. */
void sp_room_enrol(sp_room *room, sp_connection *connection);

/* Adds an enrolled connection, as a spectator. */
void sp_room_admit(sp_room *room, sp_connection *connection);

/* Removes a dismissed connection. Its seat is kept for it unless it left on purpose or was kicked.
 */
void sp_room_remove(sp_connection *connection);

/* The team of the seat that this token holds, or SP_NO_TEAM. */
int sp_room_seat_of_token(const sp_room *room, const sp_secret *token);

/* Admits the connection as the member whose seat this is, and dismisses that one's old connection.
 */
void sp_room_give_back(sp_room *room, sp_connection *connection, int team);

bool sp_room_can_take(const sp_room *room, int team);

/* The best seat for a newcomer, or SP_NO_TEAM. */
int sp_room_find_seat(const sp_room *room);

/* Moves a member to a seat that `sp_room_can_take`. */
void sp_room_sit(sp_connection *connection, int team);

/* Takes a seat from its player for good. In a match, a bot plays on. */
void sp_room_vacate(sp_room *room, int team);

/* Vacates the seats that have been kept long enough. */
void sp_room_expire_seats(sp_room *room);

/* Seats that are players', with those who are away. */
int sp_room_players(const sp_room *room);
int sp_room_spectators(const sp_room *room);

/* SP_PLAYER or a kind of bot. */
int sp_room_steerer(const sp_room *room, int team);
bool sp_room_are_allies(const sp_room *room, int team, int other);

/* The name that every screen shows for a team. */
void sp_room_name_team(const sp_room *room, int team, char *name, size_t capacity);
