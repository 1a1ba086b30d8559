/* A room's seats: who may take one, who steers each team, and what becomes of a seat that is left.
 */
#pragma once

#include "server/lobby/state.h"

/* Long enough for a page to reload. */
#define SP_RELOAD_TIME (10 * SP_SECOND)

typedef enum { SP_SEAT_GIVEN_UP, SP_SEAT_TAKEN_AWAY } sp_seat_loss;

/* Seats are locked during a delayed match, so that spectators cannot bypass the delay. */
static inline bool sp_seats_are_locked(const sp_room *room) {
    return room->gallery && room->live;
}

/* Whether somebody in a persistent room has to wait for the match to end to get a seat. */
bool sp_seats_keep_others_out(const sp_room *room);

/* These three are for a room that has a match. */
static inline bool sp_seats_is_living(const sp_room *room, int team) {
    return sp_live_living(room->live) >> team & 1;
}
/* A bit for each team that the member steers, or has steered. */
uint32_t sp_seats_teams_of(const sp_connection *member);
/* Whether a player other than this member has an army. */
bool sp_seats_others_fight(const sp_room *room, uint32_t member);

/* The best seat for a newcomer, or SP_NO_TEAM with the reason. */
int sp_seats_find(sp_room *room, const sp_member *newcomer, sp_error *error);

/* Moves a member to a seat, or says why not and returns the reason. */
spate_Reason sp_seats_take(sp_connection *member, int team, sp_error *error);

/* Takes a seat from its player for good. In a match, a bot plays on. */
void sp_seats_vacate(sp_room *room, int team, sp_seat_loss loss);

/* Keeps the seat of a player who drops out, and gives it back. */
void sp_seats_keep(const sp_connection *leaver);
void sp_seats_restore(sp_connection *member, int team);

/* Vacates the seats that have been kept long enough. */
void sp_seats_expire(sp_room *room);

/* Tells the match, the credits and the members who steers a team now. */
void sp_seats_changed(sp_room *room, int team);
