/* A particle strikes only toward its cursor, so a fight goes to the side whose particles face the
 * enemy while the enemy's face away. A bot thinks of some places for its cursor, and weighs each by
 * the way that it would turn the army.
 *
 * Between two armies that face each other, the one on the outside wins. So a cunning bot also
 * weighs how a place leads its flanks round the enemy, and closes the ring when it has one. */
#include "server/engine/bots/bot_state.h"
#include "server/engine/bots/encirclement.h"

#include <stdlib.h>

/* A place is worth WHOLE if it turns every fighting particle to face the enemy. Lengths are in
 * radii of the prey. The weights were fitted by playing duels. */
enum {
    WHOLE = 1 << 12,
    RESERVE_WORTH = WHOLE * 2 / 3, /* to a cunning bot, for turning all its army to the prey */
    DEPTH_WORTH = WHOLE / 10,      /* to any other, a radius from its army: that keeps ranks */
    MOVE_COST = WHOLE / 54,        /* for each radius that the cursor must go */
    STIR_COST = WHOLE / 128,       /* for moving it at all */
    HARM_COST = WHOLE / 4,         /* for a place on harmful ground */
    STEADINESS = 8,                /* times those costs, for a cunning bot: its ring flickers */
    DEEPEST = 4,
    WIDEST_RING = 2,
    SQUARE_TURN = 48, /* a particle that is turned this far from its enemy still does its worst */
    IDLE_TURN = 72,   /* and at this it does nothing */
};

enum {
    SPELL_TICKS = 300,
    PROGRESS_CHECK_TICKS = 600,
    DEADLOCK_SHARE = 60, /* an army that changed by less than one part in this many is stuck */
    FEINT_TICKS = 150,
    ENGAGED_TICKS = 40,
};

typedef struct {
    sp_point place;
    sp_heading facing; /* toward the enemy */
    int weight;
} fighter;

typedef struct {
    const sp_situation *now;
    sp_bot_state *state;
    int radius; /* of the prey */
    bool cunning;
    sp_encirclement ring; /* if it is */
    int count;
    fighter fighters[SP_MAX_CONTACTS + SP_MAX_SCOUTS];
} battle;

static void muster(battle *fight) {
    const sp_situation *now = fight->now;
    const sp_glimpse *own = &now->armies[now->team];
    int weight = WHOLE / sp_max(own->contact_count, 8);
    for (const sp_contact *at = own->contacts; at < own->contacts + own->contact_count; at++)
        fight->fighters[fight->count++] =
            (fighter){at->place, at->facing, sp_is_on_current(now->map, at->place) ? 0 : weight};
    if (!fight->cunning) return;
    const sp_glimpse *prey = &now->armies[fight->state->prey];
    fight->ring = sp_encirclement_measure(own, prey);
    for (const sp_point *at = own->scouts; at < own->scouts + own->scout_count; at++) {
        sp_heading facing = sp_bearing(*at, sp_glimpse_nearest(prey, *at));
        fight->fighters[fight->count++] = (fighter){*at, facing, RESERVE_WORTH / own->scout_count};
    }
}

static int weigh_fighter(fighter one, sp_point place) {
    int turn = abs(sp_turn_between(one.facing, sp_bearing(one.place, place)));
    return one.weight * (IDLE_TURN - sp_clamp(turn, SQUARE_TURN, IDLE_TURN)) /
           (IDLE_TURN - SQUARE_TURN);
}

static int weigh_position(const battle *fight, sp_point place) {
    const sp_situation *now = fight->now;
    int radius = fight->radius;
    if (fight->cunning) {
        int out = sp_min(sp_distance(place, fight->ring.centre), WIDEST_RING * radius);
        return WHOLE * sp_encirclement_pull(&fight->ring, place) / 1000 * out / radius;
    }
    int depth = sp_min(sp_distance(place, now->armies[now->team].core), DEEPEST * radius);
    return DEPTH_WORTH * depth / radius;
}

/* Looking for walls is the dear part, so it stops once the worth is known not to pass `rival`. */
static int weigh(const battle *fight, sp_point place, int rival) {
    int move = sp_distance(place, fight->state->aim);
    int cost = move ? STIR_COST + MOVE_COST * move / (fight->radius + 8) : 0;
    if (fight->cunning) cost *= STEADINESS;
    if (sp_is_harmful(fight->now->world, place)) cost += HARM_COST;
    int worth = weigh_position(fight, place) - cost;
    int gains[SP_COUNT(fight->fighters)];
    for (int i = 0; i < fight->count; i++) {
        gains[i] = weigh_fighter(fight->fighters[i], place);
        worth += gains[i];
    }
    /* With a wall between, a particle may have to set off some other way. */
    for (int i = 0; i < fight->count && worth > rival; i++)
        if (gains[i] && !sp_path_is_clear(fight->now->map, fight->fighters[i].place, place))
            worth -= gains[i] - gains[i] * 2 / 3;
    return worth;
}

