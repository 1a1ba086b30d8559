/* Moves a room from one phase to the next, and tells its match and its members. */
#pragma once

#include "server/lobby/state.h"

#define SP_COUNTDOWN_TIME (3 * SP_SECOND)

/* `ends` is when the room moves on by itself, or SP_NEVER. */
void sp_phase_enter(sp_room *room, spate_Phase phase, sp_time ends);

/* The countdown has no end until there are armies to look at: call this again then. */
void sp_phase_count_down(sp_room *room);
