#include "server/live/cost.h"
#include "server/rules/rule_options.h"
#include "tests/support/test.h"

static sp_cost cost_of(int width, int height, int teams, sp_rules rules) {
    sp_map map = {.width = width, .height = height, .floor_cells = (width - 2) * (height - 2)};
    return sp_match_cost(&map, teams, &rules);
}

TEST(a_join_costs_by_its_length) {
    sp_rules rules = sp_rules_default();
    sp_time plain = cost_of(400, 200, 2, rules).cpu;
    rules.wrap = SP_AXIS_X;
    sp_time short_join = cost_of(400, 200, 2, rules).cpu - plain;
    rules.wrap = SP_BOTH_AXES;
    assert_true(short_join > 0);
    assert_int_equal(cost_of(400, 200, 2, rules).cpu - plain, 3 * short_join);
}

TEST(a_match_whose_armies_may_jump_every_second_is_costly) {
    sp_rules rules = sp_rules_default();
    rules.particles = 20000;
    rules.tick_rate = 30;
    rules.powers = 1;
    assert_true(sp_cost_is_ordinary(cost_of(800, 480, 32, rules)));
    rules.power_cooldown = rules.respawn = 1;
    assert_false(sp_cost_is_ordinary(cost_of(800, 480, 32, rules)));
}

TEST(the_fields_of_many_teams_cost_by_their_armies_and_not_by_the_map) {
    sp_rules rules = sp_rules_default();
    rules.particles = 1000000;
    assert_true(cost_of(2560, 1440, 32, rules).cpu < cost_of(2560, 1440, 8, rules).cpu);
    rules.respawn = 3;
    assert_in_range(cost_of(2560, 1440, 200, rules).cpu, SP_SECOND, 2 * SP_SECOND);
}

RUN_TESTS(CASE(the_fields_of_many_teams_cost_by_their_armies_and_not_by_the_map),
          CASE(a_join_costs_by_its_length),
          CASE(a_match_whose_armies_may_jump_every_second_is_costly))
