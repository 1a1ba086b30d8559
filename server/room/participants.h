/* Which accounts played in a match that is over, and in a rated one how each placed. */
#pragma once

#include "server/room/internal.h"

/* Any more are left out of the history; those who began the match come first. */
enum { SP_MAX_PARTICIPANTS = SP_MAX_TEAMS + 64 };

/* Returns how many. Sides place by who won, who was beaten last, and then by score. Those who left
 * come after all others: whoever was not steering at the end, or when their army was beaten, and
 * whoever left most of the steering to a bot. */
int sp_participants_list(const sp_room *room, const spate_Result *result, sp_participant *list);
