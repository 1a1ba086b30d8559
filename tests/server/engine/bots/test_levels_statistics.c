/* Duels under the default rules, each played to its official result. The bots were tuned on seeds
 * below 1,000. */
#include "tests/server/engine/bots/duel.h"

enum { FIRST_SEED = 50000 };

static const struct {
    sp_bot_kind better, worse;
} PAIRS[] = {
    {SP_BOT_HARD, SP_BOT_NORMAL}, {SP_BOT_NORMAL, SP_BOT_EASY}, {SP_BOT_HARD, SP_BOT_CHASER}};

static bool wins(sp_setup setup, int duel, sp_bot_kind better, sp_bot_kind worse) {
    int seat = duel % 2;
    sp_lockstep game;
    setup.seed = FIRST_SEED + duel;
    const sp_world *world = begin(&game, &setup, seat ? worse : better, seat ? better : worse);
    play(&game, INT32_MAX);
    bool won = world->result.winners.words[0] == 1U << seat;
    sp_lockstep_destroy(&game);
    return won;
}

static void check_levels(const char *map, sp_setup setup, int duels) {
    int fewest = duels;
    for (int pair = 0; pair < SP_COUNT(PAIRS); pair++) {
        int won = 0;
        for (int duel = 0; duel < duels; duel++)
            won += wins(setup, duel, PAIRS[pair].better, PAIRS[pair].worse);
        print_message("%s: %s beats %s in %d of %d\n", map, SP_BOT_NAMES[PAIRS[pair].better],
                      SP_BOT_NAMES[PAIRS[pair].worse], won, duels);
        fewest = sp_min(fewest, won);
    }
    assert_in_range(fewest, sp_divide_up(duels * 80, 100), duels);
}

static void check_small(const char *name, map_kind kind) {
    ground place;
    open_ground(&place, kind, 144, 96, 2);
    check_levels(name, place.setup, samples(30, 200));
    close_ground(&place);
}

static void check_built_in(const char *name, int duels) {
    sp_catalog *catalog = calloc(1, sizeof *catalog);
    require(catalog);
    sp_setup setup = built_in(catalog, name, 2);
    check_levels(name, setup, duels);
    sp_layout_release(setup.layout);
    sp_catalog_destroy(catalog);
    free(catalog);
}

TEST(each_level_beats_the_one_below_in_the_open) {
    check_small("open 144x96", MAP_OPEN);
}

TEST(each_level_beats_the_one_below_among_pillars) {
    check_small("pillars 144x96", MAP_PILLARS);
}

TEST(each_level_beats_the_one_below_on_the_default_map) {
    check_built_in(SP_DEFAULT_MAP, samples(10, 50));
}

RUN_TESTS(CASE(each_level_beats_the_one_below_in_the_open),
          CASE(each_level_beats_the_one_below_among_pillars),
          CASE(each_level_beats_the_one_below_on_the_default_map))
