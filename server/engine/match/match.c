#include "server/engine/match/match.h"

#include <stdlib.h>

static void remember_armies(sp_history *history, const sp_world *world) {
    if (world->tick != history->count * history->step) return;
    if (history->count == SP_HISTORY_SAMPLES) {
        history->count /= 2;
        history->step *= 2;
        for (int team = 0; team < world->teams; team++)
            for (ptrdiff_t i = 0; i < history->count; i++)
                history->armies[team][i] = history->armies[team][2 * i];
    }
    for (int team = 0; team < world->teams; team++)
        history->armies[team][history->count] = (uint32_t)world->armies[team];
    history->count++;
}

sp_match *sp_match_create(const sp_setup *setup, sp_error *error) {
    sp_match *match = calloc(1, sizeof *match);
    if (!match) return sp_out_of_memory(error);
    const sp_world *world = match->world = sp_world_create(setup, error);
    if (!world) {
        free(match);
        return NULL;
    }
    match->bots = calloc((size_t)world->teams, sizeof *match->bots);
    match->history.armies = calloc((size_t)world->teams, sizeof *match->history.armies);
    if (!match->bots || !match->history.armies ||
        !sp_perception_create(&match->perception, world)) {
        sp_match_destroy(match);
        return sp_out_of_memory(error);
    }
    for (int team = 0; team < world->teams; team++)
        match->controllers[team] = SP_PLAYER;
    match->history.step = 1;
    remember_armies(&match->history, world);
    return match;
}

void sp_match_destroy(sp_match *match) {
    if (!match) return;
    sp_perception_destroy(&match->perception);
    free(match->bots);
    free(match->history.armies);
    sp_world_destroy(match->world);
    free(match);
}

void sp_match_seat(sp_match *match, int team, int controller) {
    if (match->controllers[team] == controller) return;
    match->controllers[team] = controller;
    match->sequences[team] = 0;
    if (controller != SP_PLAYER)
        match->bots[team] = sp_bot_take_seat(controller, match->world, team);
}

void sp_match_input(sp_match *match, int team, uint32_t sequence, sp_point target) {
    match->sequences[team] = sequence;
    sp_world_steer(match->world, team, target);
}

void sp_match_steer_bots(sp_match *match) {
    sp_world *world = match->world;
    for (int team = 0; team < world->teams; team++) {
        bool plays = match->controllers[team] != SP_PLAYER && world->armies[team];
        sp_trial_fields_enrol(&match->perception.trials, team,
                              plays && match->bots[team].skill.searches);
        if (!plays) continue;
        sp_world_steer(world, team, sp_bot_steer(&match->bots[team], world, &match->perception));
        sp_powers_fire(world, team, sp_bot_fire(&match->bots[team], world));
    }
}

void sp_match_step(sp_match *match, const sp_parallel *parallel) {
    sp_world_tick(match->world, parallel);
    remember_armies(&match->history, match->world);
}
