#include "client/particles/game_effects.h"
#include "tests/client/particles/effect_rig.h"

/* An open map, drawn at one pixel a cell inside a border, on grey. */
enum { WIDTH = 160, HEIGHT = 120, BORDER = 8, STRIDE = WIDTH + 2 * BORDER, GREY = 100 };

typedef struct {
    sp_game_effects *effects;
    sp_picture picture;
    sp_game_effects_team teams[2];
    sp_game_effects_frame frame;
    uint8_t pixels[HEIGHT + 2 * BORDER][STRIDE][4];
} theatre;

/* `folder` and `weather` may be NULL. */
static theatre *open_theatre(const char *folder, const char *weather) {
    static uint8_t floor[WIDTH * HEIGHT];
    memset(floor, 1, sizeof floor);
    theatre *in = calloc(1, sizeof *in);
    size_t size;
    sp_error error;
    uint8_t *set = sp_effects_compile(folder, &size, &error);
    require(in && set && sp_picture_create(&in->picture, WIDTH, HEIGHT, 1));
    in->effects = sp_game_effects_create();
    assert_true(sp_game_effects_set_map(
        in->effects, &(sp_game_effects_map){WIDTH, HEIGHT, floor, .weather = weather}));
    assert_true(sp_game_effects_load(in->effects, set, size));
    assert_false(sp_game_effects_load(in->effects, set, size - 1));
    free(set);
    in->teams[0] = (sp_game_effects_team){.cursor_x = -500, .army = 1, .colour = 0xff0000};
    in->teams[1] = (sp_game_effects_team){.cursor_x = -500, .army = 1, .colour = 0x0000ff};
    in->frame = (sp_game_effects_frame){
        .tick_rate = 60, .picture = &in->picture, .teams = in->teams, .team_count = 2};
    return in;
}

static void close_theatre(theatre *in) {
    sp_game_effects_destroy(in->effects);
    sp_picture_destroy(&in->picture);
    free(in);
}

/* Team 0 fills the map left of x = 40, and team 1 the rest. */
static void deploy(theatre *in) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            in->picture.blocks[y * in->picture.stride + x] = sp_block(x >= 40, 4);
}

static void run(theatre *in, int frames) {
    for (int i = 0; i < frames; i++) {
        in->frame.tick += 2;
        sp_game_effects_take_frame(in->effects, &in->frame);
        sp_game_effects_advance(in->effects, 1.0F / 30);
    }
    memset(in->pixels, GREY, sizeof in->pixels);
    sp_game_effects_draw(in->effects, &(sp_canvas){in->pixels[0][0], STRIDE, HEIGHT + 2 * BORDER,
                                                   STRIDE, BORDER, BORDER, 1});
}

/* The mean change to one channel, in levels, over a rectangle of cells. */
static double change(const theatre *in, int channel, int left, int top, int width, int height) {
    double sum = 0;
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            sum += abs(in->pixels[y + BORDER][x + BORDER][channel] - GREY);
    return sum / (width * height);
}

static double red_change(const theatre *in, int left, int width) {
    return change(in, 0, left, 0, width, HEIGHT);
}

TEST(sparks_fly_where_enemies_touch_and_not_between_allies) {
    theatre *in = open_theatre(NULL, NULL);
    deploy(in);
    run(in, 30);
    assert_true(red_change(in, 35, 10) > 3);
    assert_near(red_change(in, 70, 90), 0, 0);
    in->teams[0].side = in->teams[1].side = 1;
    run(in, 30);
    assert_near(red_change(in, 0, WIDTH), 0, 0);
    close_theatre(in);
}

TEST(a_cursor_leaves_a_trail_in_its_teams_colour) {
    theatre *in = open_theatre(NULL, NULL);
    for (int x = 20; x <= 140; x += 10) {
        in->teams[1].cursor_x = x;
        in->teams[1].cursor_y = 60;
        run(in, 1);
    }
    assert_true(change(in, 2, 90, 58, 40, 5) > 10);
    assert_true(change(in, 2, 90, 58, 40, 5) > 1.5 * change(in, 0, 90, 58, 40, 5));
    assert_near(change(in, 2, 0, 0, WIDTH, 40), 0, 0);
    close_theatre(in);
}

