#include "server/room/sanctions.h"

#include <stddef.h>

sp_sanction *sp_sanctions_find(sp_sanctions *sanctions, const sp_address_budget *origin) {
    for (int i = 0; origin && i < SP_MAX_SANCTIONS; i++)
        if (sanctions->entries[i].origin == origin) return &sanctions->entries[i];
    return NULL;
}

static int importance(const sp_sanction *sanction, sp_time now) {
    return sanction->muted || sanction->banned_until > now ? 1 + sanction->by_operator : 0;
}

sp_sanction *sp_sanctions_add(sp_sanctions *sanctions, const sp_address_budget *origin,
                              sp_time now) {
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
