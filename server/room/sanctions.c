#include "server/room/sanctions.h"

static bool falls_on(const sp_sanction *sanction, const sp_address_budget *origin,
                     const sp_identity *person) {
    return (origin && sanction->origin == origin) ||
           sp_identity_is_same_person(&sanction->person, person);
}

sp_sanction sp_sanctions_on(const sp_room *room, const sp_address_budget *origin,
                            const sp_identity *person) {
    sp_sanction sum = {0};
    for (const sp_sanction *one = room->sanctions; one < room->sanctions + SP_MAX_SANCTIONS;
         one++) {
        if (!falls_on(one, origin, person)) continue;
        if (one->banned_until > sum.banned_until) {
            sum.banned_until = one->banned_until;
            sum.person = one->person;
        }
        sum.muted |= one->muted;
        sum.by_operator |= one->muted && one->by_operator;
    }
    return sum;
}

static int importance(const sp_sanction *sanction, sp_time now) {
    return sanction->muted || sanction->banned_until > now ? 1 + sanction->by_operator : 0;
}

sp_sanction *sp_sanctions_add(sp_room *room, const sp_address_budget *origin,
                              const sp_identity *person) {
    if (!origin && !person->device && !person->account) return NULL;
    sp_time now = sp_room_now(room);
    sp_sanction *least = room->sanctions;
    for (sp_sanction *other = least; other < room->sanctions + SP_MAX_SANCTIONS; other++) {
        if (importance(other, now) && other->origin == origin &&
            other->person.device == person->device && other->person.account == person->account)
            return other;
        int less = importance(least, now) - importance(other, now);
        if (less > 0 || (less == 0 && other->since < least->since)) least = other;
    }
    *least = (sp_sanction){.origin = origin, .since = now, .person = *person};
    return least;
}

void sp_sanctions_unmute(sp_room *room, const sp_member *member, bool by_operator) {
    for (sp_sanction *one = room->sanctions; one < room->sanctions + SP_MAX_SANCTIONS; one++)
        if (falls_on(one, member->exempt ? NULL : member->address, &member->identity) &&
            (by_operator || !one->by_operator))
            one->muted = false;
}