TEST(a_team_bursts_where_it_falls_and_the_winner_gets_fireworks) {
    theatre *in = open_theatre(NULL, NULL);
    in->picture.blocks[60 * in->picture.stride + 120] = sp_block(0, 1);
    run(in, 2);
    sp_picture_clear(&in->picture);
    in->teams[0].army = 0;
    run(in, 3);
    assert_true(change(in, 0, 110, 50, 20, 20) > 50);
    assert_near(red_change(in, 0, 40), 0, 0);
    run(in, 100);
    assert_near(red_change(in, 0, WIDTH), 0, 0);

    sp_game_effects_take_result(in->effects, sp_team_set_of(1));
    run(in, 50);
    assert_true(change(in, 2, 0, 0, WIDTH, HEIGHT) > 1.2 * red_change(in, 0, WIDTH));
    run(in, 400);
    assert_int_equal(sp_game_effects_particles(in->effects), 0);
    close_theatre(in);
}

TEST(a_projectile_is_where_the_server_has_it) {
    theatre *in = open_theatre(NULL, NULL);
    sp_game_effects_projectile shot = {
        .id = 1, .from_x = 20, .from_y = 60, .to_x = 140, .to_y = 60, .ticks = 60};
    in->frame.projectiles = &shot;
    in->frame.projectile_count = 1;
    for (shot.ticks_left = 40; shot.ticks_left > 20; shot.ticks_left -= 2)
        run(in, 1);
    assert_true(change(in, 0, 98, 58, 5, 5) > 100);
    assert_near(red_change(in, 115, 45) + red_change(in, 0, 40), 0, 0);
    in->frame.projectile_count = 0;
    run(in, 30);
    assert_near(red_change(in, 0, WIDTH), 0, 0);
    close_theatre(in);
}

TEST(a_ground_effect_shows_its_rim_at_every_level_while_it_lasts) {
    for (int aura = 1; aura <= 5; aura++) {
        theatre *in = open_theatre(NULL, NULL);
        sp_game_effects_ground ground = {
            .id = 1, .x = 80, .y = 60, .radius = 30, .aura = aura, .effect = "unknown"};
        in->frame.grounds = &ground;
        in->frame.ground_count = 1;
        for (int level = SP_GAME_EFFECTS_OFF; level <= SP_GAME_EFFECTS_FULL; level++) {
            sp_game_effects_set_level(in->effects, (sp_game_effects_level)level);
            run(in, 20);
            assert_true(change(in, 0, 110, 60, 1, 1) + change(in, 1, 110, 60, 1, 1) > 30);
            assert_near(red_change(in, 120, 40), 0, 0);
        }
        in->frame.ground_count = 0;
        run(in, 70);
        assert_near(red_change(in, 0, WIDTH), 0, 0);
        close_theatre(in);
    }
}

TEST(an_auras_effect_plays_twice_a_second) {
    scratch place = {0};
    write_effect(&place, "none.json", "{'layers': []}");
    write_effect(&place, "tick.json",
                 "{'source': {'npart': 1, " AT_TARGET
                 "}, 'initializers': [{'lifetime': 99}], 'modifiers': [{'age': []}]}");
    theatre *in = open_theatre(place.folder, NULL);
    in->frame.grounds = &(sp_game_effects_ground){1, 80, 60, 30, 1, "none", "tick"};
    in->frame.ground_count = 1;
    in->frame.team_count = 0;
    run(in, 85);
    assert_int_equal(sp_game_effects_particles(in->effects), 6);
    close_theatre(in);
    remove_scratch(&place);
}

TEST(a_trail_whose_file_runs_out_starts_again) {
    scratch place = {0};
    write_effect(&place, "trail.json",
                 "{'source': {'npart': 3, " AT_TARGET "}, 'modifiers': [{'age': []}]}");
    theatre *in = open_theatre(place.folder, NULL);
    run(in, 75);
    assert_int_equal(sp_game_effects_particles(in->effects), 6);
    close_theatre(in);
    remove_scratch(&place);
}

