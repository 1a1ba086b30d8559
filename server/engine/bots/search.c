/* The expert's choice of a place for its cursor. Where other bots guess that particles go straight,
 * it has the true field to each place that it weighs. So it knows which way each part of its front
 * would face, and what each part of its reserve would run into. A place's worth is a sum of the
 * features below, whose weights were fitted by self-play. */
#include "server/engine/bots/bot_state.h"
#include "server/engine/bots/encirclement.h"

#include <stdlib.h>

typedef enum {
    /* For each particle of the front that would face its enemy: */
    MEETS_FACE,
    MEETS_BACK,
    ON_LONG_FRONT,
    PRESSES_SQUARELY,
    LANDS_HITS,
    /* For each scout, as it would head: */
    TO_NEAREST_ENEMY,
    TO_CENTRE,
    TO_OPEN_SIDE,
    WITH_ENEMY,
    WITH_HIDDEN_ENEMY,
    /* For each scout, by what it would run into: */
    PUSHES_ON_FACE,
    PUSHES_ON_BACK,
    REACHES_FACE,
    REACHES_BACK,
    REACHES_CURSOR,
    /* For the place, as it lies from the prey's centre: */
    OUT,
    OUT_ON_OPEN_SIDE,
    OUT_ON_FLANK,
    FAR_OUT,
    ON_PREY,
    /* For moving the cursor there: */
    STIR,
    MOVE,
    FEATURES,
} feature;

typedef struct {
    int open;     /* where the armies see each other, with half of the ring won */
    int ring_won; /* more, with all of it won */
    int walled;   /* in place of both, where walls hide them from each other */
} weight;

/* clang-format off */
static const weight WEIGHTS[FEATURES] = {
    [MEETS_FACE]        = {  520,   230,   837},
    [MEETS_BACK]        = {  339,   -39,   595},
    [ON_LONG_FRONT]     = {  459,   -74,   459},
    [PRESSES_SQUARELY]  = { -140,   491,    82},
    [LANDS_HITS]        = {  284,     0,  1698},
    [TO_NEAREST_ENEMY]  = {  390,    68,   -30},
    [TO_CENTRE]         = {  -21,   325,  -142},
    [TO_OPEN_SIDE]      = {  277,  -145,   -43},
    [WITH_ENEMY]        = { -368,  -144,  -128},
    [WITH_HIDDEN_ENEMY] = {   62,     0,    62},
    [PUSHES_ON_FACE]    = { -247,   285,    72},
    [PUSHES_ON_BACK]    = { -149,  -345,   -10},
    [REACHES_FACE]      = {   40,   190,    31},
    [REACHES_BACK]      = {  273,    76,   375},
    [REACHES_CURSOR]    = {  -47,   132,   -43},
    [OUT]               = { -155,   -34,   304},
    [OUT_ON_OPEN_SIDE]  = {  627,   -68,   162},
    [OUT_ON_FLANK]      = { -204,   -46,   312},
    [FAR_OUT]           = { -128,  -428,  -142},
    [ON_PREY]           = {   45,   218,   148},
    [STIR]              = { -127,     0,  -237},
    [MOVE]              = {  -88,     0,     0},
};
/* clang-format on */

enum {
    SQUARE_TURN = 55, /* a particle that is turned this far from its enemy counts as facing it */
    IDLE_TURN = 79,   /* and from here as facing away */
    REACH = 104, /* percent of the prey's radius, for which a scout is followed over free floor */
    LEAD_OUT = 444,  /* is added to OUT, at an overwhelming lead */
    HARM_COST = 400, /* for each scout that would cross harmful ground */
};

enum { UNIT = 256, WAYS = 16, WAY = 256 / WAYS, STEP_WAYS = 32, MAX_STEPS = 16 };

/* A particle, with what each way that it might head is worth. */
typedef struct {
    sp_point place, cell;
    sp_leaf_id leaf;
    int worths[WAYS];
} sample;

