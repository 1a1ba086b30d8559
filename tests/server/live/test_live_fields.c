/* The ticker and a worker take turns on one thread. */
#include "server/live/live_fields.h"
#include "tests/support/maps.h"
#include "tests/support/test.h"

enum { TEAMS = 40 };

typedef struct {
    ground place;
    sp_match *match, *whole; /* the second has whole fields, and the same goals */
    sp_live_fields *fields;
    sp_field_cache *cache;
} table;

static void open_table(table *game) {
    open_ground(&game->place, MAP_PILLARS, 400, 300, TEAMS);
    game->place.setup.rules.particles = 4000;
    sp_layout *layout = game->place.setup.layout;
    sp_error error;
    game->whole = sp_match_create(&game->place.setup, &error);
    require(game->whole && !game->whole->world->coverage.covered);
    sp_terrain_make_fields_partial(&layout->terrain, &layout->tree);
    game->match = sp_match_create(&game->place.setup, &error);
    require(game->match && game->match->world->coverage.covered);
    game->fields = sp_live_fields_create(game->match->world);
    game->cache = sp_field_cache_create(&layout->tree);
    require(game->fields && game->cache);
    uint64_t chance = 1;
    for (int team = 0; team < TEAMS; team++) {
        sp_point cell = random_floor(&game->place.map, &chance);
        put_cursor(game->match->world, team, cell);
        put_cursor(game->whole->world, team, cell);
    }
}

static void close_table(table *game) {
    assert_int_equal(sp_world_hash(game->match->world), sp_world_hash(game->whole->world));
    sp_field_cache_destroy(game->cache);
    sp_live_fields_destroy(game->fields);
    sp_match_destroy(game->match);
    sp_match_destroy(game->whole);
    close_ground(&game->place);
}

static void work(table *game) {
    for (int team = 0; team < TEAMS; team++)
        sp_live_fields_solve(game->fields, team, game->cache);
}

/* Returns how many solves the tick had to make itself. */
static int play(table *game, int ticks, bool with_worker) {
    sp_world *world = game->match->world;
    int solves = world->coverage.solves;
    while (ticks--) {
        sp_live_fields_take(game->fields, world);
        for (int team = 0; team < TEAMS; team++)
            if (game->whole->world->followed[team] != world->followed[team])
                sp_world_follow(game->whole->world, team, world->followed[team]);
        sp_match_step(game->match, NULL);
        sp_match_step(game->whole, NULL);
        if (sp_live_fields_ask(game->fields, game->match) && with_worker) work(game);
    }
    return world->coverage.solves - solves;
}

TEST(a_worker_keeps_ahead_of_marching_armies_and_without_one_the_tick_does) {
    table game;
    open_table(&game);
    play(&game, 4, true);
    assert_int_equal(play(&game, 80, true), 0);
    assert_int_equal(sp_live_fields_oldest(game.fields, game.match->world), 0);
    assert_true(play(&game, 80, false) > 0);
    close_table(&game);
}

TEST(viewers_get_the_whole_fields_of_as_many_teams_as_can_be_listed) {
    table game;
    open_table(&game);
    play(&game, 4, true);
    const sp_world *world = game.match->world;
    const sp_team_set WATCHED[] = {sp_team_set_of(TEAMS - 1), sp_team_set_all(TEAMS),
                                   sp_team_set_of(TEAMS - 2), SP_NO_TEAMS};
    for (int i = 0; i < SP_COUNT(WATCHED); i++) {
        const sp_field *shown[TEAMS];
        int count = 0;
        for (int round = 0; round < 2; round++) {
            if (sp_live_fields_show(game.fields, world, WATCHED[i], shown)) work(&game);
            count = 0;
            for (int team = 0; team < TEAMS; team++) {
                if (!shown[team]) continue;
                assert_true(sp_team_set_has(WATCHED[i], team));
                assert_int_equal(shown[team]->goal, world->followed[team]);
                count++;
            }
        }
        assert_int_equal(count, sp_min(sp_team_set_count(WATCHED[i]), SP_MAX_LISTED_TEAMS));
    }
    close_table(&game);
}

RUN_TESTS(CASE(a_worker_keeps_ahead_of_marching_armies_and_without_one_the_tick_does),
          CASE(viewers_get_the_whole_fields_of_as_many_teams_as_can_be_listed))
