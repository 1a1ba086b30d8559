/* Bots among many teams, and in an arena. */
#include "tests/server/engine/bots/duel.h"

#include <stdlib.h>

enum { SLOTS = 120 };

/* Every third slot is vacant. */
static sp_world *begin_arena(sp_lockstep *game, ground *place, int sides) {
    open_ground(place, MAP_OPEN, 256, 160, SLOTS);
    sp_setup *setup = &place->setup;
    setup->rules.respawn = 1;
    setup->arena = (sp_arena_setup){.on = true, .sides = sides};
    for (int slot = 0; slot < SLOTS; slot++)
        if (slot % 3) sp_team_set_add(&setup->arena.starters, slot);
    return begin(game, setup, SP_BOT_HARD, SP_BOT_NORMAL);
}

TEST(a_crowd_is_glimpsed_within_a_few_ticks_with_enough_scouts_on_each_army) {
    ground place;
    open_ground(&place, MAP_OPEN, 640, 1024, 200);
    sp_world *world = make_world(&place.setup);
    sp_perception *perception = calloc(1, sizeof *perception);
    require(perception && sp_perception_create(perception, world));
    for (; world->tick < 20; world->tick++)
        sp_perception_watch_crowd(perception, world);
    for (int team = 0; team < world->teams; team++) {
        const sp_glimpse *army = &perception->glimpses[team];
        assert_in_range(army->scout_count, SP_MAX_SCOUTS / 2, SP_MAX_SCOUTS);
        for (const sp_point *at = army->scouts; at < army->scouts + army->scout_count; at++)
            assert_int_equal(sp_board_owner(&world->board, at->x, at->y), team + 1);
    }
    sp_perception_destroy(perception);
    free(perception);
    sp_world_destroy(world);
    close_ground(&place);
}

TEST(a_bot_notices_a_few_near_enemies_and_allies_and_no_vacant_slot) {
    ground place;
    sp_lockstep game;
    const sp_world *world = begin_arena(&game, &place, 2);
    play(&game, 20);
    const sp_glimpse *armies = game.match->perception.glimpses;
    SP_EACH_TEAM(team, place.setup.arena.starters) {
        sp_team_set near = sp_find_neighbours(armies, world, team);
        int foes = 0;
        SP_EACH_TEAM(other, near) {
            assert_true(world->armies[other]);
            assert_in_range(sp_distance(armies[team].core, armies[other].core), 0, 140);
            foes += world->sides[other] != world->sides[team];
        }
        assert_true(sp_team_set_has(near, team));
        assert_int_equal(foes, SP_NEAR_FOES);
        assert_int_equal(sp_team_set_count(near), SP_NEAR_FOES + SP_NEAR_FRIENDS);
    }
    sp_lockstep_destroy(&game);
    close_ground(&place);
}

TEST(every_bot_of_an_arena_fights_soon_and_so_does_one_that_enters_late) {
    enum { LATE = 3, ENTRY_TICK = 60, LAST_TICK = 900 };
    for (int sides = 0; sides <= 2; sides += 2) {
        ground place;
        sp_lockstep game;
        sp_world *world = begin_arena(&game, &place, sides);
        sp_team_set idle = sp_team_set_union(place.setup.arena.starters, sp_team_set_of(LATE));
        while (sp_team_set_any(idle) && world->tick < LAST_TICK) {
            if (world->tick == ENTRY_TICK) sp_arena_ask(world, LATE, SP_ARENA_JOIN);
            play(&game, 1);
            SP_EACH_TEAM(team, idle) {
                int prey = game.match->bots[team].state.prey;
                assert_true(prey == team || world->sides[prey] != world->sides[team]);
                if (prey != team && game.match->perception.glimpses[team].contact_count)
                    sp_team_set_remove(&idle, team);
            }
        }
        assert_false(sp_team_set_any(idle));
        sp_lockstep_destroy(&game);
        close_ground(&place);
    }
}

RUN_TESTS(CASE(a_crowd_is_glimpsed_within_a_few_ticks_with_enough_scouts_on_each_army),
          CASE(a_bot_notices_a_few_near_enemies_and_allies_and_no_vacant_slot),
          CASE(every_bot_of_an_arena_fights_soon_and_so_does_one_that_enters_late))
