/* Plays the powers that act on a team's own army, as small bursts on its particles. */
#pragma once

#include "client/particles/powers.h"

/* Plays as many as are due in `seconds`, among these cells of the frame's picture. */
void sp_fx_play_boosts(sp_fx_context context, const sp_game_effects_frame *frame, sp_box cells,
                       float seconds, uint64_t *rng);