typedef struct {
    const sp_situation *now;
    const sp_bot_state *state;
    const sp_glimpse *own, *prey;
    int radius; /* of the prey */
    sp_encirclement ring;
    sp_point open_side; /* just outside the prey, where the ring is not won */
    int weights[FEATURES];
    sp_point steps[STEP_WAYS]; /* UNIT long */
    int count;
    sample samples[SP_MAX_CONTACTS + SP_MAX_SCOUTS];
} survey;

/* From UNIT for the same heading to -UNIT for the opposite. */
static int agreement(sp_heading a, sp_heading b) {
    static const int COSINES[] = {256, 251, 237,  213,  181,  142,  98,   50,  0,
                                  -50, -98, -142, -181, -213, -237, -251, -256};
    return COSINES[(abs(sp_turn_between(a, b)) + 4) / 8];
}

/* From UNIT to 0. */
static int facing(sp_heading a, sp_heading b) {
    int turn = sp_clamp(abs(sp_turn_between(a, b)), SQUARE_TURN, IDLE_TURN);
    return UNIT * (IDLE_TURN - turn) / (IDLE_TURN - SQUARE_TURN);
}

/* The frontal hits that land on a front, for each side of a cell along it, up to UNIT. On a slanted
 * front two ranks reach the enemy by the diagonal, so that way lands twice as many as the next. */
static int hits(sp_point normal, int way) {
    int sum = 0;
    for (int half = 0; half < 2; half++) {
        int d = (way + half) / 2 % SP_DIRECTIONS;
        sum += sp_max(SP_DX[d] * normal.x + SP_DY[d] * normal.y, 0);
    }
    return UNIT / 2 * sum / (abs(normal.x) + abs(normal.y));
}

static void blend_weights(survey *all) {
    const sp_glimpse *own = all->own;
    int in_sight = 0;
    for (int i = 0; i < own->scout_count; i++)
        in_sight += sp_path_is_clear(all->now->map, own->scouts[i],
                                     all->prey->scouts[i % all->prey->scout_count]);
    int won = 2 * all->ring.won_count - SP_SLICES;
    for (int i = 0; i < FEATURES; i++) {
        int open = WEIGHTS[i].open + WEIGHTS[i].ring_won * won / SP_SLICES;
        all->weights[i] = (open * in_sight + WEIGHTS[i].walled * (own->scout_count - in_sight)) /
                          own->scout_count;
    }
    int64_t army = all->now->world->armies[all->now->team];
    int64_t prey = all->now->world->armies[all->state->prey];
    all->weights[OUT] += (int)(LEAD_OUT * (army - prey) / (army + prey + 1));
}

static sp_point find_open_side(const sp_encirclement *ring, int radius) {
    enum { SLICE = 256 / SP_SLICES };
    sp_point sum = {0, 0};
    for (int slice = 0; slice < SP_SLICES; slice++) {
        sp_point way = sp_heading_vector((sp_heading)(slice * SLICE + SLICE / 2), 64);
        if (!ring->won[slice]) sum = (sp_point){sum.x + way.x, sum.y + way.y};
    }
    sp_point way =
        sp_heading_vector(sp_heading_of(sum.x, sum.y), sum.x || sum.y ? radius * 3 / 2 : 0);
    return (sp_point){ring->centre.x + way.x, ring->centre.y + way.y};
}

static sample *add_sample(survey *all, sp_point place) {
    sample *one = &all->samples[all->count++];
    one->place = place;
    one->cell = sp_fold(all->now->map, place);
    one->leaf = sp_quadtree_leaf_at(&all->now->world->setup.layout->tree, one->cell);
    return one;
}

