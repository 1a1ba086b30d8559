#include "server/engine/match/tick_input.h"

sp_tick_input sp_tick_input_of(const sp_world *world) {
    sp_tick_input record = {.tick = world->tick};
    for (int team = 0; team < world->teams; team++) {
        record.targets[team] = sp_cell_of(world->cursors[team].target);
        record.shots[team] = (uint8_t)world->powers.shots[team];
        record.goals[team] = world->followed[team];
    }
    return record;
}

void sp_tick_input_play(const sp_tick_input *record, sp_world *world, sp_solver *solver,
                        sp_field *field) {
    for (int team = 0; team < world->teams; team++) {
        sp_world_steer(world, team, record->targets[team]);
        sp_powers_fire(world, team, record->shots[team]);
        if (record->goals[team] == world->followed[team]) continue;
        sp_solver_run(solver, record->goals[team], field);
        sp_world_take_field(world, team, field);
    }
    sp_world_tick(world, NULL);
}
