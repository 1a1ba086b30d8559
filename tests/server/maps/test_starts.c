#include "server/engine/world/fairness.h"
#include "server/maps/catalog.h"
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
    sp_layout *layout = sp_layout_create(map, teams, INT32_MAX, &(sp_error){""});
    require(layout);
    for (int team = 0; team < teams; team++)
        assert_true(map->floor[layout->starts[team].y * map->width + layout->starts[team].x]);
    sp_fairness fairness = survey_of(map, layout->starts, teams);
    sp_layout_release(layout);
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
    } GOALS[] = {{2, 90}, {3, 85}, {4, 85}, {7, 85}, {32, 80}};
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
    for (int teams = 2; teams <= SP_MAX_LISTED_TEAMS; teams *= 4) {
        sp_map strip = make_map(MAP_OPEN, 64 * teams + 2, 6);
        assert_true(survey_chosen(&strip, teams).floor_evenness > 50);
        sp_map_destroy(&strip);
    }
}

TEST(a_crowds_starts_are_apart_and_fit_the_smallest_floor) {
    for (int teams = SP_MAX_FAIR_TEAMS + 1; teams <= SP_MAX_TEAMS; teams += 31) {
        ground place;
        open_ground(&place, MAP_OPEN, 4 * teams + 2, 66, teams);
        const sp_point *starts = place.setup.layout->starts;
        for (int team = 0; team < teams; team++) {
            require(place.map.floor[starts[team].y * place.map.width + starts[team].x]);
            for (int other = 0; other < team; other++) /* an equal share is 16 cells a side */
                require(abs(starts[team].x - starts[other].x) +
                            abs(starts[team].y - starts[other].y) >=
                        6);
        }
        close_ground(&place);
    }
}

TEST(a_maps_own_starts_hold_for_the_teams_that_they_suit) {
    static sp_catalog catalog;
    const sp_named_map *named = sp_catalog_load(&catalog, SP_DEFAULT_MAP, &(sp_error){""});
    require(named && named->map.start_count == 4);
    for (int teams = 2; teams <= 5; teams++) {
        sp_layout *layout = sp_layout_create(&named->map, teams, INT32_MAX, &(sp_error){""});
        require(layout);
        bool own = memcmp(layout->starts, named->map.starts, (size_t)teams * sizeof(sp_point)) == 0;
        assert_int_equal(own, teams % 2 == 0);
        assert_in_range(survey_of(&named->map, layout->starts, teams).floor_evenness,
                        own ? 100 : 80, 100);
        sp_layout_release(layout);
    }
    sp_catalog_destroy(&catalog);
}

TEST(a_survey_goes_over_joins_and_with_currents) {
    const sp_point starts[] = {{11, 1}, {81, 1}};
    sp_map strip = make_map(MAP_OPEN, 102, 3);
    strip.joins.joined = SP_AXIS_X;
    sp_fairness fairness = survey_of(&strip, starts, 2);
    assert_true(fairness.floor_evenness == 100 && fairness.to_rival[0] == 30);

    strip.currents = calloc(102, 3);
    require(strip.currents);
    memset(strip.currents + 102 + 12, 1, 69); /* east, all the way from one start to the other */
    fairness = survey_of(&strip, starts, 2);
    assert_in_range(fairness.floor[0], 83, 84);
    sp_map_destroy(&strip);
}

TEST(each_built_in_map_is_fair_for_the_teams_that_it_is_made_for) {
    static const struct {
        const char *name;
        int min, max;
    } WITHOUT_STARTS[] = {{"floes", 2, 6}, {"delta", 2, 6}, {"archipelago", 16, 16}};
    static sp_catalog catalog;
    require(sp_catalog_load_built_ins(&catalog, &(sp_error){""}));
    for (const sp_named_map *named = catalog.maps; named->map.look.title[0]; named++) {
        if (strstr(named->map.look.title, "an arena for")) continue; /* whose slots come and go */
        int checked = 0;
        for (int teams = 2; teams <= SP_MAX_LISTED_TEAMS; teams++) {
            bool own = sp_map_has_starts(&named->map, teams);
            bool made_for = own;
            for (int i = 0; i < SP_COUNT(WITHOUT_STARTS); i++)
                made_for |= strcmp(named->name, WITHOUT_STARTS[i].name) == 0 &&
                            teams >= WITHOUT_STARTS[i].min && teams <= WITHOUT_STARTS[i].max;
            if (!made_for) continue;
            sp_fairness fairness = own ? survey_of(&named->map, named->map.starts, teams)
                                       : survey_chosen(&named->map, teams);
            if (sp_min(fairness.floor_evenness, fairness.rival_evenness) < 85)
                fail_msg("%s for %d: %d%% in floor, %d%% in ways", named->name, teams,
                         fairness.floor_evenness, fairness.rival_evenness);
            checked++;
        }
        assert_true(checked);
    }
    sp_catalog_destroy(&catalog);
}

TEST(chosen_starts_are_fair_and_calm_on_maps_with_joins_and_currents) {
    static const char *const NAMES[] = {"orbit", "mobius", "waterwheel", "tradewinds"};
    static sp_catalog catalog;
    for (int i = 0; i < SP_COUNT(NAMES); i++) {
        const sp_named_map *named = sp_catalog_load(&catalog, NAMES[i], &(sp_error){""});
        require(named);
        sp_layout *layout = sp_layout_create(&named->map, 5, INT32_MAX, &(sp_error){""});
        require(layout);
        for (const sp_point *start = layout->starts; start < layout->starts + 5; start++)
            assert_int_equal(sp_map_current(&named->map, start->x, start->y), SP_NO_CURRENT);
        sp_fairness fairness = survey_of(&named->map, layout->starts, 5);
        assert_in_range(sp_min(fairness.floor_evenness, fairness.rival_evenness), 80, 100);
        sp_layout_release(layout);
    }
    sp_catalog_destroy(&catalog);
}

RUN_TESTS(CASE(a_survey_goes_over_joins_and_with_currents),
          CASE(each_built_in_map_is_fair_for_the_teams_that_it_is_made_for),
          CASE(chosen_starts_are_fair_and_calm_on_maps_with_joins_and_currents),
          CASE(a_survey_measures_along_the_floor),
          CASE(starts_are_fair_and_far_apart_on_lopsided_maps_for_any_number_of_teams),
          CASE(the_smallest_floor_has_a_start_for_each_team),
          CASE(a_crowds_starts_are_apart_and_fit_the_smallest_floor),
          CASE(a_maps_own_starts_hold_for_the_teams_that_they_suit))
