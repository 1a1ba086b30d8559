#include "server/room/sides.h"

void sp_sides_note_departure(sp_sides *sides, sp_identity who, int team) {
    for (unsigned i = 0; i < sides->count && i < SP_MAX_DEPARTURES; i++) {
        const struct sp_departure *known = &sides->departures[i];
        if (known->team == team && known->who.origin == who.origin &&
            (who.origin || known->who.name_key == who.name_key))
            return;
    }
    sides->departures[sides->count++ % SP_MAX_DEPARTURES] = (struct sp_departure){who, team};
}

static uint64_t find(const sp_sides *sides, sp_identity who) {
    uint64_t teams = 0;
    for (unsigned i = 0; i < sides->count && i < SP_MAX_DEPARTURES; i++) {
        const struct sp_departure *known = &sides->departures[i];
        if (known->who.name_key == who.name_key || (who.origin && known->who.origin == who.origin))
            teams |= UINT64_C(1) << known->team;
    }
    return teams;
}

uint32_t sp_sides_left_by(const sp_sides *sides, sp_identity who) {
    return (uint32_t)find(sides, who);
}

void sp_sides_ban(sp_sides *sides, sp_identity who) {
    sp_sides_note_departure(sides, who, SP_MAX_TEAMS);
}

bool sp_sides_is_banned(const sp_sides *sides, sp_identity who) {
    return find(sides, who) >> SP_MAX_TEAMS;
}
