/* The teams that people have left during a match, so that nobody comes back on another side.
 * Somebody who joins again is known by name or by address. */
#pragma once

#include "server/lobby/member.h"

enum { SP_MAX_DEPARTURES = 64 };

/* Starts zeroed. When it is full, the oldest is forgotten. */
typedef struct {
    struct {
        uint64_t name_key;
        const sp_guard_slot *origin;
        int team; /* or SP_MAX_TEAMS for somebody who is barred from all */
    } departures[SP_MAX_DEPARTURES];
    unsigned count;
} sp_sides;

void sp_sides_note_departure(sp_sides *sides, const sp_member *member, int team);

/* A bit for each team that this person has left. */
uint32_t sp_sides_left_by(const sp_sides *sides, const sp_member *member);

/* Keeps somebody out of every seat for the rest of the match. */
void sp_sides_bar(sp_sides *sides, const sp_member *member);
bool sp_sides_is_barred(const sp_sides *sides, const sp_member *member);
