#include "server/engine/match/lockstep.h"

bool sp_lockstep_create(sp_lockstep *game, const sp_setup *setup, int controller, sp_error *error) {
    *game = (sp_lockstep){.match = sp_match_create(setup, error)};
    if (!game->match) return false;
    game->solver = sp_solver_create(&setup->layout->tree);
    if (!game->solver) {
        sp_lockstep_destroy(game);
        return sp_fail(error, "out of memory.");
    }
    for (int team = 0; team < setup->layout->teams; team++) {
        sp_match_seat(game->match, team, controller);
        game->asked[team] = game->match->world->followed[team];
    }
    return true;
}

void sp_lockstep_destroy(sp_lockstep *game) {
    sp_solver_destroy(game->solver);
    sp_match_destroy(game->match);
    *game = (sp_lockstep){0};
}

static sp_time read_clock(const sp_lockstep *game) {
    return game->clock ? game->clock(game->clock_context) : 0;
}

static void renew_field(sp_lockstep *game, int team) {
    sp_time start = read_clock(game);
    const sp_field *field = sp_solver_field(game->solver, game->asked[team]);
    sp_time solved = read_clock(game);
    sp_world_take_field(game->match->world, team, field);
    game->costs.step += read_clock(game) - solved;
    game->costs.fields += solved - start;
    game->costs.solves++;
}

/* A partial field is solved straight into the step's headings, so all its time counts as a field's.
 */
static void renew_partial_fields(sp_lockstep *game) {
    sp_world *world = game->match->world;
    sp_time start = read_clock(game);
    for (int team = 0; team < world->teams; team++) {
        if (game->asked[team] == world->followed[team]) continue;
        sp_world_follow(world, team, game->asked[team]);
        game->costs.solves++;
    }
    sp_world_cover_armies(world, game->parallel);
    game->costs.fields += read_clock(game) - start;
}

void sp_lockstep_tick(sp_lockstep *game) {
    sp_world *world = game->match->world;
    if (world->coverage.covered) renew_partial_fields(game);
    for (int team = 0; team < world->teams; team++)
        if (game->asked[team] != world->followed[team]) renew_field(game, team);
    sp_match_steer_bots(game->match);
    for (int slot = 0; world->setup.arena.on && slot < world->teams; slot++)
        if (world->arena.slots[slot].state == SP_SLOT_BEATEN &&
            game->match->controllers[slot] != SP_PLAYER)
            sp_arena_ask(world, slot, SP_ARENA_RETURN);

    sp_time start = read_clock(game);
    sp_match_step(game->match, game->parallel);
    game->costs.step += read_clock(game) - start;

    for (int team = 0; team < world->teams; team++)
        if (sp_match_field_due(game->match, team)) game->asked[team] = sp_world_goal(world, team);
}
