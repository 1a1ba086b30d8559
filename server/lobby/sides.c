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

uint32_t sp_sides_left_by(const sp_sides *sides, const sp_member *member) {
    uint32_t teams = 0;
    for (unsigned i = 0; i < sides->count && i < SP_MAX_DEPARTURES; i++)
        if (sides->departures[i].name_key == member->name_key ||
            (member->origin && sides->departures[i].origin == member->origin))
            teams |= 1U << sides->departures[i].team;
    return teams;
}
