/* A newcomer's first match. */
#include "tests/server/engine/bots/scripted.h"

enum { FIRST_SEED = 50000 };

static const script SLOW_NEWCOMER = {"newcomer", NEWCOMER, 150};

static sp_catalog catalog;

static void check_newcomer(int teams, int matches) {
    sp_setup setup = built_in(&catalog, SP_DEFAULT_MAP, teams);
    int won = 0;
    for (int match = 0; match < matches; match++) {
        int seat = match % teams;
        setup.seed = FIRST_SEED + match;
        won += play_script(&setup, SLOW_NEWCOMER, seat, SP_BOT_BEGINNER).winners.words[0] ==
               1U << seat;
    }
    print_message("a newcomer beats %d beginners in %d of %d\n", teams - 1, won, matches);
    assert_in_range(won, matches * 9 / 10, matches);
    sp_layout_release(setup.layout);
    sp_catalog_destroy(&catalog);
}

TEST(a_newcomer_beats_a_beginner_on_the_default_map) {
    check_newcomer(2, samples(4, 20));
}

TEST(a_newcomer_beats_three_beginners_on_the_default_map) {
    check_newcomer(4, samples(4, 20));
}

TEST(a_beginner_comes_to_fight_and_takes_particles_from_a_player_who_does_nothing) {
    ground place;
    open_ground(&place, MAP_PILLARS, 144, 96, 2);
    for (place.setup.seed = 1; place.setup.seed <= 4; place.setup.seed++) {
        sp_lockstep game;
        const sp_world *world = begin(&game, &place.setup, SP_BOT_BEGINNER, SP_PLAYER);
        int size = world->armies[0];
        while (world->armies[0] < size * 105 / 100 && world->tick < 1800)
            play(&game, 1);
        assert_in_range(world->armies[0], size * 105 / 100, 2 * size);
        sp_lockstep_destroy(&game);
    }
    close_ground(&place);
}

RUN_TESTS(CASE(a_newcomer_beats_a_beginner_on_the_default_map),
          CASE(a_newcomer_beats_three_beginners_on_the_default_map),
          CASE(a_beginner_comes_to_fight_and_takes_particles_from_a_player_who_does_nothing))
