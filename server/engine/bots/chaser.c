/* The bot that plays the benchmarks and the golden hash. A change here changes every figure. */
#include "server/engine/bots/bot_state.h"

enum { SEED_STRIDE = 32 };

static int next_enemy(const sp_world *world, const sp_census *census, int team) {
    for (int step = 1; step < world->teams; step++) {
        int other = (team + step) % world->teams;
        if (census->armies[other] && world->sides[other] != world->sides[team]) return other;
    }
    return team;
}

/* The chaser circles the next team's centre at 0.9 times the root of its size, and its pointer
 * moves 1.5 cells a tick. */
sp_point sp_chaser_move(sp_point pointer, const sp_world *world, const sp_census *census,
                        int team) {
    int prey = next_enemy(world, census, team);
    int radius = (int)sp_square_root((uint64_t)census->armies[prey] * 81 / 100);
    /* It turns by 0.6 / (radius + 20) radians a tick, from an angle that the seed picks. */
    uint64_t turn = (uint64_t)world->tick * 2445 / 100 / (radius + 20) +
                    sp_mix(world->setup.seed * SEED_STRIDE + team);
    sp_point orbit = sp_heading_vector((sp_heading)turn, radius * SP_SUBCELLS);
    sp_point centre = sp_cell_centre(census->centres[prey]);
    sp_point aim = {centre.x + orbit.x, centre.y + orbit.y};
    sp_box reach = {SP_SUBCELLS, SP_SUBCELLS, (world->board.width - 1) * SP_SUBCELLS,
                    (world->board.height - 1) * SP_SUBCELLS};
    return sp_box_nearest(reach, sp_point_approach(pointer, aim, SP_SUBCELLS * 3 / 2));
}
