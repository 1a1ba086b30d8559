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
    for (int team = 1; team < setup->layout->teams; team += 2)
        sp_match_seat(game->match, team, odd);
    return game->match->world;
}

/* Stops sooner if the match ends. */
static inline void play(sp_lockstep *game, int ticks) {
    while (ticks-- && game->match->world->result.ending == SP_PLAYING)
        sp_lockstep_tick(game);
}

/* The caller releases the layout, and then the catalog. */
static inline sp_setup built_in(sp_catalog *catalog, const char *name, int teams) {
    sp_error error;
    const sp_named_map *found = sp_catalog_load(catalog, name, &error);
    require(found);
    sp_setup setup = {.layout = sp_layout_create(&found->map, teams, INT32_MAX, &error),
                      .rules = sp_rules_default()};
    require(setup.layout);
    return setup;
}

static inline void put_block(sp_lockstep *game, int team, sp_box box) {
    sp_world *world = game->match->world;
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++)
            put_particle(world, team, x, y, SP_FULL_HEALTH);
    put_cursor(world, team, (sp_point){(box.left + box.right) / 2, (box.top + box.bottom) / 2});
    renew_fields(world);
    game->asked[team] = world->followed[team];
}

/* Team 1 is left to the caller. */
static inline sp_world *set_scene(sp_lockstep *game, const sp_setup *setup, int controller,
                                  sp_box own, sp_box enemy) {
    sp_world *world = begin(game, setup, SP_PLAYER, SP_PLAYER);
    clear_world(world);
    put_block(game, 0, own);
    put_block(game, 1, enemy);
    sp_match_seat(game->match, 0, controller);
    return world;
}
