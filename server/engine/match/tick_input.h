/* Everything that one tick took from outside the world. A match's setup and its tick inputs play it
 * again bit for bit, however its threads happened to run. */
#pragma once

#include "server/engine/world/world.h"

typedef struct {
    sp_point target;
    sp_leaf_id goal; /* of the field that it took */
    uint8_t shot;    /* the `sp_power` that it used */
    uint8_t request; /* its `sp_arena_request` */
} sp_team_input;

/* Only the match's own teams count, so a copy need only be of `sp_tick_input_size`. */
typedef struct {
    sp_team_input teams[SP_MAX_TEAMS];
} sp_tick_input;

static inline size_t sp_tick_input_size(int teams) {
    return (size_t)teams * sizeof(sp_team_input);
}

/* The input of the tick just played. */
void sp_tick_input_of(sp_tick_input *input, const sp_world *world);

/* Plays that tick again. `parallel` may be NULL. */
void sp_tick_input_play(const sp_tick_input *input, sp_world *world, const sp_parallel *parallel);
