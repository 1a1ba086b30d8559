#include "server/maps/catalog.h"
#include "server/maps/fairness.h"
#include "server/maps/generate.h"
#include "tests/support/maps.h"
#include "tests/support/test.h"

static sp_fairness survey_of(const sp_map *map, const sp_point *starts, int teams) {
    sp_fairness fairness;
    require(sp_fairness_measure(&fairness, map, starts, teams, &(sp_error){""}));
    sp_fairness_destroy(&fairness);
    return fairness;
}

static sp_fairness survey_chosen(const sp_map *map, int teams) {
    sp_arena *arena = sp_arena_create(map, teams, INT32_MAX, &(sp_error){""});
    require(arena);
    for (int team = 0; team < teams; team++)
        assert_true(map->floor[arena->starts[team].y * map->width + arena->starts[team].x]);
    sp_fairness fairness = survey_of(map, arena->starts, teams);
    sp_arena_release(arena);
    return fairness;
}

TEST(a_survey_measures_along_the_floor) {
    sp_map strip = make_map(MAP_OPEN, 103, 3);
    sp_fairness fairness = survey_of(&strip, (sp_point[]){{1, 1}, {21, 1}, {82, 1}}, 3);
    assert_memory_equal(fairness.floor, ((int[]){10, 40, 50}), 3 * sizeof(int));
    assert_memory_equal(fairness.to_rival, ((int[]){20, 20, 61}), 3 * sizeof(int));
    assert_true(fairness.floor_evenness == 20 && fairness.rival_evenness == 33);
    sp_map_destroy(&strip);

    sp_map rooms = make_map(MAP_CORRIDOR, 90, 80); /* the way goes 20 up, 40 down and 20 up */
    assert_in_range(survey_of(&rooms, (sp_point[]){{29, 40}, {60, 40}}, 2).to_rival[0], 105, 111);
    sp_map_destroy(&rooms);
}

TEST(starts_are_fair_and_far_apart_on_lopsided_maps_for_any_number_of_teams) {
    static const struct {
        int teams, mean_evenness;
    } GOALS[] = {{2, 90}, {3, 85}, {4, 85}, {7, 78}, {32, 55}};
    for (int i = 0; i < SP_COUNT(GOALS); i++) {
        int teams = GOALS[i].teams;
        int maps = samples(teams > 7 ? 1 : 5, 40);
        int floor = 0;
        int rival = 0;
        for (int seed = 0; seed < maps; seed++) {
            sp_map map;
            require(sp_map_generate(
                &map,
                &(sp_generator_config){seed % SP_TERRAIN_KINDS, SP_ASYMMETRIC, 190, 120, seed},
                &(sp_error){""}));
            sp_fairness fairness = survey_chosen(&map, teams);
            floor += fairness.floor_evenness;
            rival += fairness.rival_evenness;
            for (int team = 0; team < teams; team++) /* against the side of an equal share */
                assert_true(3 * fairness.to_rival[team] >
                            2 * (int)sp_square_root((uint64_t)(map.floor_cells / teams)));
            sp_map_destroy(&map);
        }
        print_message("%d teams: %d%% even in floor, %d%% in ways\n", teams, floor / maps,
                      rival / maps);
        assert_true(sp_min(floor, rival) >= maps * GOALS[i].mean_evenness);
    }
}

TEST(the_smallest_floor_has_a_start_for_each_team) {
    for (int teams = 2; teams <= SP_MAX_TEAMS; teams *= 4) {
        sp_map strip = make_map(MAP_OPEN, 64 * teams + 2, 6);
        assert_true(survey_chosen(&strip, teams).floor_evenness > 50);
        sp_map_destroy(&strip);
    }
}

TEST(a_maps_own_starts_hold_for_the_teams_that_they_suit) {
    static sp_catalog catalog;
    const sp_named_map *named = sp_catalog_load(&catalog, SP_DEFAULT_MAP, &(sp_error){""});
    require(named && named->map.start_count == 4);
    for (int teams = 2; teams <= 5; teams++) {
        sp_arena *arena = sp_arena_create(&named->map, teams, INT32_MAX, &(sp_error){""});
        require(arena);
        bool own = memcmp(arena->starts, named->map.starts, (size_t)teams * sizeof(sp_point)) == 0;
        assert_int_equal(own, teams % 2 == 0);
        assert_in_range(survey_of(&named->map, arena->starts, teams).floor_evenness, own ? 100 : 80,
                        100);
        sp_arena_release(arena);
    }
    sp_catalog_destroy(&catalog);
}

RUN_TESTS(CASE(a_survey_measures_along_the_floor),
          CASE(starts_are_fair_and_far_apart_on_lopsided_maps_for_any_number_of_teams),
          CASE(the_smallest_floor_has_a_start_for_each_team),
          CASE(a_maps_own_starts_hold_for_the_teams_that_they_suit))