static void add_contact(survey *all, const sp_contact *contact) {
    const int *weights = all->weights;
    sample *one = add_sample(all, contact->place);
    int faced =
        facing(contact->facing + 128, sp_flow(all->now->world, contact->enemy, contact->place));
    int gain =
        (weights[MEETS_FACE] * faced + weights[MEETS_BACK] * (UNIT - faced)) / UNIT +
        weights[ON_LONG_FRONT] * sp_min(all->own->front, 8 * all->radius) / (4 * all->radius);
    sp_point normal = sp_heading_vector(contact->facing, UNIT);
    for (int way = 0; way < WAYS; way++) {
        sp_heading heading = (sp_heading)(way * WAY);
        one->worths[way] =
            (gain * facing(contact->facing, heading) + weights[LANDS_HITS] * hits(normal, way) +
             weights[PRESSES_SQUARELY] * agreement(contact->facing, heading)) /
            sp_max(all->own->contact_count, 8);
    }
}

static void add_scout(survey *all, sp_point place) {
    const int *weights = all->weights;
    sample *one = add_sample(all, place);
    sp_point enemy = sp_glimpse_nearest(all->prey, place);
    bool in_sight = sp_path_is_clear(all->now->map, place, enemy);
    sp_heading to_enemy = sp_bearing(place, enemy);
    sp_heading to_centre = sp_bearing(place, all->ring.centre);
    sp_heading to_open_side = sp_bearing(place, all->open_side);
    sp_heading flow = sp_flow(all->now->world, all->state->prey, in_sight ? enemy : place);
    for (int way = 0; way < WAYS; way++) {
        sp_heading heading = (sp_heading)(way * WAY);
        int worth = weights[in_sight ? WITH_ENEMY : WITH_HIDDEN_ENEMY] * agreement(flow, heading);
        if (in_sight)
            worth += weights[TO_NEAREST_ENEMY] * facing(to_enemy, heading) +
                     weights[TO_CENTRE] * agreement(to_centre, heading) +
                     weights[TO_OPEN_SIDE] * agreement(to_open_side, heading);
        one->worths[way] = worth / all->own->scout_count;
    }
}

/* A step of some cells. One that ends in a wall goes on to the nearest floor. */
static sp_point stride(const survey *all, sp_point cell, sp_heading heading, int length) {
    const sp_map *map = all->now->map;
    const sp_quadtree *tree = &all->now->world->setup.layout->tree;
    sp_point step = all->steps[(sp_heading)(heading + 128 / STEP_WAYS) * STEP_WAYS / 256];
    sp_point next = {cell.x - length + ((step.x + UNIT) * length + UNIT / 2) / UNIT,
                     cell.y - length + ((step.y + UNIT) * length + UNIT / 2) / UNIT};
    next = sp_box_nearest((sp_box){0, 0, map->width, map->height}, sp_fold(map, next));
    if (map->floor[next.y * map->width + next.x]) return next;
    sp_leaf nearest = tree->leaves[sp_quadtree_leaf_at(tree, next)];
    return (sp_point){nearest.x, nearest.y};
}

/* Follows a scout down a trial's field, through friends and free floor, to what it would meet. */
static int follow(const survey *all, const sp_trial *trial, sp_point cell) {
    const sp_world *world = all->now->world;
    const sp_quadtree *tree = &world->setup.layout->tree;
    const int *weights = all->weights;
    int reach = (all->radius + 4) * REACH / 100;
    int longest = 3 + all->radius / 6;
    int free_floor = 0;
    int cost = 0;
    for (int i = 0; i < MAX_STEPS && free_floor < reach; i++) {
        sp_leaf_id leaf = sp_quadtree_leaf_at(tree, cell);
        sp_heading heading = sp_trial_heading(trial, cell, leaf);
        int length = sp_min(2 * tree->leaves[leaf].side + 1, longest);
        cell = stride(all, cell, heading, length);
        int team = sp_board_owner(&world->board, cell.x, cell.y) - 1;
        if (team >= 0 && world->sides[team] != world->sides[all->now->team]) {
            bool faced = abs(sp_turn_between(heading, sp_flow(world, team, cell))) > 64;
            if (!free_floor) return weights[faced ? PUSHES_ON_FACE : PUSHES_ON_BACK] - cost;
            return weights[faced ? REACHES_FACE : REACHES_BACK] * (2 * reach - free_floor) /
                       (2 * reach) -
                   cost;
        }
        if (world->ground.auras && sp_is_harmful(world, cell)) cost = HARM_COST;
        if (abs(cell.x - trial->goal.x) <= length && abs(cell.y - trial->goal.y) <= length)
            return weights[REACHES_CURSOR] - cost;
        if (team < 0) free_floor += length;
    }
    return -cost;
}

