#include "client/render/pixel.h"
#include "tests/client/render/large_scene.h"

/* It is a sixteenth of the map's size, and 7 pixels from the screen's top right corner. */
enum { SIDE = 128, SHRINK = MAP_WIDTH / SIDE, LEFT = SCREEN_WIDTH - 7 - SIDE, TOP = 7 };

static match open_minimap(uint32_t followed) {
    match game = follow_match(followed);
    sp_scene_set_minimap(game.scene, SIDE, false);
    return game;
}

static int seen(const match *game, int cell_x, int cell_y, int channel) {
    int pixel = (TOP + cell_y / SHRINK) * SCREEN_WIDTH + LEFT + cell_x / SHRINK;
    return sp_scene_draw(game->scene)[4 * pixel + channel];
}

TEST(it_shows_the_walls_and_the_armies_as_they_move) {
    match game = open_minimap(1);
    assert_true(seen(&game, 1750, 200, SP_BLUE) > seen(&game, 1200, 200, SP_BLUE) + 30);
    assert_in_range(seen(&game, 200, 800, SP_BLUE), 0, 70);
    game.armies[1] = (army){200, 800, 40, 1400, 800};
    play(&game, 3);
    assert_in_range(seen(&game, 200, 800, SP_BLUE), 180, 255);
    sp_scene_destroy(game.scene);
}

TEST(a_box_goes_round_what_is_on_the_screen) {
    match game = open_minimap(1);
    for (int i = 0; i < 2; i++) {
        int left = (int)sp_scene_cell_x(game.scene, 0);
        int y = (int)middle_y(&game);
        int line = seen(&game, left, y, SP_GREEN) + seen(&game, left - SHRINK, y, SP_GREEN);
        assert_true(line > 200 && seen(&game, left + 3 * SHRINK, y, SP_GREEN) < 60);
        sp_scene_pan(game.scene, -500, -200);
    }
    sp_scene_destroy(game.scene);
}

TEST(it_is_there_only_while_part_of_the_map_is_off_the_screen) {
    match game = open_minimap(0);
    assert_false(sp_scene_is_on_minimap(game.scene, LEFT + 20, TOP + 20));
    sp_scene_zoom(game.scene, 2, 0, 0);
    assert_true(sp_scene_is_on_minimap(game.scene, LEFT + 20, TOP + 20));
    assert_false(sp_scene_is_on_minimap(game.scene, LEFT - 20, TOP + 20));
    sp_scene_destroy(game.scene);
}

TEST(it_keeps_clear_of_the_margins_at_either_side) {
    match game = open_minimap(1);
    sp_scene_set_margins(game.scene, 50, 40, 100, 0);
    assert_false(sp_scene_is_on_minimap(game.scene, SCREEN_WIDTH - 90, 60));
    assert_false(sp_scene_is_on_minimap(game.scene, SCREEN_WIDTH - 120, 30));
    assert_true(sp_scene_is_on_minimap(game.scene, SCREEN_WIDTH - 120, 60));
    sp_scene_set_minimap(game.scene, SIDE, true);
    assert_false(sp_scene_is_on_minimap(game.scene, 40, 60));
    assert_true(sp_scene_is_on_minimap(game.scene, 70, 60));
    sp_scene_destroy(game.scene);
}

TEST(a_click_looks_there_and_the_view_stays) {
    match game = open_minimap(1);
    sp_scene_look_at_minimap(game.scene, LEFT + 100, TOP + 20);
    play(&game, 60);
    assert_float_equal(middle_x(&game), 100 * SHRINK, 1);
    assert_float_equal(middle_y(&game), 20 * SHRINK, 1);
    assert_int_equal(sp_scene_camera(game.scene), SP_CAMERA_LOOKING);

    sp_scene_look_at_minimap(game.scene, 0, SCREEN_HEIGHT);
    assert_float_equal(sp_scene_cell_x(game.scene, 0), 0, 1);
    assert_float_equal(sp_scene_cell_y(game.scene, SCREEN_HEIGHT), MAP_HEIGHT, 1);
    sp_scene_zoom(game.scene, 0, 0, 0);
    assert_int_equal(sp_scene_camera(game.scene), SP_CAMERA_MANUAL);
    sp_scene_destroy(game.scene);
}

RUN_TESTS(CASE(it_shows_the_walls_and_the_armies_as_they_move),
          CASE(a_box_goes_round_what_is_on_the_screen),
          CASE(it_is_there_only_while_part_of_the_map_is_off_the_screen),
          CASE(it_keeps_clear_of_the_margins_at_either_side),
          CASE(a_click_looks_there_and_the_view_stays))
