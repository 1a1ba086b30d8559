/* The expert's duels under the default rules, each played to its official result. Each seed is
 * played twice, with the armies' starts swapped. It was tuned on seeds below 40,000. */
#include "server/maps/generate.h"
#include "tests/server/engine/bots/scripted.h"

enum { FIRST_SEED = 50000 };

static const script BLIND_RULES[] = {
    {"300 beyond", BEYOND, 300}, {"100 beyond", BEYOND, 100}, {"30 beyond", BEYOND, 30},
    {"centre", BEYOND, 0},       {"orbit", ORBIT, 600},       {"corner", CORNER, 0},
};

static sp_catalog catalog;

static int wins_over_hard(sp_setup setup, int matches) {
    int teams = setup.layout->teams;
    int won = 0;
    for (int match = 0; match < matches; match++) {
        sp_lockstep game;
        setup.seed = FIRST_SEED + match / teams;
        const sp_world *world = begin(&game, &setup, SP_BOT_HARD, SP_BOT_HARD);
        sp_match_seat(game.match, match % teams, SP_BOT_EXPERT);
        while (world->result.ending == SP_PLAYING && world->armies[match % teams])
            play(&game, 1);
        won += world->result.winners.words[0] == 1U << match % teams;
        sp_lockstep_destroy(&game);
    }
    return won;
}

static int wins_over_script(sp_setup setup, script player, int duels) {
    int won = 0;
    for (int duel = 0; duel < duels; duel++) {
        int seat = duel % 2;
        setup.seed = FIRST_SEED + duel / 2;
        won += play_script(&setup, player, seat, SP_BOT_EXPERT).winners.words[0] == 1U << !seat;
    }
    return won;
}

enum { OVER_HARD = 80, OVER_BLIND = 95 }; /* the least share of wins, in percent */

/* The first blind rule is the strongest, and so it gets as many duels as `hard` does. */
static void check_duels(const char *map, sp_setup setup, int duels, int other_duels) {
    int over_hard = wins_over_hard(setup, duels);
    print_message("%s: hard %d of %d", map, over_hard, duels);
    int over_blind = 0;
    int blind_duels = 0;
    for (int i = 0; i < samples(2, SP_COUNT(BLIND_RULES)); i++) {
        int played = i ? other_duels : duels;
        int won = wins_over_script(setup, BLIND_RULES[i], played);
        print_message(", %s %d of %d", BLIND_RULES[i].name, won, played);
        over_blind += won;
        blind_duels += played;
    }
    print_message("\n");
    assert_in_range(over_hard, duels * OVER_HARD / 100, duels);
    assert_in_range(over_blind, blind_duels * OVER_BLIND / 100, blind_duels);
}

/* A quick run has time for too few of these duels to show a rate. */
static void skip_unless_long(void) {
    if (samples(true, false)) skip();
}

TEST(the_expert_beats_hard_and_blind_rules_in_the_open) {
    ground place;
    open_ground(&place, MAP_OPEN, 160, 100, 2);
    check_duels("open 160x100", place.setup, samples(40, 100), 40);
    close_ground(&place);
}

/* There is one way between any two rooms, so no army can be surrounded. */
TEST(the_expert_beats_hard_and_blind_rules_in_a_narrow_maze) {
    skip_unless_long();
    ground place;
    open_ground(&place, MAP_MAZE, 134, 86, 2);
    check_duels("maze 134x86", place.setup, 20, 10);
    close_ground(&place);
}

TEST(the_expert_beats_hard_and_blind_rules_in_a_maze_that_it_was_not_tuned_on) {
    skip_unless_long();
    ground place;
    sp_error error;
    sp_generator_config config = {SP_MAZE, SP_TURNED, .width = 200, .height = 120, .seed = 8};
    require(sp_map_generate(&place.map, &config, &error));
    prepare_ground(&place, 2);
    check_duels("generated maze 8", place.setup, 20, 10);
    close_ground(&place);
}

TEST(the_expert_beats_hard_and_blind_rules_on_the_default_map) {
    skip_unless_long();
    sp_setup setup = built_in(&catalog, SP_DEFAULT_MAP, 2);
    check_duels(SP_DEFAULT_MAP, setup, 60, 20);
    sp_layout_release(setup.layout);
    sp_catalog_destroy(&catalog);
}

TEST(the_expert_wins_far_more_than_its_share_against_three_hard_bots) {
    ground place;
    open_ground(&place, MAP_PILLARS, 160, 100, 4);
    int matches = 40;
    int won = wins_over_hard(place.setup, matches);
    print_message("against three hard bots: %d of %d\n", won, matches);
    assert_in_range(won, matches * 40 / 100, matches);
    close_ground(&place);
}

RUN_TESTS(CASE(the_expert_beats_hard_and_blind_rules_in_the_open),
          CASE(the_expert_beats_hard_and_blind_rules_in_a_narrow_maze),
          CASE(the_expert_beats_hard_and_blind_rules_in_a_maze_that_it_was_not_tuned_on),
          CASE(the_expert_beats_hard_and_blind_rules_on_the_default_map),
          CASE(the_expert_wins_far_more_than_its_share_against_three_hard_bots))
