/* A vote among a room's players to remove a member. A room has one at a time.
 *
 * It can never decide a match: somebody whose army still fights is muted at once, and removed only
 * when that is over. */
#pragma once

#include "server/room/internal.h"

/* Each answers a refusal with a notice. */
void sp_vote_call(sp_member *caller, uint32_t target);
void sp_vote_cast(sp_member *member, const spate_CastVote *request);

/* Ends a vote whose time is up, and removes those whose removal had to wait. */
void sp_vote_update(sp_room *room);
