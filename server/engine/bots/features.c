#include "server/engine/bots/features.h"

#include <stdlib.h>
#include <string.h>

enum {
    SQUARE_TURN = 55, /* a particle that is turned this far from its enemy counts as facing it */
    IDLE_TURN = 79,   /* and from here as facing away */
    MAX_STEPS = 16,   /* for which a scout is followed */
};

/* From SP_UNIT for the same heading to -SP_UNIT for the opposite. */
static int agreement(sp_heading a, sp_heading b) {
    static const int COSINES[] = {256, 251, 237,  213,  181,  142,  98,   50,  0,
                                  -50, -98, -142, -181, -213, -237, -251, -256};
    return COSINES[(abs(sp_turn_between(a, b)) + 4) / 8];
}

/* From SP_UNIT to 0. */
static int facing(sp_heading a, sp_heading b) {
    int turn = sp_clamp(abs(sp_turn_between(a, b)), SQUARE_TURN, IDLE_TURN);
    return SP_UNIT * (IDLE_TURN - turn) / (IDLE_TURN - SQUARE_TURN);
}

/* The frontal hits that land on a front, for each side of a cell along it, up to SP_UNIT. On a
 * slanted front two ranks reach the enemy by the diagonal, so that way lands twice as many as the
 * next. A heading between two directions takes each in proportion. */
static int hits(sp_point normal, sp_heading heading) {
    int sum = 0;
    for (int next = 0; next < 2; next++) {
        int d = (heading / SP_JITTER + next) % SP_DIRECTIONS;
        int share = next ? heading % SP_JITTER : SP_JITTER - heading % SP_JITTER;
        sum += share * sp_max(SP_DX[d] * normal.x + SP_DY[d] * normal.y, 0);
    }
    return SP_UNIT / SP_JITTER * sum / (abs(normal.x) + abs(normal.y));
}

/* From the ring's centre, SP_UNIT for each of the prey's radii. */
static int how_far_out(const sp_survey *survey, sp_point place) {
    return SP_UNIT * sp_distance(place, survey->ring.centre) / survey->radius;
}

static sp_spot spot_at(const sp_situation *now, sp_point place) {
    sp_point cell = sp_fold(now->map, place);
    return (sp_spot){place, cell, sp_quadtree_leaf_at(&now->world->setup.layout->tree, cell)};
}

/* Just outside the prey, where the ring is not won. */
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

static void survey_contacts(sp_survey *survey) {
    const sp_situation *now = survey->now;
    int upper_hand = 0;
    for (int i = 0; i < survey->own->contact_count; i++) {
        sp_contact seen = survey->own->contacts[i];
        survey->contacts[i] = (sp_surveyed_contact){
            .at = spot_at(now, seen.place),
            .facing = seen.facing,
            .normal = sp_heading_vector(seen.facing, SP_UNIT),
            .faced = facing(seen.facing + 128, sp_flow(now->world, seen.enemy, seen.place)),
            .inward = agreement(seen.facing, sp_bearing(seen.place, survey->ring.centre))};
        upper_hand += facing(seen.facing, sp_flow(now->world, now->team, seen.place)) -
                      survey->contacts[i].faced;
    }
    survey->conditions[SP_UPPER_HAND] = upper_hand / sp_max(survey->own->contact_count, 8);
}

static void survey_scouts(sp_survey *survey) {
    const sp_situation *now = survey->now;
    const sp_glimpse *prey = survey->prey;
    sp_point open_side = find_open_side(&survey->ring, survey->radius);
    int in_sight = 0;
    for (int i = 0; i < survey->own->scout_count; i++) {
        sp_point place = survey->own->scouts[i];
        sp_point enemy = sp_glimpse_nearest(prey, place);
        bool sees = sp_path_is_clear(now->map, place, enemy);
        survey->scouts[i] = (sp_surveyed_scout){
            .at = spot_at(now, place),
            .in_sight = sees,
            .to_enemy = sp_bearing(place, enemy),
            .to_centre = sp_bearing(place, survey->ring.centre),
            .to_open_side = sp_bearing(place, open_side),
            .flow = sp_flow(now->world, now->team, place),
            .enemy_flow = sp_flow(now->world, survey->state->prey, sees ? enemy : place),
            .afar = sp_clamp(how_far_out(survey, place) - SP_UNIT, 0, 2 * SP_UNIT)};
        in_sight += sp_path_is_clear(now->map, place, prey->scouts[i % prey->scout_count]);
    }
    survey->conditions[SP_IN_SIGHT] = SP_UNIT * in_sight / survey->own->scout_count;
}

