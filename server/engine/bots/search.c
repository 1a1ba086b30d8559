/* The expert's choice of a place for its cursor. Where there is room to manoeuvre, a place's worth
 * is a weighted sum of its features. In a passage, it is what a look-ahead gains there. */
#include "server/engine/bots/features.h"
#include "server/engine/bots/passage.h"

/* A feature's weight is the sum of its row, each entry times its condition. They were fitted by
 * self-play, but for that of harmful ground. */
/* clang-format off */
static const int WEIGHTS[SP_FEATURES][SP_CONDITIONS] = {
    /*                       in sight walled   ring   lead  front  large  upper hand */
    [SP_MEETS_FACE]          = { 1080,  1250,   -50,    45,   610,   175,    60},
    [SP_MEETS_BACK]          = {  850,  1015,   -70,   -15,   525,  -130,   190},
    [SP_PRESSES_SQUARELY]    = {  -50,    70,   285,   110,   600,     0,   205},
    [SP_LANDS_HITS]          = {   80,  1800,   -75,    20,   190,    20,    65},
    [SP_FACES_INWARD]        = {   35,  -200,   255,   -70,   -60,    45,    30},
    [SP_TO_NEAREST_ENEMY]    = {  125,   440,   250,    60,   175,  -230,   100},
    [SP_TO_CENTRE]           = {  265,  -530,   -10,   -45,   -50,  -105,   -60},
    [SP_TO_OPEN_SIDE]        = {  110,   250,  -115,  -200,   225,   175,   125},
    [SP_WITH_ENEMY]          = { -655,    -5,   -40,   -40,  -145,  -225,   210},
    [SP_WITH_HIDDEN_ENEMY]   = {   -5,   -10,     0,   -85,  -160,  -130,   -90},
    [SP_BACK_FROM_AFAR]      = {  555,   -20,    10,   -90,   240,  -100,  -140},
    [SP_AS_NOW]              = {  -50,    80,  -490,   245,    35,     0,   200},
    [SP_PUSHES_ON_FACE]      = { -505,  -355,   465,   175,  -415,   -10,   270},
    [SP_PUSHES_ON_BACK]      = { -185,  -310,  -190,  -265,  -225,   460,   260},
    [SP_REACHES_FACE]        = {   15,  -270,   220,   -10,  -215,   160,  -140},
    [SP_REACHES_BACK]        = {  210,   240,   165,    45,  -270,    90,  -225},
    [SP_REACHES_CURSOR]      = { -355,  -475,    85,   170,   -20,   255,   120},
    [SP_CROSSES_HARM]        = { -400,  -400,     0,     0,     0,     0,     0},
    [SP_SIDES_STRUCK]        = {  160,  -200,   -35,    40,   110,    70,  -230},
    [SP_SIDES_OUTSIDE]       = {  250,   310,  -115,  -135,   255,  -205,  -165},
    [SP_ENDS_FAR]            = {  110,   100,  -315,     0,     0,   -80,   -20},
    [SP_LIES_OUT]            = { -110,   265,    10,   435,    45,   125,   145},
    [SP_OUT_ON_OPEN_SIDE]    = {  910,   130,   265,   -15,  -135,   125,  -140},
    [SP_OUT_ON_FLANK]        = { -250,   315,    25,   240,   -35,  -220,   -80},
    [SP_OUT_BEYOND]          = { -105,   -10,   -10,    50,    40,   -35,   175},
    [SP_OUT_BY_ENEMY_CURSOR] = {   20,    75,   -80,   -30,    10,   -45,    45},
    [SP_FAR_OUT]             = { -225,    40, -1085,   -10,     0,   -45,  -550},
    [SP_ON_PREY]             = {  260,    75,   515,    60,   -10,   -15,  -105},
    [SP_STIRS]               = { -355,  -160,   185,   225,   -85,  -145,   -80},
    [SP_MOVES_FAR]           = { -185,  -125,    -5,    15,   145,    15,  -105},
    [SP_KEEPS_SIDE]          = {  205,   115,   265,  -345,   -30,   -65,  -260},
    [SP_SWEEPS_ON]           = {  220,    15,    40,   150,    35,   310,   185},
};
/* clang-format on */

static int64_t dot(const int *a, const int *b, int count) {
    int64_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += (int64_t)a[i] * b[i];
    return sum;
}

static sp_point choose_by_features(sp_bot_state *state, const sp_situation *now) {
    sp_survey survey;
    sp_survey_take(&survey, state, now);
    int weights[SP_FEATURES];
    for (int i = 0; i < SP_FEATURES; i++)
        weights[i] = (int)dot(WEIGHTS[i], survey.conditions, SP_CONDITIONS);

    const sp_team_trials *solved = &now->trials->teams[now->team];
    sp_point best = state->aim;
    int64_t best_worth = INT64_MIN;
    for (const sp_trial *trial = solved->trials; trial < solved->trials + solved->count; trial++) {
        int features[SP_FEATURES];
        sp_survey_measure(&survey, trial, features);
        int64_t worth = dot(weights, features, SP_FEATURES);
        if (worth <= best_worth) continue;
        best_worth = worth;
        best = trial->place;
    }
    int sweep = sp_survey_sweep(&survey, best);
    if (sweep) state->sweep = sweep;
    return best;
}

sp_point sp_search_choose(sp_bot_state *state, const sp_situation *now) {
    sp_passage_watch(state, now);
    return sp_passage_holds(state, now) ? sp_passage_choose(state, now)
                                        : choose_by_features(state, now);
}

/* In the prey, through a front, near the cursor, near the prey's core, or far out past any wall. */
static sp_point imagine(sp_bot_state *state, const sp_situation *now) {
    const sp_glimpse *prey = &now->armies[state->prey];
    const sp_glimpse *own = &now->armies[now->team];
    uint64_t *chance = &state->chance;
    int radius = sp_army_radius(now->world, state->prey);
    sp_point scout = prey->scouts[sp_random(chance, prey->scout_count)];
    sp_heading anywhere = sp_random(chance, 256);
    int depth = 4 + (int)sp_random(chance, 4 * radius);
    switch (sp_random(chance, 6)) {
    case 0: return scout;
    case 1: {
        if (!own->contact_count) return prey->core;
        sp_contact contact = own->contacts[sp_random(chance, own->contact_count)];
        return sp_walk_toward(now->map, contact.place,
                              (sp_heading)(contact.facing + anywhere / 4 - 32), depth);
    }
    case 2: return sp_walk_toward(now->map, state->aim, anywhere, depth / 4 + 2);
    case 3: return sp_walk_toward(now->map, prey->core, anywhere, depth / 4);
    default: {
        sp_point way = sp_heading_vector(anywhere, radius + depth);
        return (sp_point){scout.x + way.x, scout.y + way.y};
    }
    }
}

sp_point sp_search_propose(sp_bot_state *state, const sp_situation *now) {
    bool at_front = sp_passage_holds(state, now) && now->armies[now->team].contact_count &&
                    sp_random(&state->chance, 5) < 3;
    sp_point place = at_front ? sp_passage_propose(state, now) : imagine(state, now);
    return sp_box_nearest(sp_map_wrap(now->map).tile, sp_fold(now->map, place));
}
