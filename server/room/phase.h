/* The one place that changes a room's phase. It tells the match and the members.
 *
 *   LOBBY or RESULT → COUNTDOWN → PLAYING → RESULT      a match; with no players, no countdown
 *   COUNTDOWN or PLAYING → PAUSED → COUNTDOWN           a pause; for a lone player, no countdown
 *   COUNTDOWN or PAUSED → RESULT                        a match that is stopped
 *   RESULT → LOBBY                                      the settings change */
#pragma once

#include "server/room/internal.h"

#define SP_COUNTDOWN_TIME (3 * SP_SECOND)

/* `ends` is when the room moves on by itself, or SP_NEVER. */
void sp_phase_enter(sp_room *room, spate_Phase phase, sp_time ends);
void sp_phase_set_end(sp_room *room, sp_time ends);

/* The countdown has no end until there are armies to look at: call this again then. */
void sp_phase_count_down(sp_room *room);

/* Takes back everybody's Ready, since that was for something else. */
void sp_phase_reopen_lobby(sp_room *room);

/* The same, but a result stays on show. */
void sp_phase_take_back_ready(sp_room *room);
