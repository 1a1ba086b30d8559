/* Everything that one tick took from outside the world. A match's setup and its tick inputs play it
 * again bit for bit, however its threads happened to run. */
#pragma once

#include "server/engine/world/world.h"

typedef struct {
    sp_point targets[SP_MAX_TEAMS];
    sp_leaf_id goals[SP_MAX_TEAMS]; /* of the fields that it took */
    uint8_t shots[SP_MAX_TEAMS];    /* the `sp_power` that each team used */
    uint8_t requests[SP_MAX_TEAMS]; /* each slot's `sp_arena_request` */
} sp_tick_input;

/* The input of the tick just played. */
sp_tick_input sp_tick_input_of(const sp_world *world);

/* Plays that tick again. */
void sp_tick_input_play(const sp_tick_input *input, sp_world *world);
