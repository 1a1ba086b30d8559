/* What a bot does when it is outnumbered: it falls back while it can, and holds a gap if it finds
 * one. Its patience is limited, so no match is dragged out by an army that only runs. */
#include "server/engine/bots/bot_state.h"

enum {
    ODDS = 130,      /* percent of its strength, above which an enemy outnumbers it */
    HOPELESS = 600,  /* and above which it makes a last stand */
    TIMID_LEAD = 80, /* percent of its prey's size, from which a timid bot breaks off */
    WAYS_OUT = 16,
};

/* Its own army, and those of the allies that are as near to it as the enemy is. */
static int64_t strength(const sp_situation *now, int enemy) {
    const sp_world *world = now->world;
    sp_point home = now->armies[now->team].core;
    int reach = sp_distance(home, now->armies[enemy].core);
    int64_t sum = 0;
    SP_EACH_TEAM(team, now->neighbours)
        if (world->sides[team] == world->sides[now->team] &&
            sp_distance(home, now->armies[team].core) <= reach)
            sum += world->armies[team];
    return sum;
}

static bool is_outnumbered(const sp_situation *now, int enemy) {
    int64_t odds = now->world->armies[enemy] * INT64_C(100) / (strength(now, enemy) + 1);
    return odds > ODDS && odds < HOPELESS;
}

/* From a place to the nearest enemy of any team. */
static int safety(const sp_situation *now, sp_point place) {
    int min = INT32_MAX;
    SP_EACH_TEAM(team, now->neighbours)
        if (sp_is_foe(now, team))
            min = sp_min(min, sp_distance(place, sp_glimpse_nearest(&now->armies[team], place)));
    return min;
}

/* The army waits clear of the gap, and closes on its mouth as the enemy comes through. There the
 * few that fit are struck from three sides. It fails if the enemy finds another way in. */
static bool hold(sp_bot_state *state, const sp_situation *now, int radius) {
    const sp_glimpse *own = &now->armies[now->team];
    int astray = 0;
    for (int i = 0; i < own->contact_count; i++)
        astray += sp_distance(own->contacts[i].place, state->gap.mouth) > radius;
    if (astray > 2 + own->contact_count / 3) return false;
    bool coming =
        own->contact_count || safety(now, state->gap.mouth) < now->skill->reaction + radius / 2;
    state->stance = SP_HOLD;
    state->aim = coming ? state->gap.trap : state->gap.post;
    return true;
}

/* With the cursor at home, the bot's own field shows the way by which the enemy will come. */
static bool find_gap(sp_bot_state *state, const sp_situation *now, int radius) {
    sp_point home = now->armies[now->team].core;
    sp_point enemy = now->armies[state->prey].core;
    sp_gap *gap = &state->gap;
    sp_point cursor = sp_place_near(now->map, sp_world_cursor(now->world, now->team), home);
    if (!sp_path_is_clear(now->map, home, cursor) ||
        !sp_find_gap(now->world, now->team, enemy, radius, radius * 3 / 2, gap))
        return false;
    /* The army must be on the inner side of it, and about as near to it as the enemy is. */
    int way = sp_distance(home, gap->mouth);
    return sp_distance(home, gap->post) < way + radius &&
           way < sp_distance(enemy, gap->mouth) + radius;
}

/* Makes for the safest place in sight that does not lie past an enemy. It fails when the army is
 * cornered, and so turns it while there is still time. */
static bool retreat(sp_bot_state *state, const sp_situation *now, int radius) {
    sp_point home = now->armies[now->team].core;
    sp_point best = state->stance == SP_RETREAT ? state->aim : home;
    int best_score = safety(now, best) + radius / 2;
    for (int way = 0; way < WAYS_OUT; way++) {
        sp_point place = sp_walk_toward(now->map, home, way * 256 / WAYS_OUT, 3 * radius);
        sp_point half_way = {(home.x + place.x) / 2, (home.y + place.y) / 2};
        int margin = sp_min(safety(now, place), 2 * safety(now, half_way));
        if (margin <= best_score || sp_is_harmful(now->world, place) ||
            sp_is_harmful(now->world, half_way))
            continue;
        best_score = margin;
        best = place;
    }
    if (safety(now, best) < 2 * radius + now->skill->reaction) return false;
    state->stance = SP_RETREAT;
    state->aim = best;
    return true;
}

static bool give_ground(sp_bot_state *state, const sp_situation *now) {
    int radius = sp_army_radius(now->world, now->team) + 4;
    if (state->stance == SP_HOLD) return hold(state, now, radius);
    if (now->armies[now->team].front > radius) return false; /* to turn now would bare its back */
    if (state->stance == SP_RETREAT && find_gap(state, now, radius))
        return hold(state, now, radius);
    return retreat(state, now, radius);
}

/* A timid bot that is not well behind its prey gathers where it stands, and so turns its back. */
static bool break_off(sp_bot_state *state, const sp_situation *now) {
    const sp_glimpse *own = &now->armies[now->team];
    const int *armies = now->world->armies;
    if (!own->contact_count ||
        armies[now->team] * INT64_C(100) < armies[state->prey] * (int64_t)TIMID_LEAD)
        return false;
    state->stance = SP_RETREAT;
    state->aim = own->core;
    return true;
}

bool sp_bot_defend(sp_bot_state *state, const sp_situation *now) {
    const sp_skill *skill = now->skill;
    if (skill->timid) return break_off(state, now);
    if (!skill->patience || now->world->tick < state->brave_until ||
        !is_outnumbered(now, state->prey) || !give_ground(state, now))
        return false;
    state->yielded += skill->reaction;
    if (state->yielded >= skill->patience) {
        state->yielded = 0;
        state->brave_until = now->world->tick + skill->patience;
    }
    return true;
}
