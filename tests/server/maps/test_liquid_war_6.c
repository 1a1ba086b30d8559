/* Folders in the form of Liquid War 6's maps. */
#include "tests/server/maps/loading.h"

TEST(xml_is_read_in_the_encoding_that_it_declares) {
    loading at = {0};
    put_picture(&at.tree, "pond/map.png", yard_picture());
    put_text(&at.tree, "pond/metadata.xml",
             "<?xml version='1.0' encoding='ISO-8859-1'?><s key='title' value='\xe9t\xe9'/>");
    assert_string_equal(load(&at, "pond")->look.title, "été");
    static const uint16_t WIDE[] = u"\ufeff<s key='title' value='Зал'/>";
    require(
        sp_file_write(tree_path(&at.tree, "pond/metadata.xml"), WIDE, sizeof WIDE - 2, &at.error));
    assert_string_equal(load(&at, "pond")->look.title, "Зал");
    put_text(&at.tree, "pond/metadata.xml", "<m>\n<s key='title' value='\xc7\xe0\xeb'/></m>");
    assert_string_equal(load(&at, "pond")->look.title, "");
    assert_true(noted(&at, "metadata.xml from line 2"));
    finish_loading(&at);
}

static void put_layer(loading *at, const char *name, sp_box box, uint32_t shade) {
    sp_image layer = plain_picture(32, 24, WHITE); /* half the map's size */
    paint(&layer, box, shade);
    put_picture(&at->tree, name, layer);
}

TEST(a_liquid_war_6_folder_loads_and_says_what_was_ignored) {
    loading at = {0};
    put_picture(&at.tree, "my pond/map.png", yard_picture());
    put_picture(&at.tree, "my pond/texture.jpeg", plain_picture(4, 4, 0x123456));
    put_picture(&at.tree, "my pond/layer2.png", yard_picture());
    put_layer(&at, "my pond/glue.png", (sp_box){2, 2, 8, 8}, 0x606060);
    put_layer(&at, "my pond/boost.png", (sp_box){6, 6, 10, 10}, BLACK);
    put_layer(&at, "my pond/danger.png", (sp_box){20, 2, 24, 6}, BLACK);
    put_layer(&at, "my pond/Medicine.PNG", (sp_box){20, 12, 24, 16}, BLACK);
    put_text(&at.tree, "my pond/metadata.xml",
             "<?xml version='1.0'?><m><!-- <string key='title' value='No'/> -->"
             "<string value='Ink &amp; oil' key='title'/></m>");
    put_text(&at.tree, "my pond/rules.xml",
             "<r><int key='start-red-x' value='25'/><int key='start-red-y' value='50'/>"
             "<int key='start-green-x' value='100'/><int key='exp' value='1'/>"
             "<int key='x-polarity' value='0'/><int key='total-time' value='soon'/></r>");
    static const char *const PATHS[] = {"my pond", "my pond/", "my pond/map.png"};
    for (int i = 0; i < SP_COUNT(PATHS); i++) {
        const sp_map *map = load(&at, PATHS[i]);
        assert_string_equal(at.named.name, "my pond");
        assert_string_equal(map->look.title, "Ink & oil");
        assert_int_equal(texel_at(map, 3, 3), 0x123456);
        assert_true(map->starts[0].x == 15 && map->starts[0].y == 23 && map->starts[1].x == 61);
        assert_int_equal(aura_at(map, 4, 4), SP_AURA_SLOW);
        assert_int_equal(aura_at(map, 14, 14), SP_AURA_HASTE);
        assert_int_equal(aura_at(map, 47, 11), SP_AURA_HURT);
        assert_int_equal(aura_at(map, 48, 11), SP_AURA_NONE);
        assert_int_equal(aura_at(map, 40, 24), SP_AURA_HEAL);
        assert_true(noted(&at, "stacked layers (layer2.png)"));
        assert_true(noted(&at, "ignored in rules.xml: exp, total-time."));
        assert_int_equal(at.report.note_count, 2);
    }
    put_text(&at.tree, "my pond/rules.xml", "<r>\n<int key=oops>");
    assert_int_equal(load(&at, "my pond")->start_count, 0);
    assert_true(noted(&at, "rules.xml from line 2"));
    assert_not_loaded(&at, "", "no map.png");
    finish_loading(&at);
}

