/* The fields that an expert has solved for places where it might put its cursor. Each team keeps
 * its latest few. They belong to one match, and to its thread.
 *
 * A solve runs in the tick, so the experts of a match share one allowance of leaves for each tick.
 * Where that would leave them too few fields, they solve none. */
#pragma once

#include "server/engine/bots/lookahead.h"

enum { SP_TRIALS = 24 }; /* for each team */

typedef struct {
    sp_trial trials[SP_TRIALS];
    int count, oldest;
    uint32_t next_solve; /* a tick */
} sp_team_trials;

/* Zeroed, it has no fields and gives none. */
typedef struct {
    const sp_quadtree *tree;
    sp_solver *solver; /* the world's */
    sp_heading *headings;
    sp_team_trials *teams;
    sp_lookahead lookahead; /* for playing them */
    sp_team_set users;      /* the teams that share the allowance */
    uint32_t next_solve;    /* a tick */
} sp_trial_fields;

/* Most of the memory stays untouched until an expert plays. Returns false when it runs out; destroy
 * the fields even then. */
bool sp_trial_fields_create(sp_trial_fields *fields, const sp_world *world);
void sp_trial_fields_destroy(sp_trial_fields *fields);

/* Says whether a team now takes a share of the allowance. */
void sp_trial_fields_enrol(sp_trial_fields *fields, int team, bool user);

/* Whether each user gets fields often enough to play by them. */
bool sp_trial_fields_suffice(const sp_trial_fields *fields);

/* Whether they do, and this team may add one in this tick. */
bool sp_trial_fields_ready(const sp_trial_fields *fields, int team, uint32_t tick);

/* Solves the field to a cell, in place of the team's oldest that does not lead to `kept`. */
void sp_trial_fields_add(sp_trial_fields *fields, int team, uint32_t tick, sp_point place,
                         sp_point kept);
