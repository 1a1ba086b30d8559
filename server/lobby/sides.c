#include "server/lobby/sides.h"

void sp_sides_note_departure(sp_sides *sides, const sp_member *member, int team) {
    for (unsigned i = 0; i < sides->count && i < SP_MAX_DEPARTURES; i++)
        if (sides->departures[i].team == team && sides->departures[i].origin == member->origin &&
            (member->origin || sides->departures[i].name_key == member->name_key))
            return;
    unsigned next = sides->count++ % SP_MAX_DEPARTURES;
    sides->departures[next].name_key = member->name_key;
    sides->departures[next].origin = member->origin;
    sides->departures[next].team = team;
}

static uint64_t find(const sp_sides *sides, const sp_member *member) {
    uint64_t teams = 0;
    for (unsigned i = 0; i < sides->count && i < SP_MAX_DEPARTURES; i++)
        if (sides->departures[i].name_key == member->name_key ||
            (member->origin && sides->departures[i].origin == member->origin))
            teams |= UINT64_C(1) << sides->departures[i].team;
    return teams;
}

uint32_t sp_sides_left_by(const sp_sides *sides, const sp_member *member) {
    return (uint32_t)find(sides, member);
}

void sp_sides_bar(sp_sides *sides, const sp_member *member) {
    sp_sides_note_departure(sides, member, SP_MAX_TEAMS);
}

bool sp_sides_is_barred(const sp_sides *sides, const sp_member *member) {
    return find(sides, member) >> SP_MAX_TEAMS;
}
