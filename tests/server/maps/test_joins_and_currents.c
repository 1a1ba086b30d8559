/* Loading maps that have joined edges or one-way ground. */
#include "tests/server/maps/loading.h"

/* A wall parts the picture. The left half meets the edge at the top, the right at the bottom. */
static void put_halves(loading *at, const char *json) {
    sp_image picture = plain_picture(64, 48, WHITE);
    paint(&picture, (sp_box){30, 0, 34, 48}, BLACK);
    paint(&picture, (sp_box){0, 20, 4, 48}, BLACK);
    paint(&picture, (sp_box){60, 0, 64, 28}, BLACK);
    put_picture(&at->tree, "halves.png", picture);
    put_text(&at->tree, "halves.json", json);
}

static const char MIRRORED[] = "{\"wrap\": \"x\", \"wrap_mirror\": \"X\"}";

TEST(floor_that_is_reached_over_a_join_is_no_pocket) {
    loading at = {0};
    put_halves(&at, "{\"wrap\": \"x\"}");
    int half = load(&at, "halves.png")->floor_cells;
    assert_true(at.report.removed.pockets == 1 && noted(&at, "walls close the join"));
    put_halves(&at, MIRRORED);
    assert_int_equal(load(&at, "halves.png")->floor_cells, 2 * half);
    assert_int_equal(at.report.note_count, 0);
    put_halves(&at, "{\"rules\": {\"wrap\": \"x\", \"wrap-mirror\": \"x\"}}");
    assert_int_equal(load(&at, "halves.png")->floor_cells, 2 * half);
    finish_loading(&at);
}

TEST(the_users_joins_win_and_take_the_maps_mirrors_with_them) {
    loading at = {.options.rules = {{.wrap = SP_AXIS_Y}, SP_RULE_BIT(wrap)}};
    put_halves(&at, MIRRORED);
    assert_true(sp_joins_equal(load(&at, "halves.png")->joins, (sp_joins){SP_AXIS_Y, 0}));
    at.options.rules.values.wrap = SP_BOTH_AXES;
    assert_true(
        sp_joins_equal(load(&at, "halves.png")->joins, (sp_joins){SP_BOTH_AXES, SP_AXIS_X}));
    finish_loading(&at);
}

TEST(a_join_stays_open_at_every_scale) {
    static const int SCALES[] = {500, 770, 1500, 2000, 5000};
    loading at = {0};
    put_halves(&at, MIRRORED);
    for (int i = 0; i < SP_COUNT(SCALES); i++) {
        at.options.scale = SCALES[i];
        load(&at, "halves.png");
        assert_int_equal(at.report.note_count, 0);
    }
    finish_loading(&at);
}

TEST(shrinking_keeps_a_thin_wall_beside_a_join) {
    for (int x = 1; x < 199; x += 197) {
        loading at = {.options.scale = 200};
        sp_image picture = plain_picture(200, 200, WHITE);
        paint(&picture, (sp_box){x, 0, x + 1, 200}, BLACK);
        put_picture(&at.tree, "wall.png", picture);
        put_text(&at.tree, "wall.json", "{\"wrap\": \"x\"}");
        load(&at, "wall.png");
        assert_true(noted(&at, "walls close the join"));
        finish_loading(&at);
    }
}

TEST(a_ground_effect_goes_on_over_a_join) {
    loading at = {0};
    put_halves(&at, "{\"wrap\": \"x\", \"wrap-mirror\": \"x\", \"ground_effects\": "
                    "[{\"x\": 2, \"y\": 10, \"radius\": 4, \"aura\": \"heal\"}]}");
    const sp_map *map = load(&at, "halves.png");
    assert_int_equal(aura_at(map, 60, 37), SP_AURA_HEAL);
    assert_int_equal(aura_at(map, 59, 37), SP_AURA_NONE);
    finish_loading(&at);
}

TEST(currents_fill_boxes_and_follow_paths_at_any_scale) {
    static const int CELLS[][3] = {{4, 4, 5},
                                   {9, 7, 5},
                                   {10, 7, SP_NO_CURRENT},
                                   {9, 8, SP_NO_CURRENT},
                                   {20, 18, 0},
                                   {19, 20, SP_NO_CURRENT},
                                   {25, 17, SP_NO_CURRENT},
                                   {30, 20, SP_NO_CURRENT},
                                   {45, 25, 1},
                                   {50, 38, 2},
                                   {50, 41, SP_NO_CURRENT}};
    loading at = {0};
    put_picture(&at.tree, "yard.png", yard_picture());
    put_text(&at.tree, "yard.json",
             "{\"currents\": [{\"x\": 4, \"y\": 4, \"width\": 6, \"height\": 4, \"direction\": "
             "\"North West\"},"
             "{\"path\": [[20, 20], [40, 20], [50, 30], [50, 40]], \"width\": 5}]}");
    for (int times = 1; times <= 3; times += 2) {
        at.options.scale = times * SP_FULL_SCALE;
        const sp_map *map = load(&at, "yard.png");
        for (int i = 0; i < SP_COUNT(CELLS); i++)
            assert_int_equal(sp_map_current(map, times * CELLS[i][0], times * CELLS[i][1]),
                             CELLS[i][2]);
    }
    finish_loading(&at);
}

RUN_TESTS(CASE(floor_that_is_reached_over_a_join_is_no_pocket),
          CASE(the_users_joins_win_and_take_the_maps_mirrors_with_them),
          CASE(a_join_stays_open_at_every_scale), CASE(shrinking_keeps_a_thin_wall_beside_a_join),
          CASE(a_ground_effect_goes_on_over_a_join),
          CASE(currents_fill_boxes_and_follow_paths_at_any_scale))
