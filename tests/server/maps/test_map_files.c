/* The files beside a picture: our JSON, and those of Liquid War 5. */
#include "tests/server/maps/loading.h"

static const char CLEAN[] =
    "{\"title\": \"Café\", \"starts\": [[10, 10], [50, 10]], \"starts_for\": [2],\n"
    " \"wall_colour\": \"#aabbcc\", \"floor_colour\": \"#000000\", \"weather\": \"snow\",\n"
    " \"texture\": \"art/moss.png\", \"rules\": {\"particles\": 1000, \"time-limit\": 90, "
    "\"powers\": 1},\n"
    " \"ground_effects\": [{\"x\": 30, \"y\": 30, \"radius\": 5, \"aura\": \"heal\", \"effect\": "
    "\"glow\"}]}";

static const char UNTIDY[] =
    "\xef\xbb\xbf{\"Title\": \" Café \", \"STARTS\": [[\"10\", 10.0], [50, 10]], \"startsFor\": "
    "[2],\r\n"
    " \"wall colour\": \"ABC\", \"floor-colour\": \" #000 \", \"weather\": \"Snow \",\r\n"
    " \"texture\": \"art\\\\MOSS.PNG\", \"rules\": {\"Particles\": \"1k\", \"time_limit\": "
    "\"1:30\", \"powers\": true},\r\n"
    " \"Ground Effects\": [{\"X\": 30, \"y\": 30, \"radius\": 5, \"aura\": \"HEAL\", \"effect\": "
    "\"Glow\"}]}\r\n";

static void put_yard(loading *at, const char *json_name, const char *json) {
    put_picture(&at->tree, "yard.png", yard_picture());
    put_picture(&at->tree, "art/moss.png", plain_picture(600, 10, 0x204060));
    put_text(&at->tree, json_name, json);
}

TEST(json_gives_a_map_all_that_it_says_however_it_was_saved) {
    static const char *const FILES[][2] = {
        {"yard.json", CLEAN}, {"YARD.JSON", UNTIDY}, {"yard.json.txt", CLEAN}};
    for (int i = 0; i < SP_COUNT(FILES); i++) {
        loading at = {0};
        put_yard(&at, FILES[i][0], FILES[i][1]);
        const sp_map *map = load(&at, i ? "yard.png" : "yard.json");
        assert_string_equal(map->look.title, "Café");
        assert_string_equal(map->look.weather, "snow");
        assert_int_equal(map->look.wall_colour, SP_COLOUR_GIVEN | 0xaabbcc);
        assert_int_equal(map->look.floor_colour, SP_COLOUR_GIVEN);
        assert_int_equal(map->look.texture_width, 256);
        assert_int_equal(texel_at(map, 255, 9), 0x204060);
        assert_true(sp_map_has_starts(map, 2) && map->starts[1].x == 50 && map->starts[0].y == 10);
        assert_int_equal(map->disc_count, 1);
        assert_string_equal(map->discs[0].effect, "glow");
        assert_int_equal(aura_at(map, 33, 34), SP_AURA_HEAL);
        assert_int_equal(aura_at(map, 34, 34), SP_AURA_NONE);
        assert_int_equal(aura_at(map, 30, 29), SP_AURA_NONE); /* a wall */
        sp_rules rules = sp_map_rules(&at.named, sp_rules_default(), 0);
        assert_true(rules.particles == 1000 && rules.time_limit == 90 && rules.powers);
        assert_int_equal(rules.attack, sp_rules_default().attack);
        finish_loading(&at);
    }
}

TEST(a_rule_that_the_user_gave_wins_over_the_maps) {
    loading at = {0};
    put_yard(&at, "yard.json", CLEAN);
    load(&at, "yard.png");
    uint64_t given = sp_options_given(SP_RULE_OPTIONS, (char *[]){"--time-limit=300", NULL});
    sp_rules rules = sp_map_rules(&at.named, sp_rules_default(), given);
    assert_true(rules.particles == 1000 && rules.time_limit == 300);
    finish_loading(&at);
}

TEST(starts_and_ground_effects_are_scaled_with_the_map) {
    loading at = {.options.scale = 2000};
    put_yard(&at, "yard.json", CLEAN);
    const sp_map *map = load(&at, "yard.png");
    assert_true(map->starts[1].x == 101 && map->discs[0].y == 61 && map->discs[0].radius == 10);
    assert_int_equal(aura_at(map, 61, 71), SP_AURA_HEAL);
    finish_loading(&at);
}

TEST(a_start_on_a_wall_or_on_another_is_moved_with_a_note) {
    loading at = {0};
    put_yard(&at, "yard.json", "{\"starts\": [[30, 10], [29, 10]]}");
    load(&at, "yard.png");
    assert_true(noted(&at, "at 30, 10, which is not free floor, to 29, 10"));
    assert_true(noted(&at, "at 29, 10, which is not free floor, to 28, 10"));
    finish_loading(&at);
}