TEST(the_level_turns_effects_down_and_they_stay_inside_the_map) {
    int particles[3];
    for (int level = SP_GAME_EFFECTS_OFF; level <= SP_GAME_EFFECTS_FULL; level++) {
        theatre *in = open_theatre(NULL, "snow");
        sp_game_effects_set_level(in->effects, (sp_game_effects_level)level);
        deploy(in);
        run(in, 30);
        particles[level] = sp_game_effects_particles(in->effects);
        assert_int_equal(red_change(in, 100, 60) > 5, level == SP_GAME_EFFECTS_FULL);
        assert_near(red_change(in, -BORDER, BORDER) + change(in, 0, 0, HEIGHT, WIDTH, BORDER), 0,
                    0);
        assert_near(change(in, 3, 0, 0, WIDTH, HEIGHT), 0, 0);
        close_theatre(in);
    }
    assert_int_equal(particles[SP_GAME_EFFECTS_OFF], 0);
    assert_in_range(particles[SP_GAME_EFFECTS_LOW], 1, particles[SP_GAME_EFFECTS_FULL] / 4);
}

TEST(no_file_can_hide_the_fight) {
    static const char *const BLANKETS[][2] = {{"'npart': 4000, 'size': 9", "'sprite': 'dot'"},
                                              {"'npart': 5, 'size': 900", "'sprite': 'square'"},
                                              {"'npart': 50, 'size': 900", "'soft': true"}};
    for (int i = 0; i < SP_COUNT(BLANKETS); i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "{'source': {%s, 'color': [0, 0, 0], 'zone': {'CubeZone': [-6, -5, 0, 12, 10, "
                 "0]}}, 'blend': 'normal', %s}",
                 BLANKETS[i][0], BLANKETS[i][1]);
        scratch place = {0};
        write_effect(&place, "soot.json", text);
        theatre *in = open_theatre(place.folder, "soot");
        in->teams[0].side = in->teams[1].side = 1;
        deploy(in);
        run(in, 1);
        for (int y = 0; y < HEIGHT; y += 8)
            for (int x = 0; x < WIDTH; x += 8)
                assert_near(change(in, 0, x, y, 8, 8), 0.28 * GREY, 0.2 * GREY);
        close_theatre(in);
        remove_scratch(&place);
    }
}

TEST(blending_is_normal_additive_or_multiply) {
    static const char *const BLENDS[] = {"normal", "additive", "multiply"};
    static const int REDS[] = {(GREY + 153) / 2, GREY + 153 / 2, GREY * 8 / 10};
    for (int i = 0; i < 6; i++) {
        char text[256];
        snprintf(
            text, sizeof text,
            "{'source': {'npart': 1, 'size': 60, 'color': [0, 0, 60], " AT_TARGET "},"
            " 'modifiers': [{'fade': [0, 0, 0.5]}], 'sprite': 'square', 'blend': '%s', 'soft': %s}",
            BLENDS[i % 3], i < 3 ? "false" : "true");
        scratch place = {0};
        write_effect(&place, "pane.json", text);
        theatre *in = open_theatre(place.folder, "pane");
        run(in, 1);
        int wanted = i == 4 ? GREY + 46 : REDS[i % 3]; /* a haze adds only so much */
        if (i == 3) wanted = GREY * 55 / 100 + 46;
        assert_near(in->pixels[BORDER + 60][BORDER + 80][0], wanted, 1);
        assert_near(red_change(in, 0, 40), 0, 0);
        close_theatre(in);
        remove_scratch(&place);
    }
}

TEST(a_tick_that_goes_back_clears_the_effects) {
    theatre *in = open_theatre(NULL, NULL);
    sp_game_effects_take_result(in->effects, sp_team_set_of(0));
    run(in, 40);
    assert_true(red_change(in, 0, WIDTH) > 0);
    in->frame.tick = 0;
    run(in, 40);
    assert_near(red_change(in, 0, WIDTH), 0, 0);
    close_theatre(in);
}

/* How many pixels among these cells the effects have touched. */
static int touched_in(const theatre *in, sp_box cells) {
    int count = 0;
    for (int y = cells.top; y < cells.bottom; y++)
        for (int x = cells.left; x < cells.right; x++)
            count +=
                memcmp(in->pixels[BORDER + y][BORDER + x], (uint8_t[]){GREY, GREY, GREY}, 3) != 0;
    return count;
}

