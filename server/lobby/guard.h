/* What is remembered about each address: its connections, and its wrong guesses at secrets. */
#pragma once

#include "server/lobby/lobby.h"

enum { SP_SECRET_BYTES = 128, SP_GUARD_SLOTS = 1 << 16 };

/* Addresses are hashed into slots with a secret key. A few share a slot and its limits, which is
 * the price of a fixed size. */
typedef struct {
    int connections, failures;
    sp_time last_failure;
} sp_guard_slot;

typedef struct {
    uint64_t key;
    sp_guard_slot slots[SP_GUARD_SLOTS];
} sp_guard;

sp_guard_slot *sp_guard_slot_of(sp_guard *guard, const sp_address *address);

/* How long the address must wait before another secret of its is looked at. After a few wrong
 * guesses the wait doubles with each, up to a minute. */
sp_time sp_guard_wait(const sp_guard_slot *slot, sp_time now);
void sp_guard_note_failure(sp_guard_slot *slot, sp_time now);

typedef struct {
    char text[SP_SECRET_BYTES]; /* padded with zeros */
} sp_secret;

sp_secret sp_secret_of(const char *text);

/* Takes the same time wherever they differ. */
bool sp_secret_equal(const sp_secret *a, const sp_secret *b);
