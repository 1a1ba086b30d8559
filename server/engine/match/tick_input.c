#include "server/engine/match/tick_input.h"

void sp_tick_input_of(sp_tick_input *input, const sp_world *world) {
    for (int team = 0; team < world->teams; team++)
        input->teams[team] = (sp_team_input){.target = sp_cell_of(world->cursors[team].target),
                                             .goal = world->followed[team],
                                             .shot = (uint8_t)world->powers.shots[team],
                                             .request = world->arena.played[team]};
}

void sp_tick_input_play(const sp_tick_input *input, sp_world *world, const sp_parallel *parallel) {
    for (int team = 0; team < world->teams; team++) {
        sp_world_steer(world, team, input->teams[team].target);
        sp_powers_fire(world, team, input->teams[team].shot);
        sp_arena_ask(world, team, input->teams[team].request);
        if (input->teams[team].goal != world->followed[team])
            sp_world_follow(world, team, input->teams[team].goal);
    }
    sp_world_tick(world, parallel);
}
