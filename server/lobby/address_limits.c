#include "server/lobby/address_limits.h"

#include "common/base/hash.h"
#include "common/text/text.h"

enum { FREE_GUESSES = 4, MAX_DOUBLINGS = 6 };
#define MEMORY (600 * SP_SECOND)

sp_guard_slot *sp_guard_slot_of(sp_guard *guard, const sp_address *address) {
    if (address->pending) return &guard->pending;
    return &guard->slots[sp_hash(address->bytes, sizeof address->bytes, guard->key) %
                         SP_GUARD_SLOTS];
}

sp_time sp_guard_wait(const sp_guard_slot *slot, sp_time now) {
    if (slot->failures <= FREE_GUESSES) return 0;
    sp_time penalty = SP_SECOND << sp_min(slot->failures - FREE_GUESSES - 1, MAX_DOUBLINGS);
    sp_time left = slot->last_failure + penalty - now;
    return left > 0 ? left : 0;
}

void sp_guard_note_failure(sp_guard_slot *slot, sp_time now) {
    if (now - slot->last_failure > MEMORY) slot->failures = 0;
    slot->failures++;
    slot->last_failure = now;
}

sp_sanction *sp_sanctions_find(sp_sanctions *sanctions, const sp_guard_slot *origin) {
    for (int i = 0; origin && i < SP_MAX_SANCTIONS; i++)
        if (sanctions->entries[i].origin == origin) return &sanctions->entries[i];
    return NULL;
}

static int importance(const sp_sanction *sanction, sp_time now) {
    return sanction->muted || sanction->barred_until > now ? 1 + sanction->by_operator : 0;
}

sp_sanction *sp_sanctions_add(sp_sanctions *sanctions, const sp_guard_slot *origin, sp_time now) {
    sp_sanction *sanction = sp_sanctions_find(sanctions, origin);
    if (sanction && importance(sanction, now)) return sanction;
    if (!sanction) {
        sanction = sanctions->entries;
        for (sp_sanction *other = sanction; other < sanctions->entries + SP_MAX_SANCTIONS;
             other++) {
            int less = importance(sanction, now) - importance(other, now);
            if (less > 0 || (less == 0 && other->since < sanction->since)) sanction = other;
        }
    }
    *sanction = (sp_sanction){.origin = origin, .since = now};
    return sanction;
}

void sp_sanctions_lift(sp_sanctions *sanctions) {
    for (int i = 0; i < SP_MAX_SANCTIONS; i++)
        if (!sanctions->entries[i].by_operator) sanctions->entries[i] = (sp_sanction){0};
}

sp_secret sp_secret_of(const char *text) {
    sp_secret secret = {{0}};
    sp_text_copy(secret.text, sizeof secret.text, text);
    return secret;
}

bool sp_secret_equal(const sp_secret *a, const sp_secret *b) {
    volatile char difference = 0;
    for (int i = 0; i < SP_SECRET_BYTES; i++)
        difference = (char)(difference | (a->text[i] ^ b->text[i]));
    return difference == 0;
}
