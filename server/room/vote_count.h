/* Counts a vote to remove somebody from a room. */
#pragma once

#include "server/room/budget.h"

typedef enum { SP_BALLOT_BLANK, SP_BALLOT_YES, SP_BALLOT_NO } sp_ballot;

typedef struct {
    uint32_t member;
    sp_ballot ballot;
    const sp_address_budget *address;
} sp_voter;

/* A vote needs two people, most of the voters, and somebody at most of the addresses, among which
 * the target's counts. So neither one person with many connections nor a few outside a full hall
 * can carry it. With `blanks_agree`, it tells whether the vote could still pass. */
bool sp_vote_passes(const sp_voter *voters, int count, const sp_address_budget *target,
                    bool blanks_agree);
