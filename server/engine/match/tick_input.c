#include "server/engine/match/tick_input.h"

sp_tick_input sp_tick_input_of(const sp_world *world) {
    sp_tick_input input = {0};
    for (int team = 0; team < world->teams; team++) {
        input.targets[team] = sp_cell_of(world->cursors[team].target);
        input.shots[team] = (uint8_t)world->powers.shots[team];
        input.requests[team] = world->arena.played[team];
        input.goals[team] = world->followed[team];
    }
    return input;
}

void sp_tick_input_play(const sp_tick_input *input, sp_world *world) {
    for (int team = 0; team < world->teams; team++) {
        sp_world_steer(world, team, input->targets[team]);
        sp_powers_fire(world, team, input->shots[team]);
        sp_arena_ask(world, team, input->requests[team]);
        if (input->goals[team] != world->followed[team])
            sp_world_follow(world, team, input->goals[team]);
    }
    sp_world_tick(world, NULL);
}
