/* A particle strikes only toward its cursor, so a fight is won by the side whose particles face the
 * enemy while the enemy's face away. A bot thinks of some places for its cursor, and weighs each by
 * the way that it would turn the army. */
#include "server/bots/mind.h"

#include <stdlib.h>
#define K(i) now->skill->k[i]

enum { FULL = 256 };

/* A particle, the way to the enemy from it, and how much it matters that it faces that way. */
typedef struct {
    sp_point place;
    sp_heading facing;
    int weight;
} fighter;

typedef struct {
    fighter fighters[SP_MOST_CONTACTS + SP_MOST_SCOUTS];
    int count;
    int radius;
} battle;

static void muster(battle *fight, const sp_situation *now, int prey) {
    const sp_glimpse *own = &now->armies[now->team];
    fight->radius = sp_army_radius(now->world, prey);
    fight->count = 0;
    for (int i = 0; i < own->contact_count; i++) {
        sp_contact contact = own->contacts[i];
        int turn = abs(sp_turn_between(contact.facing,
                                       sp_survey_flow(now->world, contact.enemy, contact.place)));
        int weight = 1000 + K(7) * (64 - turn) * 10 / 64;
        fight->fighters[fight->count++] =
            (fighter){contact.place, contact.facing, weight / sp_max(own->contact_count, 8)};
    }
    for (int i = 0; i < own->scout_count; i++) {
        sp_point place = own->scouts[i];
        sp_point enemy = sp_glimpse_nearest(&now->armies[prey], place);
        sp_heading facing = sp_bearing(place, enemy);
        int turn = abs(sp_turn_between(facing, sp_survey_flow(now->world, prey, enemy)));
        int weight = (K(0) * turn + K(1) * (128 - turn)) * 10 / 128;
        fight->fighters[fight->count++] = (fighter){place, facing, weight / own->scout_count};
    }
}

static int weigh(const battle *fight, const sp_situation *now, const sp_mind *mind,
                 sp_point place) {
    sp_point cursor = sp_world_cursor(now->world, now->team);
    bool same_ways = K(8) && sp_survey_clear(now->map, place, cursor);
    int worth = 0;
    for (int i = 0; i < fight->count; i++) {
        fighter one = fight->fighters[i];
        sp_heading heading = sp_bearing(one.place, place);
        int trust = 100;
        if (!sp_survey_clear(now->map, one.place, place)) {
            trust = K(3);
            if (same_ways) heading = sp_survey_flow(now->world, now->team, one.place), trust = K(8);
        }
        int turn = abs(sp_turn_between(one.facing, heading));
        worth += one.weight * sp_clamp((K(2) - turn) * FULL / K(9), 0, FULL) * trust / 100;
    }
    worth /= FULL;
    int move = sp_distance(place, mind->aim);
    worth -= (move > 0) * K(4) + K(10) * move / (fight->radius + 8);
    int depth = sp_distance(place, now->armies[now->team].core);
    worth += K(5) * sp_min(depth * 16 / fight->radius, 64) / 16;
    return worth;
}

static sp_point imagine(sp_mind *mind, const sp_situation *now, const battle *fight, int idea) {
    const sp_glimpse *prey = &now->armies[mind->prey];
    if (idea % 3 == 0) return prey->scouts[sp_random(&mind->chance, prey->scout_count)];
    if (idea % 3 == 1 && K(11)) {
        sp_point way = sp_heading_vector(sp_random(&mind->chance, 256),
                                         sp_random(&mind->chance, fight->radius * K(11) / 100 + 4));
        sp_point place = sp_box_nearest((sp_box){1, 1, now->map->width - 1, now->map->height - 1},
                                        (sp_point){mind->aim.x + way.x, mind->aim.y + way.y});
        if (now->map->floor[place.y * now->map->width + place.x]) return place;
    }
    fighter one = fight->fighters[sp_random(&mind->chance, fight->count)];
    int depth = 4 + (int)sp_random(&mind->chance, fight->radius * K(6) / 100 + 1);
    return sp_survey_walk(now->map, one.place, one.facing, depth);
}

void sp_mind_attack(sp_mind *mind, const sp_situation *now) {
    if (now->armies[now->team].contact_count < 3 || !now->skill->ideas) {
        mind->tactic = SP_ADVANCE;
        mind->aim = now->armies[mind->prey].core;
        return;
    }
    battle fight;
    muster(&fight, now, mind->prey);
    sp_point best = mind->aim;
    int most = weigh(&fight, now, mind, best);
    for (int idea = 0; idea < now->skill->ideas; idea++) {
        sp_point place = imagine(mind, now, &fight, idea);
        int worth = weigh(&fight, now, mind, place);
        if (worth <= most) continue;
        most = worth;
        best = place;
    }
    mind->tactic = SP_PRESS;
    mind->aim = best;
}
