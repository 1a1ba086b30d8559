/* What is remembered about each address: what it holds, and its wrong guesses at secrets. */
#pragma once

#include "server/room/budget.h"
#include "server/room/limits.h"
#include "server/session/address.h"

enum { SP_ADDRESS_SLOTS = 1 << 16 };

/* Addresses are hashed into slots with a secret key. A few share a slot and its limits, which is
 * the price of a fixed size. */
typedef struct {
    int connections, failures;
    sp_time last_failure;
    sp_rate_limit stale_tokens;
    sp_rate_limit requests_owed; /* where its last connections left off, and new ones start */
    sp_address_budget budget;
} sp_address_slot;

/* Starts zeroed, but for a random `key`. */
typedef struct {
    uint64_t key;
    sp_address_slot slots[SP_ADDRESS_SLOTS];
    sp_address_slot pending; /* for those whom a proxy has yet to name */
} sp_address_table;

sp_address_slot *sp_address_slot_of(sp_address_table *table, const sp_address *address);

/* Loopback is exempt from the limits for one address, unless the operator has set them. */
static inline bool sp_address_is_exempt(const sp_limits *limits, const sp_address *address) {
    return address->loopback && !limits->max_per_address;
}

/* How long the address must wait before another secret of its is looked at. After a few wrong
 * guesses the wait doubles with each, up to a minute. */
sp_time sp_address_guess_wait(const sp_address_slot *slot, sp_time now);
void sp_address_note_wrong_guess(sp_address_slot *slot, sp_time now);
