#include "server/rules/combination.h"
#include "server/rules/rule_options.h"
#include "tests/support/maps.h"
#include "tests/support/test.h"

static sp_rules rules_from(char *const *arguments) {
    sp_rules rules = sp_rules_default();
    require(sp_options_parse((sp_option_group[]){{NULL, SP_RULE_OPTIONS, &rules}, {0}}, arguments,
                             NULL, &(sp_error){""}));
    return rules;
}

#define RULES(...) rules_from((char *[]){__VA_ARGS__, NULL})

static bool is_allowed(sp_rules rules, const sp_map *map, sp_error *error) {
    return sp_rules_check(&rules, map, "yard", (uint8_t[]){SP_TRAIT_NONE, SP_TRAIT_SWIFT}, 2,
                          error);
}

static void assert_refused(sp_rules rules, const sp_map *map, const char *one, const char *other) {
    sp_error error;
    assert_false(is_allowed(rules, map, &error));
    assert_non_null(strstr(error.text, one));
    assert_non_null(strstr(error.text, other));
}

TEST(a_choice_is_typed_as_a_word_and_set_as_its_index) {
    sp_rules rules = RULES("--wrap", "Both", "--wrap-mirror=y");
    assert_int_equal(rules.wrap, SP_BOTH_AXES);
    assert_int_equal(rules.wrap_mirror, SP_AXIS_Y);
    assert_true(is_allowed(rules, NULL, &(sp_error){""}));
    assert_true(sp_rules_set(&rules, "wrap", SP_AXIS_X, &(sp_error){""}));
    assert_false(sp_rules_set(&rules, "wrap", 4, &(sp_error){""}));
}

TEST(a_bad_pair_is_refused_with_both_names) {
    assert_refused(RULES("--wrap=x", "--wrap-mirror=both"), NULL, "wrap is x",
                   "wrap-mirror is both");
    assert_refused(RULES("--respawn=60", "--time-limit=60"), NULL, "respawn is 60",
                   "time-limit is 60");
    assert_refused(RULES("--pace=100"), NULL, "pace is 100", "swift");
}

TEST(a_wrap_is_refused_where_the_floor_would_fall_apart_or_the_map_is_too_narrow) {
    sp_map map = make_map(MAP_OPEN, 80, 12);
    map.joins.joined = SP_AXIS_X;
    assert_true(is_allowed(RULES("--wrap=none"), &map, &(sp_error){""}));
    for (int y = 1; y < 11; y++, map.floor_cells--)
        map.floor[y * 80 + 40] = 0;
    assert_true(is_allowed(RULES("--wrap=x", "--wrap-mirror=x"), &map, &(sp_error){""}));
    assert_refused(RULES("--wrap=none"), &map, "wrap none", "yard");
    assert_refused(RULES("--wrap=both"), &map, "wrap is both", "yard");
    assert_null(
        sp_layout_create_while(&map, (sp_joins){0, 0}, 2, INT32_MAX, NULL, NULL, &(sp_error){""}));
    sp_map_destroy(&map);
}

RUN_TESTS(CASE(a_choice_is_typed_as_a_word_and_set_as_its_index),
          CASE(a_bad_pair_is_refused_with_both_names),
          CASE(a_wrap_is_refused_where_the_floor_would_fall_apart_or_the_map_is_too_narrow))
