/* A particle strikes only toward its cursor, so a fight goes to the side whose particles face the
 * enemy while the enemy's face away. A bot thinks of some places for its cursor, and weighs each by
 * the way that it would turn the army.
 *
 * Surrounding comes of two of the weights. A place far behind the enemy is worth a little more, and
 * draws the flanks round it. Once enough of the army is there, a bot with foresight gains more from
 * a place inside the enemy, and the ring closes. */
#include "server/bots/mind.h"

#include <stdlib.h>
#define K(i, d) (now->skill->k[i] ? now->skill->k[i] : d)

/* A place is worth WHOLE if it turns every fighting particle to face the enemy. */
enum {
    WHOLE = 1 << 12,
    DEPTH_WORTH = WHOLE / 24, /* for each radius of the enemy from the army, up to DEEPEST */
    MOVE_COST = WHOLE / 64,   /* for each radius that the cursor must go, and for going at all */
    DEEPEST = 4,
    SQUARE_TURN = 33, /* a particle that is turned this far from its enemy still does its worst */
    IDLE_TURN = 57,   /* and at this it does nothing */
};

typedef struct {
    sp_point place;
    sp_heading facing; /* toward the enemy */
    int weight;
} fighter;

typedef struct {
    const sp_situation *now;
    sp_mind *mind;
    int radius; /* of the prey */
    int count;
    fighter fighters[SP_MOST_CONTACTS + SP_MOST_SCOUTS];
} battle;

static void muster(battle *fight) {
    const sp_situation *now = fight->now;
    const sp_glimpse *own = &now->armies[now->team];
    int weight = WHOLE / sp_max(own->contact_count, 8);
    for (const sp_contact *at = own->contacts; at < own->contacts + own->contact_count; at++)
        fight->fighters[fight->count++] = (fighter){at->place, at->facing, weight};
    weight = WHOLE * now->skill->foresight / 100 / own->scout_count;
    for (const sp_point *at = own->scouts; weight && at < own->scouts + own->scout_count; at++) {
        sp_point enemy = sp_glimpse_nearest(&now->armies[fight->mind->prey], *at);
        fight->fighters[fight->count++] = (fighter){*at, sp_bearing(*at, enemy), weight};
    }
}

static int weigh(const battle *fight, sp_point place) {
    const sp_situation *now = fight->now;
    int worth = 0;
    for (const fighter *one = fight->fighters; one < fight->fighters + fight->count; one++) {
        int turn = abs(sp_turn_between(one->facing, sp_bearing(one->place, place)));
        if (turn >= IDLE_TURN) continue;
        int gain = one->weight * (IDLE_TURN - sp_max(turn, SQUARE_TURN)) / (IDLE_TURN - SQUARE_TURN);
        /* With a wall between, the particle may have to set off some other way. */
        worth += sp_survey_clear(now->map, one->place, place) ? gain : gain * K(0, 75) / 100;
    }
    int depth = sp_distance(place, now->armies[now->team].core);
    int move = sp_distance(place, fight->mind->aim);
    return worth + DEPTH_WORTH * K(1, 100) / 100 * sp_min(depth, DEEPEST * fight->radius) / fight->radius -
           MOVE_COST * K(2, 100) / 100 * move / (fight->radius + 8) - MOVE_COST / 2 * K(3, 100) / 100 * (move > 0);
}

/* By turns: somewhere in the prey, near the cursor, and through a front. */
static sp_point imagine(const battle *fight, int idea) {
    const sp_situation *now = fight->now;
    uint64_t *chance = &fight->mind->chance;
    if (idea % 3 == 0) {
        const sp_glimpse *prey = &now->armies[fight->mind->prey];
        return prey->scouts[sp_random(chance, prey->scout_count)];
    }
    if (idea % 3 == 1) {
        sp_heading heading = sp_random(chance, 256);
        int length = (int)sp_random(chance, fight->radius + 4);
        return sp_survey_walk(now->map, fight->mind->aim, heading, length);
    }
    fighter one = fight->fighters[sp_random(chance, fight->count)];
    int depth = 4 + (int)sp_random(chance, DEEPEST * fight->radius);
    return sp_survey_walk(now->map, one.place, one.facing, depth);
}

static sp_point choose_place(sp_mind *mind, const sp_situation *now) {
    battle fight = {.now = now, .mind = mind, .radius = sp_army_radius(now->world, mind->prey)};
    muster(&fight);
    sp_point best = mind->aim;
    int most = weigh(&fight, best);
    for (int idea = 0; idea < now->skill->ideas; idea++) {
        sp_point place = imagine(&fight, idea);
        int worth = weigh(&fight, place);
        if (worth <= most) continue;
        most = worth;
        best = place;
    }
    return best;
}

/* The field finds the way. An army that is led to a place behind the prey arrives on a broad front,
 * with none of it turned back. A remnant is simply run down. */
static sp_point charge(const sp_mind *mind, const sp_situation *now) {
    sp_point core = now->armies[mind->prey].core;
    int radius = sp_army_radius(now->world, mind->prey);
    sp_heading onward = sp_bearing(now->armies[now->team].core, core);
    sp_point place = sp_survey_walk(now->map, core, onward, now->skill->ideas ? K(4, 200) * (radius - 1) / 100 : 0);
    bool near_enough = sp_distance(place, mind->aim) < radius / 2;
    return near_enough && sp_survey_clear(now->map, place, mind->aim) ? mind->aim : place;
}

void sp_mind_attack(sp_mind *mind, const sp_situation *now) {
    bool fighting = now->skill->ideas && now->armies[now->team].contact_count > 1;
    mind->aim = fighting ? choose_place(mind, now) : charge(mind, now);
    mind->stance = SP_ATTACK;
}
