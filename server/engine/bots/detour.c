/* A field takes no notice of auras, so it leads an army straight over harmful ground. A bot that
 * sees some on its way to the prey first leads its army to a place beside it. */
#include "server/engine/bots/bot_state.h"

enum {
    WAYS = 16,
    SAMPLES = 16,  /* along each of a band's three lines */
    HARM_COST = 8, /* a cell of harmful ground is as bad as so many cells of detour */
    BLOCKED = INT32_MAX / 4,
};

/* The length of harmful ground that a marching army crosses, as a mean over its width. */
static int harm_between(const sp_situation *now, sp_point from, sp_point to) {
    int radius = sp_army_radius(now->world, now->team);
    sp_point side = sp_heading_vector(sp_bearing(from, to) + 64, radius * 2 / 3 + 1);
    int harmful = 0;
    for (int line = -1; line <= 1; line++) {
        for (int i = 1; i <= SAMPLES; i++) {
            sp_point place = {from.x + (to.x - from.x) * i / SAMPLES + line * side.x,
                              from.y + (to.y - from.y) * i / SAMPLES + line * side.y};
            harmful += sp_is_harmful(now->world, place);
        }
    }
    return harmful * sp_distance(from, to) / (3 * SAMPLES);
}

static int cost_by(const sp_situation *now, sp_point home, sp_point turn, sp_point end) {
    if (!sp_path_is_clear(now->map, turn, end)) return BLOCKED;
    return sp_distance(home, turn) + sp_distance(turn, end) +
           HARM_COST * (harm_between(now, home, turn) + harm_between(now, turn, end));
}

sp_point sp_bot_detour(const sp_bot_state *state, const sp_situation *now, sp_point aim) {
    if (!now->world->ground.auras) return aim;
    sp_point home = now->armies[now->team].core;
    sp_point end = sp_glimpse_nearest(&now->armies[state->prey], home);
    int harm = harm_between(now, home, end);
    if (!harm) return aim;
    int radius = sp_army_radius(now->world, now->team);
    int length = sp_distance(home, end);
    int least = length + HARM_COST * harm - radius;
    sp_heading straight = sp_bearing(home, end);
    for (int way = -WAYS / 2; way <= WAYS / 2; way++) {
        sp_heading heading = (sp_heading)(straight + way * 128 / WAYS);
        for (int thirds = 1; thirds <= 3; thirds++) {
            sp_point turn = sp_walk_toward(now->map, home, heading, length * thirds / 3);
            if (sp_distance(home, turn) < 2 * radius) continue; /* the army would only gather */
            /* It holds to the side that it has chosen. */
            int cost = cost_by(now, home, turn, end) + sp_distance(turn, state->aim) / 8;
            if (cost >= least) continue;
            least = cost;
            aim = turn;
        }
    }
    return aim;
}