static int weigh_position(const survey *all, sp_point cell) {
    const sp_map *map = all->now->map;
    const int *weights = all->weights;
    sp_point place = sp_place_near(map, cell, all->ring.centre);
    int out = UNIT * sp_distance(place, all->ring.centre) / all->radius;
    int pull = weights[OUT] +
               sp_encirclement_is_open(&all->ring, place) * weights[OUT_ON_OPEN_SIDE] +
               sp_encirclement_is_flank(&all->ring, place) * weights[OUT_ON_FLANK];
    int worth = sp_min(out, 2 * UNIT) * pull / 2 + sp_min(out, 5 * UNIT) * weights[FAR_OUT] / 4;
    if (sp_board_owner(&all->now->world->board, cell.x, cell.y) == all->state->prey + 1)
        worth += UNIT * weights[ON_PREY];
    int move = sp_distance(sp_place_near(map, cell, all->state->aim), all->state->aim);
    if (move) worth += UNIT / 4 * (weights[STIR] + weights[MOVE] * move / (all->radius + 8));
    return worth;
}

static int weigh(const survey *all, const sp_trial *trial) {
    const sp_map *map = all->now->map;
    int worth = weigh_position(all, trial->place);
    for (const sample *one = all->samples; one < all->samples + all->count; one++) {
        sp_heading heading = sp_trial_heading(trial, one->cell, one->leaf);
        if (map->joins.mirrored) heading = sp_heading_at(map, one->place, heading);
        int way = heading / WAY;
        int part = heading % WAY;
        worth += (one->worths[way] * (WAY - part) + one->worths[(way + 1) % WAYS] * part) / WAY;
    }
    int met = 0;
    for (int i = all->own->contact_count; i < all->count; i++)
        met += follow(all, trial, all->samples[i].cell);
    return worth + UNIT * met / all->own->scout_count;
}

sp_point sp_search_choose(const sp_bot_state *state, const sp_situation *now) {
    survey all = {.now = now,
                  .state = state,
                  .own = &now->armies[now->team],
                  .prey = &now->armies[state->prey],
                  .radius = sp_army_radius(now->world, state->prey)};
    all.ring = sp_encirclement_measure(all.own, all.prey);
    all.open_side = find_open_side(&all.ring, all.radius);
    blend_weights(&all);
    for (int way = 0; way < STEP_WAYS; way++)
        all.steps[way] = sp_heading_vector((sp_heading)(way * 256 / STEP_WAYS), UNIT);
    for (int i = 0; i < all.own->contact_count; i++)
        add_contact(&all, &all.own->contacts[i]);
    for (int i = 0; i < all.own->scout_count; i++)
        add_scout(&all, all.own->scouts[i]);

    const sp_team_trials *solved = &now->trials->teams[now->team];
    sp_point best = state->aim;
    int best_worth = INT32_MIN;
    for (const sp_trial *trial = solved->trials; trial < solved->trials + solved->count; trial++) {
        int worth = weigh(&all, trial);
        if (worth <= best_worth) continue;
        best_worth = worth;
        best = trial->place;
    }
    return best;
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
    const sp_map *map = now->map;
    return sp_box_nearest(sp_map_wrap(map).tile, sp_fold(map, imagine(state, now)));
}