TEST(each_power_plays_on_its_own_army_while_it_lasts) {
    for (int power = SP_GAME_EFFECTS_RAGE; power <= SP_GAME_EFFECTS_SPRINT; power++) {
        theatre *in = open_theatre(NULL, NULL);
        deploy(in);
        in->teams[0].side = in->teams[1].side = 1;
        in->teams[0].power = power;
        run(in, 30);
        assert_true(touched_in(in, (sp_box){0, 0, 40, HEIGHT}) > 100);
        assert_int_equal(touched_in(in, (sp_box){80, 0, WIDTH, HEIGHT}), 0);
        in->teams[0].power = 0;
        run(in, 30);
        assert_int_equal(touched_in(in, (sp_box){0, 0, WIDTH, HEIGHT}), 0);
        close_theatre(in);
    }
}

TEST(an_escape_shows_at_both_ends_and_a_respawn_where_the_army_comes) {
    for (int escapes = 0; escapes < 2; escapes++) {
        theatre *in = open_theatre(NULL, NULL);
        sp_game_effects_set_level(in->effects, SP_GAME_EFFECTS_LOW);
        in->teams[0] = (sp_game_effects_team){15, 15, .army = escapes, .colour = 0xff0000};
        run(in, 5);
        assert_int_equal(sp_game_effects_particles(in->effects), 0);
        in->teams[0] = (sp_game_effects_team){140, 100, 1, 0xff0000,
                                              .power = escapes * SP_GAME_EFFECTS_ESCAPE};
        run(in, 8);
        assert_int_equal(touched_in(in, (sp_box){5, 5, 25, 25}) > 0, escapes);
        assert_true(touched_in(in, (sp_box){130, 90, 150, 110}) > 100);
        close_theatre(in);
    }
}

TEST(a_projectile_a_trail_and_a_disc_go_over_a_mirrored_join) {
    static uint8_t floor[WIDTH * HEIGHT];
    memset(floor, 1, sizeof floor);
    const sp_box entry = {0, HEIGHT - 30, 12, HEIGHT - 10};
    theatre *in = open_theatre(NULL, NULL);
    assert_true(sp_game_effects_set_map(
        in->effects,
        &(sp_game_effects_map){WIDTH, HEIGHT, floor, .joins = {SP_AXIS_X, SP_AXIS_X}}));
    in->frame.projectiles =
        &(sp_game_effects_projectile){1, 0, 1, WIDTH - 15, 20, 14, HEIGHT - 21, 20, 20};
    in->frame.projectile_count = 1;
    in->teams[1] = (sp_game_effects_team){WIDTH - 3, 60, 1, 0x0000ff};
    run(in, 4);
    in->teams[1].cursor_x = 2;
    run(in, 5);
    assert_true(touched_in(in, (sp_box){WIDTH - 12, 10, WIDTH, 30}) > 20 &&
                touched_in(in, entry) > 20);
    assert_int_equal(touched_in(in, (sp_box){50, 0, WIDTH - 50, HEIGHT}), 0);

    in->frame.projectile_count = 0;
    run(in, 40);
    assert_int_equal(touched_in(in, entry), 0);
    in->frame.grounds = &(sp_game_effects_ground){1, WIDTH - 5, 20, 14, 1};
    in->frame.ground_count = 1;
    run(in, 10);
    assert_true(touched_in(in, entry) > 50);
    assert_int_equal(touched_in(in, (sp_box){0, 10, 12, 30}), 0);
    close_theatre(in);
}

RUN_TESTS(CASE(sparks_fly_where_enemies_touch_and_not_between_allies),
          CASE(a_cursor_leaves_a_trail_in_its_teams_colour),
          CASE(a_team_bursts_where_it_falls_and_the_winner_gets_fireworks),
          CASE(a_projectile_is_where_the_server_has_it),
          CASE(a_ground_effect_shows_its_rim_at_every_level_while_it_lasts),
          CASE(an_auras_effect_plays_twice_a_second),
          CASE(a_trail_whose_file_runs_out_starts_again),
          CASE(the_level_turns_effects_down_and_they_stay_inside_the_map),
          CASE(no_file_can_hide_the_fight), CASE(blending_is_normal_additive_or_multiply),
          CASE(a_tick_that_goes_back_clears_the_effects),
          CASE(each_power_plays_on_its_own_army_while_it_lasts),
          CASE(an_escape_shows_at_both_ends_and_a_respawn_where_the_army_comes),
          CASE(a_projectile_a_trail_and_a_disc_go_over_a_mirrored_join))