/* A place: by turns in the prey, through a front, near the cursor, and out from the prey. */
static sp_point imagine(const battle *fight, int idea) {
    const sp_map *map = fight->now->map;
    const sp_glimpse *prey = &fight->now->armies[fight->state->prey];
    uint64_t *chance = &fight->state->chance;
    sp_point scout = prey->scouts[sp_random(chance, prey->scout_count)];
    fighter one = fight->fighters[sp_random(chance, fight->count)];
    sp_heading anywhere = sp_random(chance, 256);
    int depth = 4 + (int)sp_random(chance, DEEPEST * fight->radius);
    switch (idea % 4) {
    case 0: return scout;
    case 1: return sp_walk_toward(map, one.place, one.facing, depth);
    case 2: return sp_walk_toward(map, fight->state->aim, anywhere, depth / DEEPEST + 2);
    default: return sp_walk_toward(map, scout, anywhere, 3 * fight->radius);
    }
}

/* It is so for a spell at a time. The chance of that grows as the square of the time played, which
 * gives a newcomer a gentle start, and breaks a deadlock. */
static bool is_cunning(const sp_situation *now) {
    const sp_world *world = now->world;
    uint64_t spell = sp_mix(world->setup.seed + world->tick / SPELL_TICKS) + now->team;
    uint32_t first = sp_random(&spell, now->skill->warm_up);
    uint32_t second = sp_random(&spell, now->skill->warm_up);
    return first <= world->tick && second <= world->tick;
}

static sp_point choose_place(sp_bot_state *state, const sp_situation *now) {
    battle fight = {.now = now,
                    .state = state,
                    .cunning = is_cunning(now),
                    .radius = sp_army_radius(now->world, state->prey)};
    muster(&fight);
    sp_point best = state->aim;
    int best_score = weigh(&fight, best, INT32_MIN);
    for (int idea = 0; idea < now->skill->ideas; idea++) {
        sp_point place =
            sp_place_near(now->map, imagine(&fight, idea), now->armies[now->team].core);
        int worth = weigh(&fight, place, best_score);
        if (worth <= best_score) continue;
        best_score = worth;
        best = place;
    }
    return best;
}

/* The field finds the way. An army that is led to a place behind the prey arrives on a broad front,
 * with none of it turned back. A remnant is simply run down. */
static sp_point charge(const sp_bot_state *state, const sp_situation *now) {
    sp_point core = now->armies[state->prey].core;
    int radius = sp_army_radius(now->world, state->prey);
    sp_point home = now->armies[now->team].core;
    sp_heading onward = sp_bearing(home, core);
    sp_point place =
        sp_walk_toward(now->map, core, onward, now->skill->ideas ? 3 * (radius - 1) : 0);
    /* Over a join, that place may be nearer by the way that leads away from the prey. */
    if (sp_distance(place, sp_place_near(now->map, place, home))) place = core;
    bool near_enough = sp_distance(place, state->aim) < radius / 2;
    return near_enough && sp_path_is_clear(now->map, place, state->aim) ? state->aim : place;
}

static bool is_deadlocked(sp_bot_state *state, const sp_situation *now) {
    const sp_world *world = now->world;
    if (world->tick < state->next_progress_check) return false;
    int army = world->armies[now->team];
    bool stuck = abs(army - state->checked_army) < army / DEADLOCK_SHARE;
    state->checked_army = army;
    state->next_progress_check =
        world->tick + PROGRESS_CHECK_TICKS + sp_random(&state->chance, PROGRESS_CHECK_TICKS / 2);
    return stuck;
}

/* Two armies can block a passage for ever. A dash for somewhere else draws the enemy out of it. */
static void feint(sp_bot_state *state, const sp_situation *now) {
    const sp_glimpse *own = &now->armies[now->team];
    sp_point from = own->scouts[sp_random(&state->chance, own->scout_count)];
    int length = DEEPEST * sp_army_radius(now->world, now->team);
    state->aim = sp_walk_toward(now->map, from, sp_random(&state->chance, 256), length);
    state->feint_until = now->world->tick + FEINT_TICKS;
}

/* A feint is a gamble. A searching bot takes it only if it is losing, and time runs short. */
static bool is_content(const sp_bot_state *state, const sp_situation *now) {
    const sp_world *world = now->world;
    const sp_rules *rules = &world->setup.rules;
    return sp_score(world, now->team) > sp_score(world, state->prey) ||
           world->tick < (uint32_t)(rules->time_limit * rules->tick_rate / 2);
}

void sp_bot_attack(sp_bot_state *state, const sp_situation *now) {
    uint32_t tick = now->world->tick;
    bool searches = now->skill->searches && sp_trial_fields_suffice(now->trials);
    bool fights = now->skill->ideas && now->armies[now->team].contact_count >= 2;
    state->stance = SP_ATTACK;
    if (searches && fights) state->engaged_until = tick + ENGAGED_TICKS;
    if (tick < state->feint_until) return;
    if (!fights && tick < state->engaged_until)
        return; /* a front can lie between a glance's rows */
    if (!fights)
        state->aim = sp_bot_detour(state, now, charge(state, now));
    else if (is_deadlocked(state, now) && !(searches && is_content(state, now)))
        feint(state, now);
    else
        state->aim = searches ? sp_search_choose(state, now) : choose_place(state, now);
}
