/* A match with no clock. Each field arrives exactly one tick after it is asked for, so one seed
 * gives one match. It belongs to one thread. */
#pragma once

#include "server/engine/match/match.h"

typedef struct {
    sp_time step, fields; /* the step includes handing headings down from leaves to cells */
    int solves;
} sp_costs;

typedef struct {
    sp_match *match;
    const sp_parallel *parallel;     /* may stay NULL */
    sp_time (*clock)(void *context); /* may stay NULL; if set, `costs` are kept by it */
    void *clock_context;
    sp_costs costs;
    sp_solver *solver;
    sp_leaf_id asked[SP_MAX_TEAMS];
} sp_lockstep;

/* Every team is handed to `controller`. On failure there is nothing to destroy. */
bool sp_lockstep_create(sp_lockstep *game, const sp_setup *setup, int controller, sp_error *error);
void sp_lockstep_destroy(sp_lockstep *game);

/* In an arena, a beaten bot asks to return at once. */
void sp_lockstep_tick(sp_lockstep *game);
