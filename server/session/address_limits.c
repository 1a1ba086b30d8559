#include "server/session/address_limits.h"

#include "common/base/hash.h"

enum { FREE_GUESSES = 4, MAX_DOUBLINGS = 6 };
#define FORGET_TIME (600 * SP_SECOND)

sp_address_slot *sp_address_slot_of(sp_address_table *table, const sp_address *address) {
    if (address->pending) return &table->pending;
    uint32_t index =
        (uint32_t)(sp_hash(address->bytes, sizeof address->bytes, table->key) % SP_ADDRESS_SLOTS);
    table->slots[index].budget.id = index + 1;
    return &table->slots[index];
}

sp_time sp_address_guess_wait(const sp_address_slot *slot, sp_time now) {
    if (slot->failures <= FREE_GUESSES) return 0;
    sp_time penalty = SP_SECOND << sp_min(slot->failures - FREE_GUESSES - 1, MAX_DOUBLINGS);
    sp_time left = slot->last_failure + penalty - now;
    return left > 0 ? left : 0;
}

void sp_address_note_wrong_guess(sp_address_slot *slot, sp_time now) {
    if (now - slot->last_failure > FORGET_TIME) slot->failures = 0;
    slot->failures++;
    slot->last_failure = now;
}