void sp_survey_take(sp_survey *survey, const sp_bot_state *state, const sp_situation *now) {
    enum { USUAL_RADIUS = 32 };
    const sp_world *world = now->world;
    survey->now = now;
    survey->state = state;
    survey->own = &now->armies[now->team];
    survey->prey = &now->armies[state->prey];
    int radius = survey->radius = sp_army_radius(world, state->prey);
    survey->ring = sp_encirclement_measure(survey->own, survey->prey);
    sp_point centre = survey->ring.centre;
    survey->to_own_core = sp_bearing(centre, survey->own->core);
    survey->to_enemy_cursor =
        sp_bearing(centre, sp_place_near(now->map, sp_world_cursor(world, state->prey), centre));
    for (int way = 0; way < SP_STEP_WAYS; way++)
        survey->steps[way] = sp_heading_vector((sp_heading)(way * 256 / SP_STEP_WAYS), SP_UNIT);
    survey_contacts(survey);
    survey_scouts(survey);

    int *conditions = survey->conditions;
    int64_t army = world->armies[now->team];
    int64_t prey = world->armies[state->prey];
    conditions[SP_WALLED] = SP_UNIT - conditions[SP_IN_SIGHT];
    conditions[SP_RING_WON] =
        conditions[SP_IN_SIGHT] * (2 * survey->ring.won_count - SP_SLICES) / SP_SLICES;
    conditions[SP_LEAD] = (int)(SP_UNIT * (army - prey) / (army + prey + 1));
    conditions[SP_LONG_FRONT] =
        SP_UNIT * sp_min(survey->own->front, 8 * radius) / (4 * radius) - SP_UNIT;
    conditions[SP_LARGE_PREY] = sp_min(SP_UNIT * radius / USUAL_RADIUS - SP_UNIT, SP_UNIT * 3 / 4);
}

static sp_heading heading_at(const sp_survey *survey, const sp_trial *trial, sp_spot at) {
    const sp_map *map = survey->now->map;
    sp_heading heading = sp_trial_heading(trial, at.cell, at.leaf);
    return map->joins.mirrored ? sp_heading_at(map, at.place, heading) : heading;
}

static void measure_front(const sp_survey *survey, const sp_trial *trial, int *features) {
    int count = survey->own->contact_count;
    for (const sp_surveyed_contact *one = survey->contacts; one < survey->contacts + count; one++) {
        sp_heading heading = heading_at(survey, trial, one->at);
        int faces = facing(one->facing, heading);
        features[SP_MEETS_FACE] += faces * one->faced / SP_UNIT;
        features[SP_MEETS_BACK] += faces * (SP_UNIT - one->faced) / SP_UNIT;
        features[SP_PRESSES_SQUARELY] += agreement(one->facing, heading);
        features[SP_LANDS_HITS] += hits(one->normal, heading);
        features[SP_FACES_INWARD] += faces * one->inward / SP_UNIT;
    }
    for (int i = SP_MEETS_FACE; i <= SP_FACES_INWARD; i++)
        features[i] /= sp_max(count, 8);
}

static void measure_heading(const sp_surveyed_scout *scout, sp_heading heading, int *features) {
    features[scout->in_sight ? SP_WITH_ENEMY : SP_WITH_HIDDEN_ENEMY] +=
        agreement(scout->enemy_flow, heading);
    features[SP_AS_NOW] += agreement(scout->flow, heading);
    features[SP_BACK_FROM_AFAR] += agreement(scout->to_centre, heading) * scout->afar / SP_UNIT;
    if (!scout->in_sight) return;
    features[SP_TO_NEAREST_ENEMY] += facing(scout->to_enemy, heading);
    features[SP_TO_CENTRE] += agreement(scout->to_centre, heading);
    features[SP_TO_OPEN_SIDE] += agreement(scout->to_open_side, heading);
}

/* A step of some cells. One that ends in a wall goes on to the nearest floor. */
static sp_point stride(const sp_survey *survey, sp_point cell, sp_heading heading, int length) {
    const sp_map *map = survey->now->map;
    const sp_quadtree *tree = &survey->now->world->setup.layout->tree;
    sp_point step = survey->steps[(sp_heading)(heading + 128 / SP_STEP_WAYS) * SP_STEP_WAYS / 256];
    sp_point next = {cell.x - length + ((step.x + SP_UNIT) * length + SP_UNIT / 2) / SP_UNIT,
                     cell.y - length + ((step.y + SP_UNIT) * length + SP_UNIT / 2) / SP_UNIT};
    next = sp_box_nearest((sp_box){0, 0, map->width, map->height}, sp_fold(map, next));
    if (map->floor[next.y * map->width + next.x]) return next;
    sp_leaf nearest = tree->leaves[sp_quadtree_leaf_at(tree, next)];
    return (sp_point){nearest.x, nearest.y};
}

/* Follows a scout down a trial's field, through friends and over a radius of free floor, and counts
 * what it would meet. Moves `cell` to where it ends, and returns whether an enemy is there. */