static sp_rules rules_of(loading *at, const char *xml) {
    put_picture(&at->tree, "pond/map.png", yard_picture());
    put_text(&at->tree, "pond/rules.xml", xml);
    load(at, "pond");
    return sp_map_rules(&at->named, sp_rules_default(), 0);
}

TEST(the_games_numbers_become_our_rules) {
    loading at = {0};
    sp_rules rules = rules_of(
        &at, "<r><i key='total-time' value='180'/><i key='fighter-attack' value='2000'/>"
             "<i key='fighter-defense' value='5'/><i key='fighter-new-health' value='10000'/>"
             "<i key='side-attack-factor' value='50'/><i key='single-army-size' value='25'/>"
             "<i key='respawn-delay' value='7'/></r>");
    assert_true(rules.time_limit == 180 && rules.attack == 51 && rules.glancing_attack == 26);
    assert_true(rules.healing == 1 && rules.converted_health == 255 && rules.respawn == 7);
    assert_int_equal(rules.particles, YARD_FLOOR / 4);
    assert_int_equal(at.report.note_count, 0);

    rules = rules_of(
        &at, "<r><i key='total-time' value='864000'/><i key='fighter-attack' value='-5'/>"
             "<i key='single-army-size' value='95'/><i key='total-armies-size' value='95'/></r>");
    assert_true(rules.time_limit == 86400 && rules.attack == 1);
    assert_int_equal(rules.particles, YARD_FLOOR * 6 / 10);

    put_text(&at.tree, "pond/map.json", "{\"rules\": {\"particles\": 100}}");
    assert_int_equal(rules_of(&at, "<i key='single-army-size' value='25'/>").particles, 100);
    finish_loading(&at);
}

TEST(a_map_that_sets_no_rule_has_none_of_its_own) {
    loading at = {0};
    rules_of(&at, "<r><i key='x-polarity' value='0'/></r>");
    assert_int_equal(at.named.own_rules, 0);
    finish_loading(&at);
}

TEST(polarity_joins_the_edges) {
    loading at = {0};
    sp_rules rules =
        rules_of(&at, "<r><i key='x-polarity' value='1'/><i key='y-polarity' value='-1'/></r>");
    assert_true(rules.wrap == SP_BOTH_AXES && rules.wrap_mirror == SP_AXIS_Y);
    assert_true(sp_joins_equal(at.named.map.joins, sp_rules_joins(&rules)));
    finish_loading(&at);
}

TEST(one_way_layers_become_currents) {
    loading at = {0};
    put_picture(&at.tree, "pond/map.png", yard_picture());
    put_layer(&at, "pond/one-way-east.png", (sp_box){0, 2, 12, 6}, BLACK);
    put_layer(&at, "pond/one-way-north.png", (sp_box){4, 2, 6, 10}, BLACK);
    put_layer(&at, "pond/one-way-west.png", (sp_box){10, 2, 14, 6}, BLACK);
    put_layer(&at, "pond/one-way-south.png", (sp_box){20, 2, 24, 6}, BLACK);
    const sp_map *map = load(&at, "pond");
    static const int CELLS[][3] = {
        {4, 6, 0},  {9, 6, 7},  {9, 16, 6},           {21, 6, SP_NO_CURRENT},
        {26, 6, 4}, {44, 6, 2}, {0, 6, SP_NO_CURRENT}};
    for (int i = 0; i < SP_COUNT(CELLS); i++)
        assert_int_equal(sp_map_current(map, CELLS[i][0], CELLS[i][1]), CELLS[i][2]);
    finish_loading(&at);
}

