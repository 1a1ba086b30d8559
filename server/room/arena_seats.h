/* Who holds the seats of an arena: people as they come and go, and bots while people are few.
 * A seat with no member and no bot is vacant. */
#pragma once

#include "server/room/internal.h"

/* Starts zeroed. */
typedef struct {
    struct {
        uint32_t holder; /* as the round knows it: a member's number, a bot, or 0 for nobody */
        sp_time since;
        sp_time out_since; /* from when a person has had no army, or 0 */
    } slots[SP_MAX_TEAMS];
    int last_taken;
    sp_rate_limit entries;
} sp_arena_seats;

/* Gives a beaten player a new army, and anybody else a seat or a place in the queue. */
void sp_arena_seats_enter(sp_arena_seats *seats, sp_member *member);

/* Unseats idlers, seats those who wait, adds and removes bots, and tells the round what changed. */
void sp_arena_seats_update(sp_arena_seats *seats, sp_room *room);

/* Between rounds: those who have played longest make way for those who wait, and join the queue.
 * At least half of the players stay. */
void sp_arena_seats_take_turns(sp_arena_seats *seats, sp_room *room);

/* Play has begun, after a break of this length in which nobody could steer. */
void sp_arena_seats_resume(sp_arena_seats *seats, sp_room *room, sp_time break_time);
