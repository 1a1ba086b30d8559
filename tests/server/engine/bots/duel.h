/* Matches between bots, for the tests in this folder. */
#pragma once

#include "server/engine/match/lockstep.h"
#include "server/maps/catalog.h"
#include "tests/support/maps.h"
#include "tests/support/test.h"

/* Teams take the two kinds by turns. Either may be SP_PLAYER. */
static inline sp_world *begin(sp_lockstep *game, const sp_setup *setup, int even, int odd) {
    sp_error error;
    require(sp_lockstep_create(game, setup, even, &error));
    for (int team = 1; team < setup->arena->teams; team += 2)
        sp_match_seat(game->match, team, odd);
    return game->match->world;
}

/* Stops sooner if the match ends. */
static inline void play(sp_lockstep *game, int ticks) {
    while (ticks-- && game->match->world->result.ending == SP_PLAYING)
        sp_lockstep_tick(game);
}

/* The caller releases the arena, and then the catalog. */
static inline sp_setup built_in(sp_catalog *catalog, const char *name, int teams) {
    sp_error error;
    const sp_named_map *found = sp_catalog_load(catalog, name, &error);
    require(found);
    sp_setup setup = {.arena = sp_arena_create(&found->map, teams, INT32_MAX, &error),
                      .rules = sp_rules_default()};
    require(setup.arena);
    return setup;
}