TEST(team_colours_are_kept_and_dark_ones_are_brightened) {
    loading at = {0};
    put_picture(&at.tree, "pond/map.png", yard_picture());
    put_text(
        &at.tree, "pond/style.xml",
        "<s><c key='team-color-red' value='#c72238'/><c key='team-color-blue' value='#00274f'/>"
        "<f key='zoom' value='2'/></s>");
    const uint32_t *colours = load(&at, "pond")->look.team_colours;
    assert_true(colours[0] == (SP_COLOUR_GIVEN | 0xc72238) && colours[1] == 0);
    assert_int_equal(colours[2], SP_COLOUR_GIVEN | 0x0250a0);
    assert_true(noted(&at, "ignored in style.xml: zoom."));
    finish_loading(&at);
}

TEST(a_large_picture_is_shrunk_and_sped_up_unless_a_scale_is_given) {
    loading at = {0};
    put_picture(&at.tree, "sea/map.png", plain_picture(800, 600, WHITE));
    assert_int_equal(load(&at, "sea")->width, 305);
    assert_true(noted(&at, "shrank the picture to 305 by 229"));
    assert_int_equal(at.named.rules.tick_rate, 90);
    assert_int_equal(at.named.rules.advantage, sp_rules_default().advantage * 3 / 2);
    at.options.scale = SP_FULL_SCALE;
    assert_int_equal(load(&at, "sea")->width, 800);
    assert_true(!at.named.own_rules && !at.report.note_count);
    at.options.scale = 0;
    put_text(&at.tree, "sea/hints.xml", "<h><f key='speed' value='0.3'/></h>");
    load(&at, "sea");
    assert_int_equal(at.named.own_rules, 0);
    put_text(&at.tree, "sea/hints.xml", "<h><f key='speed' value='5'/></h>");
    load(&at, "sea");
    assert_int_equal(at.named.rules.tick_rate, 90);
    put_text(&at.tree, "sea/rules.xml", "<r><i key='total-time' value='150'/></r>");
    load(&at, "sea");
    assert_int_equal(at.named.rules.advantage, 2 * 4 * sp_rules_default().advantage);
    put_text(&at.tree, "sea/hints.xml", "<h><b key='resample' value='false'/></h>");
    assert_int_equal(load(&at, "sea")->width, 800);
    finish_loading(&at);
}

TEST(a_picture_is_shrunk_only_as_far_as_its_floor_stays_whole) {
    loading at = {0};
    sp_image picture = plain_picture(800, 600, WHITE);
    paint(&picture, (sp_box){390, 0, 410, 301}, BLACK);
    paint(&picture, (sp_box){390, 302, 410, 600}, BLACK);
    put_picture(&at.tree, "sea/map.png", picture);
    const sp_map *map = load(&at, "sea");
    assert_true(map->width > 305 && 10 * map->floor_cells > 9 * map->width * map->height);
    finish_loading(&at);
}

TEST(a_note_says_when_stacked_layers_cut_the_floor_apart) {
    loading at = {0};
    sp_image top = yard_picture();
    paint(&top, (sp_box){30, 0, 32, 48}, BLACK);
    put_picture(&at.tree, "pond/map.png", top);
    put_picture(&at.tree, "pond/layer2.png", yard_picture());
    load(&at, "pond");
    assert_true(noted(&at, "the floor is cut apart: 1,232 cells"));
    finish_loading(&at);
}

RUN_TESTS(CASE(xml_is_read_in_the_encoding_that_it_declares),
          CASE(a_liquid_war_6_folder_loads_and_says_what_was_ignored),
          CASE(the_games_numbers_become_our_rules),
          CASE(a_map_that_sets_no_rule_has_none_of_its_own), CASE(polarity_joins_the_edges),
          CASE(one_way_layers_become_currents),
          CASE(team_colours_are_kept_and_dark_ones_are_brightened),
          CASE(a_large_picture_is_shrunk_and_sped_up_unless_a_scale_is_given),
          CASE(a_picture_is_shrunk_only_as_far_as_its_floor_stays_whole),
          CASE(a_note_says_when_stacked_layers_cut_the_floor_apart))
