/* How the server's cells and processor time are shared out. It knows nothing of rooms or
 * connections: the caller adds up what is in use, and asks whether more would fit.
 *
 * What persistent rooms need for the operator's settings is reserved, and the rest is for visitors.
 * One address may hold a quarter, but may always have one match. The last quarter is kept for
 * addresses that have no match yet, and want an ordinary one. */
#pragma once

#include "common/base/rate_limit.h"
#include "server/live/cost.h"
#include "server/room/limits.h"

/* What one address has taken of the rooms. Starts zeroed. */
typedef struct {
    uint32_t id; /* tells it from others; never 0 for a real address */
    int rooms;
    int uploads;        /* on their way in */
    sp_rate_limit work; /* of preparing maps */
    sp_rate_limit matches;
    sp_rate_limit chat;      /* of all its members together */
    sp_rate_limit hall_chat; /* the same, in arenas */
    sp_rate_limit chat_owed; /* where its last members left off, and new ones start */
    sp_rate_limit no_shows;  /* at quick matches */
    sp_rate_limit votes;
} sp_address_budget;

/* What a match holds, and who pays for it. */
typedef struct {
    sp_cost cost;
    const sp_address_budget *payer; /* NULL if no address does */
    bool reserved;                  /* it is within its persistent room's reserve */
    bool ordinary;                  /* as cost.h has it, before a delay doubles the cost */
} sp_claim;

/* Starts zeroed. */
typedef struct {
    sp_cost reserve; /* of a persistent room: covers any match with the operator's settings */
    sp_claim match;  /* the latest */
    /* A larger one before it, which delayed spectators are watching until this time. */
    sp_claim earlier;
    sp_time earlier_ends;
    const sp_address_budget *starter; /* of the latest match, or NULL */
    int starts;                       /* how many in a row that address has started */
} sp_room_budget;

/* The sums that decide on one request. */
typedef struct {
    int64_t max_cells;
    sp_time cpu_share;              /* what one address may use in a second; 0 for no limit */
    const sp_address_budget *payer; /* who asks, or NULL for somebody who has no share to keep to */
    int64_t reserves;               /* cells that are set aside, in use or not */
    int64_t reserves_in_use;
    sp_cost visitors, payers;
} sp_budget;

/* One address's part of a limit on how many there may be of something. It is 0 only if that is. */
int sp_budget_share_of(int limit);

/* A budget with nothing added yet. An operator who allows an address more connections than usual
 * expects many people behind it, so its share grows in step. */
sp_budget sp_budget_start(const sp_limits *limits, int cores, const sp_address_budget *payer);

/* Adds a room: its reserve, or 0 if it has none, and the claims that it holds now. */
void sp_budget_add(sp_budget *budget, int64_t reserve, const sp_claim *claims, int count);

/* Whether the claim fits beside all that was added. The error names the limit. */
bool sp_budget_check(const sp_budget *budget, sp_claim claim, sp_error *error);

/* Charges an address for having a map of this many cells prepared, unless it has had too many. */
bool sp_budget_charge(sp_address_budget *address, int cells, sp_time now, sp_error *error);