TEST(a_fault_in_the_json_names_the_file_the_place_and_the_cure) {
    static const char *const FAULTS[][2] = {
        {"{\n\"titel\": \"a\"}",
         "yard.json: line 2, column 1: unknown key \"titel\". Did you mean \"title\""},
        {"{\"rules\": {\"atack\": 1}}", "Did you mean \"attack\""},
        {"{\"rules\": {\"attack\": 900}}", "The nearest is 255"},
        {"{\"rules\": {\"particles\": \"1.000\"}}", "thousands or a fraction"},
        {"{\"rules\": {\"particles\": 1.000}}", "thousands or a fraction"},
        {"{\"starts\": [[1, 1], [64, 1]]}", "0 to 63"},
        {"{\"starts\": [[1, 1]]}", "2 to 32"},
        {"{\"starts_for\": [2]}", "no \"starts\""},
        {"{\"wall_colour\": \"teal\"}", "#RRGGBB"},
        {"{\"weather\": \"<b>\"}", "an effect's name"},
        {"{\"texture\": \"gone.png\"}", "gone.png: there is no such file"},
        {"{\"ground_effects\": [{\"x\": 5, \"y\": 5, \"radius\": 3, \"aura\": \"slwo\"}]}",
         "\"slow\""},
        {"{\"wrap\": \"bth\"}", "both"},
        {"{\"wrap\": \"y\",\n\"wrap-mirror\": \"x\"}",
         "line 2, column 16: wrap-mirror is x, but wrap is y"},
        {"{\"wrap\": \"x\", \"rules\": {\"wrap\": \"y\"}}", "is in \"rules\" too"},
        {"{\"team_colours\": [\"#f00\", \"red\"]}", "#RRGGBB"},
        {"{\"currents\": [{\"x\": 60, \"y\": 5, \"width\": 5, \"height\": 5, \"direction\": "
         "\"east\"}]}",
         "1 to 4"},
        {"{\"currents\": [{\"x\": 5, \"y\": 5, \"width\": 5, \"height\": 5, \"direction\": "
         "\"est\"}]}",
         "\"east\""},
        {"{\"currents\": [{\"path\": [[5, 5], [5, 5]], \"width\": 5}]}",
         "the same as the one before"},
        {"{\"currents\": [{\"path\": [[5, 5], [9, 5]], \"width\": 5, \"direction\": \"east\"}]}",
         "it has no \"direction\""},
        {"{\"version\": 2, \"portals\": 1}", "version 1"},
        {"[]", "an object"}};
    loading at = {0};
    for (int i = 0; i < SP_COUNT(FAULTS); i++) {
        put_yard(&at, "yard.json", FAULTS[i][0]);
        assert_not_loaded(&at, "yard.png", FAULTS[i][1]);
    }
    finish_loading(&at);
}

TEST(a_liquid_war_5_map_has_its_title_and_its_texture_tiled_from_the_walls_corner) {
    loading at = {0};
    sp_image image = plain_picture(70, 60, WHITE);
    paint(&image, (sp_box){3, 5, 67, 55}, BLACK);
    paint(&image, (sp_box){4, 6, 66, 54}, WHITE);
    put_picture(&at.tree, "map/EGG.PCX", image);
    put_text(&at.tree, "map/egg.txt", "L'été\r\nby somebody\r\n");
    sp_image tile = plain_picture(8, 8, 0x000080);
    paint(&tile, (sp_box){0, 0, 1, 1}, 0xff0000);
    put_picture(&at.tree, "maptex/egg.orig.bmp", tile);
    const sp_map *map = load(&at, "map/EGG.PCX");
    assert_string_equal(map->look.title, "L'été");
    assert_int_equal(texel_at(map, 3 + 16, 5 + 8), 0xff0000);
    assert_int_equal(texel_at(map, 0, 0), 0x000080);

    put_text(&at.tree, "maptex/egg.orig.bmp", "BM");
    assert_null(load(&at, "map/EGG.PCX")->look.texture);
    assert_true(noted(&at, "egg.orig.bmp"));
    finish_loading(&at);
}

TEST(a_map_and_its_files_are_found_in_any_case_but_not_by_another_accent) {
    loading at = {0};
    put_picture(&at.tree, "côte.png", yard_picture());
    put_text(&at.tree, "cöte.txt", "Another map");
    assert_not_loaded(&at, "cöte.png", "No such file");
    assert_string_equal(load(&at, "CO\u0302TE.PNG")->look.title, "");
    put_text(&at.tree, "Co\u0302te.json", "{\"title\": \"Saved on a Mac\"}");
    assert_string_equal(load(&at, "côte.png")->look.title, "Saved on a Mac");
    finish_loading(&at);
}

RUN_TESTS(CASE(json_gives_a_map_all_that_it_says_however_it_was_saved),
          CASE(a_rule_that_the_user_gave_wins_over_the_maps),
          CASE(starts_and_ground_effects_are_scaled_with_the_map),
          CASE(a_start_on_a_wall_or_on_another_is_moved_with_a_note),
          CASE(a_fault_in_the_json_names_the_file_the_place_and_the_cure),
          CASE(a_liquid_war_5_map_has_its_title_and_its_texture_tiled_from_the_walls_corner),
          CASE(a_map_and_its_files_are_found_in_any_case_but_not_by_another_accent))