static bool follow(const sp_survey *survey, const sp_trial *trial, sp_point *cell, int *features) {
    const sp_world *world = survey->now->world;
    const sp_quadtree *tree = &world->setup.layout->tree;
    int reach = survey->radius + 5;
    int longest = 3 + survey->radius / 6;
    int free_floor = 0;
    bool harmed = false;
    for (int i = 0; i < MAX_STEPS && free_floor < reach; i++) {
        sp_leaf_id leaf = sp_quadtree_leaf_at(tree, *cell);
        sp_heading heading = sp_trial_heading(trial, *cell, leaf);
        int length = sp_min(2 * tree->leaves[leaf].side + 1, longest);
        *cell = stride(survey, *cell, heading, length);
        int team = sp_board_owner(&world->board, cell->x, cell->y) - 1;
        if (team >= 0 && world->sides[team] != world->sides[survey->now->team]) {
            bool faced = abs(sp_turn_between(heading, sp_flow(world, team, *cell))) > 64;
            if (free_floor)
                features[faced ? SP_REACHES_FACE : SP_REACHES_BACK] +=
                    SP_UNIT - SP_UNIT * free_floor / (2 * reach);
            else
                features[faced ? SP_PUSHES_ON_FACE : SP_PUSHES_ON_BACK] += SP_UNIT;
            return true;
        }
        if (world->ground.auras && !harmed && sp_is_harmful(world, *cell)) {
            features[SP_CROSSES_HARM] += SP_UNIT;
            harmed = true;
        }
        if (abs(cell->x - trial->goal.x) <= length && abs(cell->y - trial->goal.y) <= length) {
            features[SP_REACHES_CURSOR] += SP_UNIT;
            break;
        }
        if (team < 0) free_floor += length;
    }
    return false;
}

static void measure_scouts(const sp_survey *survey, const sp_trial *trial, int *features) {
    enum { SIDES = 16 };
    const sp_encirclement *ring = &survey->ring;
    int count = survey->own->scout_count;
    unsigned struck = 0;
    unsigned outside = 0;
    for (const sp_surveyed_scout *one = survey->scouts; one < survey->scouts + count; one++) {
        measure_heading(one, heading_at(survey, trial, one->at), features);
        sp_point end = one->at.cell;
        bool strikes = follow(survey, trial, &end, features);
        end = sp_place_near(survey->now->map, end, ring->centre);
        int out = how_far_out(survey, end);
        unsigned side = 1U << sp_bearing(ring->centre, end) * SIDES / 256;
        struck |= strikes ? side : 0;
        outside |= out >= SP_UNIT ? side : 0;
        features[SP_ENDS_FAR] += sp_min(out, 3 * SP_UNIT) / 2;
    }
    for (int i = SP_TO_NEAREST_ENEMY; i <= SP_ENDS_FAR; i++)
        features[i] /= count;
    features[SP_SIDES_STRUCK] = SP_UNIT / SIDES * __builtin_popcount(struck);
    features[SP_SIDES_OUTSIDE] = SP_UNIT / SIDES * __builtin_popcount(outside);
}

int sp_survey_sweep(const sp_survey *survey, sp_point cell) {
    sp_point centre = survey->ring.centre;
    return sp_turn_between(sp_bearing(centre, survey->state->aim),
                           sp_bearing(centre, sp_place_near(survey->now->map, cell, centre)));
}

static void measure_place(const sp_survey *survey, sp_point cell, int *features) {
    const sp_map *map = survey->now->map;
    const sp_bot_state *state = survey->state;
    sp_point place = sp_place_near(map, cell, survey->ring.centre);
    sp_heading side = sp_bearing(survey->ring.centre, place);
    int far = how_far_out(survey, place);
    int out = features[SP_LIES_OUT] = sp_min(far / 2, SP_UNIT);
    features[SP_OUT_ON_OPEN_SIDE] = out * sp_encirclement_is_open(&survey->ring, place);
    features[SP_OUT_ON_FLANK] = out * sp_encirclement_is_flank(&survey->ring, place);
    features[SP_OUT_BEYOND] = -out * agreement(survey->to_own_core, side) / SP_UNIT;
    features[SP_OUT_BY_ENEMY_CURSOR] = out * agreement(survey->to_enemy_cursor, side) / SP_UNIT;
    features[SP_FAR_OUT] = sp_min(far, 5 * SP_UNIT) / 4;
    features[SP_ON_PREY] =
        SP_UNIT * (sp_board_owner(&survey->now->world->board, cell.x, cell.y) == state->prey + 1);

    int move = sp_distance(sp_place_near(map, cell, state->aim), state->aim);
    int sweep = sp_survey_sweep(survey, cell);
    int arm = sp_min(out, how_far_out(survey, state->aim) / 2);
    features[SP_STIRS] = move ? SP_UNIT / 4 : 0;
    features[SP_MOVES_FAR] = SP_UNIT / 4 * move / (survey->radius + 8);
    features[SP_KEEPS_SIDE] = arm * agreement(0, (sp_heading)sweep) / SP_UNIT;
    features[SP_SWEEPS_ON] =
        arm * agreement(state->sweep < 0 ? -64 : 64, (sp_heading)sweep) / SP_UNIT;
}

void sp_survey_measure(const sp_survey *survey, const sp_trial *trial, int features[SP_FEATURES]) {
    memset(features, 0, SP_FEATURES * sizeof *features);
    measure_front(survey, trial, features);
    measure_scouts(survey, trial, features);
    measure_place(survey, trial->place, features);
}
