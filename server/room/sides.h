/* The teams that people have left during a match, so that nobody comes back on another side. */
#pragma once

#include "server/room/budget.h"

enum { SP_MAX_DEPARTURES = 64 };

/* Somebody who joins again is known by either of these. */
typedef struct {
    uint64_t name_key;
    const sp_address_budget *origin; /* may be NULL */
} sp_identity;

/* Starts zeroed. When it is full, the oldest is forgotten. */
typedef struct {
    struct sp_departure {
        sp_identity who;
        int team; /* or SP_MAX_TEAMS for somebody who is banned from all */
    } departures[SP_MAX_DEPARTURES];
    unsigned count;
} sp_sides;

void sp_sides_note_departure(sp_sides *sides, sp_identity who, int team);

/* A bit for each team that this person has left. */
uint32_t sp_sides_left_by(const sp_sides *sides, sp_identity who);

/* Keeps somebody out of every seat for the rest of the match. */
void sp_sides_ban(sp_sides *sides, sp_identity who);
bool sp_sides_is_banned(const sp_sides *sides, sp_identity who);
