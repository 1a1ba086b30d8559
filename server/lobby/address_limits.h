/* What is remembered about each address: its connections and rooms, and its wrong guesses at
 * secrets; and what a room holds against it. */
#pragma once

#include "server/lobby/budget.h"
#include "server/lobby/lobby.h"
#include "server/lobby/rate_limit.h"

enum { SP_SECRET_BYTES = 128, SP_GUARD_SLOTS = 1 << 16, SP_MAX_SANCTIONS = 32 };

/* Addresses are hashed into slots with a secret key. A few share a slot and its limits, which is
 * the price of a fixed size. */
typedef struct {
    int connections, rooms, failures;
    sp_time last_failure;
    sp_rate_limit tokens; /* that held no seat */
    sp_rate_limit chat;   /* of all its connections together */
    sp_rate_limit chat_owed,
        requests_owed; /* where its last connections left off, and new ones start */
    sp_address_budget budget;
} sp_guard_slot;

typedef struct {
    uint64_t key;
    sp_guard_slot slots[SP_GUARD_SLOTS];
    sp_guard_slot pending; /* for those whom a proxy has yet to name */
} sp_guard;

sp_guard_slot *sp_guard_slot_of(sp_guard *guard, const sp_address *address);

/* Loopback is exempt from the limits for one address, unless the operator has set them. */
static inline bool sp_guard_exempts(const sp_limits *limits, const sp_address *address) {
    return address->loopback && !limits->max_per_address;
}

static inline int sp_guard_most_connections(const sp_limits *limits) {
    return limits->max_per_address ? limits->max_per_address : 32;
}

/* How long the address must wait before another secret of its is looked at. After a few wrong
 * guesses the wait doubles with each, up to a minute. */
sp_time sp_guard_wait(const sp_guard_slot *slot, sp_time now);
void sp_guard_note_failure(sp_guard_slot *slot, sp_time now);

/* What a room's hosts have done to an address, so that joining again does not undo it. */
typedef struct {
    const sp_guard_slot *origin;
    sp_time since, barred_until;
    bool muted, by_operator;
} sp_sanction;

/* Starts zeroed. When it is full, the oldest is forgotten, and the operator's last of all. */
typedef struct {
    sp_sanction entries[SP_MAX_SANCTIONS];
} sp_sanctions;

/* Returns NULL if there is none, or if `origin` is NULL. */
sp_sanction *sp_sanctions_find(sp_sanctions *sanctions, const sp_guard_slot *origin);

/* Finds the address's, or adds a blank one. */
sp_sanction *sp_sanctions_add(sp_sanctions *sanctions, const sp_guard_slot *origin, sp_time now);

/* Forgets all but the operator's. */
void sp_sanctions_lift(sp_sanctions *sanctions);

typedef struct {
    char text[SP_SECRET_BYTES]; /* padded with zeros */
} sp_secret;

sp_secret sp_secret_of(const char *text);

/* Takes the same time wherever they differ. */
bool sp_secret_equal(const sp_secret *a, const sp_secret *b);
