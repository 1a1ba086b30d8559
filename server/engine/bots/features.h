/* What the expert measures of a fight, and of a place for its cursor. Where other bots guess that
 * particles go straight, it has the true field to the place. So it knows which way each part of its
 * front would face, and what each part of its reserve would run into. */
#pragma once

#include "server/engine/bots/bot_state.h"
#include "server/engine/bots/encirclement.h"

enum { SP_UNIT = 256 }; /* most measures run from 0 or -SP_UNIT to this */

typedef enum {
    SP_IN_SIGHT,   /* the share of its army that has a clear way to the prey */
    SP_WALLED,     /* the rest */
    SP_RING_WON,   /* in sight: how far it has surrounded the prey, or is surrounded */
    SP_LEAD,       /* in numbers */
    SP_LONG_FRONT, /* for the prey's size */
    SP_LARGE_PREY,
    SP_UPPER_HAND, /* the share of the front on which it faces the enemy, less the enemy's share */
    SP_CONDITIONS,
} sp_condition;

typedef enum {
    /* The share of the front that would: */
    SP_MEETS_FACE,
    SP_MEETS_BACK,
    SP_PRESSES_SQUARELY,
    SP_LANDS_HITS,
    SP_FACES_INWARD, /* face the enemy, toward the prey's centre and not away from it */
    /* The share of the scouts that would head: */
    SP_TO_NEAREST_ENEMY,
    SP_TO_CENTRE,
    SP_TO_OPEN_SIDE,
    SP_WITH_ENEMY,
    SP_WITH_HIDDEN_ENEMY,
    SP_BACK_FROM_AFAR,
    SP_AS_NOW,
    /* The share of the scouts that, as they went on, would: */
    SP_PUSHES_ON_FACE,
    SP_PUSHES_ON_BACK,
    SP_REACHES_FACE,
    SP_REACHES_BACK,
    SP_REACHES_CURSOR,
    SP_CROSSES_HARM,
    /* Where they would end, round the prey's centre: */
    SP_SIDES_STRUCK,
    SP_SIDES_OUTSIDE,
    SP_ENDS_FAR,
    /* The place, as it lies from that centre: */
    SP_LIES_OUT,
    SP_OUT_ON_OPEN_SIDE,
    SP_OUT_ON_FLANK,
    SP_OUT_BEYOND,
    SP_OUT_BY_ENEMY_CURSOR,
    SP_FAR_OUT,
    SP_ON_PREY,
    /* The cursor's way there: */
    SP_STIRS,
    SP_MOVES_FAR,
    SP_KEEPS_SIDE,
    SP_SWEEPS_ON,
    SP_FEATURES,
} sp_feature;

typedef struct {
    sp_point place, cell;
    sp_leaf_id leaf;
} sp_spot;

typedef struct {
    sp_spot at;
    sp_heading facing;
    sp_point normal; /* the same, SP_UNIT long */
    int faced;       /* how squarely the enemy faces it */
    int inward;
} sp_surveyed_contact;

typedef struct {
    sp_spot at;
    bool in_sight;
    sp_heading to_enemy, to_centre, to_open_side, flow, enemy_flow;
    int afar;
} sp_surveyed_scout;

enum { SP_STEP_WAYS = 32 };

/* What does not depend on the place. */
typedef struct {
    const sp_situation *now;
    const sp_bot_state *state;
    const sp_glimpse *own, *prey;
    int radius; /* of the prey */
    sp_encirclement ring;
    sp_heading to_own_core, to_enemy_cursor; /* from the ring's centre */
    int conditions[SP_CONDITIONS];
    sp_point steps[SP_STEP_WAYS]; /* SP_UNIT long */
    sp_surveyed_contact contacts[SP_MAX_CONTACTS];
    sp_surveyed_scout scouts[SP_MAX_SCOUTS];
} sp_survey;

void sp_survey_take(sp_survey *survey, const sp_bot_state *state, const sp_situation *now);

void sp_survey_measure(const sp_survey *survey, const sp_trial *trial, int features[SP_FEATURES]);

/* The angle round the prey's centre from the bot's aim to a cell, clockwise. */
int sp_survey_sweep(const sp_survey *survey, sp_point cell);
