/* A made-up match of 200 square armies, in a grid on a large map. */
#include "client/render/colouring.h"
#include "client/render/pixel.h"
#include "client/render/text/crowd_hud.h"
#include "tests/client/render/scene_map.h"

#include <math.h>

enum { MAP_WIDTH = 2560, MAP_HEIGHT = 1280, SCREEN_WIDTH = 640, SCREEN_HEIGHT = 360 };
enum { COLUMNS = 20, TEAMS = 200, PITCH = 128 };

typedef struct {
    sp_scene *scene;
    sp_box armies[TEAMS]; /* in cells, and multiples of 8 */
    int shielded;         /* a team, or -1 */
    bool lists_none;
    uint32_t tick;
} crowd;

static sp_point middle_of(sp_box box) {
    return (sp_point){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

/* Most teams have the same usual colour as the one beside them. */
static int team_at(int column, int row) {
    int place = row * COLUMNS + column;
    return place == TEAMS - 1 ? place : place * SP_COLOURS % (TEAMS - 1);
}

static crowd open_crowd(int sides, int gap) {
    crowd self = {.scene = sp_scene_create(), .shielded = -1};
    uint8_t *floor = malloc((size_t)MAP_WIDTH * MAP_HEIGHT);
    require(self.scene && floor);
    memset(floor, 1, (size_t)MAP_WIDTH * MAP_HEIGHT);
    require(set_scene_map(self.scene, MAP_WIDTH, MAP_HEIGHT, floor));
    require(sp_scene_set_viewport(self.scene, SCREEN_WIDTH, SCREEN_HEIGHT));
    free(floor);
    sp_scene_set_crowd(self.scene, true, sides);
    for (int i = 0; i < TEAMS; i++) {
        int x = i % COLUMNS * PITCH;
        int y = i / COLUMNS * PITCH;
        self.armies[team_at(i % COLUMNS, i / COLUMNS)] =
            (sp_box){x + gap / 2, y + gap / 2, x + PITCH - gap / 2, y + PITCH - gap / 2};
    }
    return self;
}

/* Four frames a second. */
static void play(crowd *self, int seconds) {
    sp_picture picture;
    require(sp_picture_create(&picture, MAP_WIDTH, MAP_HEIGHT, 8));
    for (int team = 0; team < TEAMS; team++) {
        sp_box blocks = sp_box_coarsen(self->armies[team], 8);
        for (int y = blocks.top; y < blocks.bottom; y++)
            for (int x = blocks.left; x < blocks.right; x++)
                picture.blocks[y * picture.stride + x] = sp_block(team, 4);
    }
    for (int frame = 0; frame < 4 * seconds; frame++) {
        require(sp_scene_show_frame(self->scene, self->tick += 15, &picture, NULL));
        for (int team = 0; team < TEAMS && !self->lists_none; team++) {
            sp_box army = self->armies[team];
            sp_scene_set_team(self->scene, team, army.left, army.top, (uint32_t)sp_box_size(army));
            if (team == self->shielded)
                sp_scene_set_team_state(self->scene, team, SP_GAME_EFFECTS_SHIELD, 0);
        }
        sp_scene_advance(self->scene, 0.25F);
    }
    sp_picture_destroy(&picture);
}

static void follow(crowd *self, int team) {
    sp_team_set teams = team < 0 ? SP_NO_TEAMS : sp_team_set_of(team);
    sp_scene_follow(self->scene, &teams);
}

static float difference(const crowd *self, int team, int other) {
    return sp_colour_difference(sp_scene_team_rgb(self->scene, team),
                                sp_scene_team_rgb(self->scene, other));
}

static float least_difference_of_neighbours(const crowd *self) {
    float least = INFINITY;
    for (int row = 1; row < TEAMS / COLUMNS; row++)
        for (int column = 1; column < COLUMNS; column++)
            least = fminf(least,
                          fminf(difference(self, team_at(column, row), team_at(column - 1, row)),
                                difference(self, team_at(column, row), team_at(column, row - 1))));
    return least;
}

static uint32_t drawn_at(const crowd *self, sp_point cell) {
    int x = (int)sp_scene_pixel_x(self->scene, (float)cell.x);
    int y = (int)sp_scene_pixel_y(self->scene, (float)cell.y);
    require(x >= 0 && x < SCREEN_WIDTH && y >= 0 && y < SCREEN_HEIGHT);
    const uint8_t *pixel = sp_scene_draw(self->scene) + 4 * (y * SCREEN_WIDTH + x);
    return (uint32_t)(pixel[SP_RED] << 16 | pixel[SP_GREEN] << 8 | pixel[SP_BLUE]);
}

static bool shows_in_middle(const crowd *self, sp_point cell) {
    return fabsf(sp_scene_pixel_x(self->scene, (float)cell.x) / SCREEN_WIDTH - 0.5F) < 0.25F &&
           fabsf(sp_scene_pixel_y(self->scene, (float)cell.y) / SCREEN_HEIGHT - 0.5F) < 0.25F &&
           sp_scene_scale(self->scene) > 0.5F;
}

/* Moves an army up against its neighbour on the left, along so many cells. Returns where. */
static sp_point attack(crowd *self, int column, int row, int front) {
    sp_box *army = &self->armies[team_at(column, row)];
    army->left = self->armies[team_at(column - 1, row)].right;
    army->bottom = army->top + front;
    return (sp_point){army->left, army->top + front / 2};
}

TEST(neighbours_get_colours_that_differ_and_then_keep_them) {
    crowd game = open_crowd(0, 16);
    assert_true(least_difference_of_neighbours(&game) == 0);
    play(&game, 8);
    assert_true(least_difference_of_neighbours(&game) > 40);
    sp_palette settled = *sp_scene_palette(game.scene);
    play(&game, 8);
    assert_memory_equal(&settled, sp_scene_palette(game.scene), sizeof settled);
    for (int team = 0; team < TEAMS; team += 7)
        assert_true(sp_colour_difference(drawn_at(&game, middle_of(game.armies[team])),
                                         sp_scene_team_rgb(game.scene, team)) < 22);
    sp_scene_destroy(game.scene);
}

TEST(a_player_keeps_their_colour_and_nobody_else_has_it) {
    crowd game = open_crowd(0, 16);
    follow(&game, 199);
    play(&game, 2);
    assert_int_equal(sp_scene_team_rgb(game.scene, 199), sp_team_rgb(199));
    for (int team = 0; team < 199; team++)
        assert_true(difference(&game, team, 199) > 0);
    assert_true(shows_in_middle(&game, (sp_point){game.armies[199].left, game.armies[199].top}));
    sp_scene_destroy(game.scene);
}

TEST(the_colour_blind_get_only_the_first_eight_colours) {
    crowd game = open_crowd(0, 16);
    sp_scene_set_colour_blind(game.scene, true);
    play(&game, 8);
    assert_true(least_difference_of_neighbours(&game) > 0);
    for (int team = 0; team < TEAMS; team++) {
        int matches = 0;
        for (int safe = 0; safe < 8; safe++)
            matches += sp_scene_team_rgb(game.scene, team) == sp_team_rgb(safe);
        assert_int_equal(matches, 1);
    }
    sp_scene_destroy(game.scene);
}

TEST(an_army_looks_most_like_its_own_side_and_a_players_stands_out) {
    for (int sides = 2; sides <= SP_SIDE_COLOURS; sides += 3) {
        crowd game = open_crowd(sides, 16);
        follow(&game, 150);
        play(&game, 1);
        for (int team = 0; team < TEAMS; team++) {
            if (team == 150) continue;
            uint32_t rgb = sp_scene_team_rgb(game.scene, team);
            assert_true(difference(&game, team, 150) > 15);
            for (int side = 0; side < sides; side++)
                assert_true(sp_colour_difference(rgb, sp_side_rgb(team % sides)) <=
                            sp_colour_difference(rgb, sp_side_rgb(side)));
        }
        sp_scene_destroy(game.scene);
    }
}

TEST(names_lie_on_their_armies_and_not_on_each_other) {
    crowd game = open_crowd(0, 16);
    follow(&game, 77);
    play(&game, 1);
    sp_scene_zoom(game.scene, 0, 0, 0);
    uint8_t teams[SP_SCENE_MAX_LABELS];
    int count = sp_scene_choose_labels(game.scene, 100, 32, teams);
    assert_in_range(count, 10, SP_SCENE_MAX_LABELS);
    assert_int_equal(teams[0], 77);
    float scale = sp_scene_scale(game.scene);
    for (int i = 0; i < count; i++) {
        float x = sp_scene_army_x(game.scene, teams[i]);
        float y = sp_scene_army_y(game.scene, teams[i]);
        assert_float_equal(x, middle_of(game.armies[teams[i]]).x, 8);
        assert_float_equal(y, middle_of(game.armies[teams[i]]).y, 8);
        for (int j = 0; j < i; j++)
            assert_true(fabsf(x - sp_scene_army_x(game.scene, teams[j])) * scale >= 99 ||
                        fabsf(y - sp_scene_army_y(game.scene, teams[j])) * scale >= 31);
    }
    sp_scene_destroy(game.scene);
}

TEST(an_unlisted_army_keeps_its_name_until_its_seat_may_have_changed_hands) {
    crowd game = open_crowd(0, 16);
    for (int team = 1; team < TEAMS; team++)
        game.armies[team] = (sp_box){0};
    uint8_t teams[SP_SCENE_MAX_LABELS];
    play(&game, 1);
    game.lists_none = true;
    play(&game, 1);
    assert_int_equal(sp_scene_choose_labels(game.scene, 60, 16, teams), 1);
    game.armies[0] = (sp_box){800, 800, 920, 920};
    play(&game, 1);
    assert_int_equal(sp_scene_choose_labels(game.scene, 60, 16, teams), 0);
    game.lists_none = false;
    play(&game, 1);
    assert_int_equal(sp_scene_choose_labels(game.scene, 60, 16, teams), 1);
    sp_scene_destroy(game.scene);
}

TEST(a_players_army_is_named_however_small_it_is) {
    crowd game = open_crowd(0, 16);
    game.armies[5] = (sp_box){0};
    play(&game, 1);
    sp_picture empty;
    require(sp_picture_create(&empty, MAP_WIDTH, MAP_HEIGHT, 8));
    require(sp_scene_show_frame(game.scene, game.tick + 15, &empty, NULL));
    sp_scene_set_team(game.scene, 5, 1000, 600, 3);
    follow(&game, 5);
    sp_scene_advance(game.scene, 0.25F);
    uint8_t teams[SP_SCENE_MAX_LABELS];
    assert_int_equal(sp_scene_choose_labels(game.scene, 60, 16, teams), 1);
    assert_int_equal(teams[0], 5);
    assert_float_equal(sp_scene_army_x(game.scene, 5), 1000, 1);
    sp_picture_destroy(&empty);
    sp_scene_destroy(game.scene);
}

TEST(the_minimap_gives_way_to_a_players_army) {
    crowd game = open_crowd(0, 16);
    sp_scene_set_minimap(game.scene, 200, false);
    follow(&game, team_at(9, 5));
    play(&game, 1);
    assert_true(sp_scene_is_on_minimap(game.scene, SCREEN_WIDTH - 50, 50));
    follow(&game, team_at(COLUMNS - 1, 0));
    play(&game, 3);
    assert_false(sp_scene_is_on_minimap(game.scene, SCREEN_WIDTH - 50, 50));
    sp_scene_destroy(game.scene);
}

TEST(a_shield_is_drawn_round_the_army) {
    crowd game = open_crowd(0, 64);
    int team = team_at(9, 5);
    follow(&game, team);
    play(&game, 1);
    sp_point beside = {game.armies[team].right + 14, middle_of(game.armies[team]).y};
    uint32_t bare = drawn_at(&game, beside);
    game.shielded = team;
    play(&game, 1);
    assert_true(sp_colour_difference(drawn_at(&game, beside), bare) > 5);
    sp_scene_destroy(game.scene);
}

TEST(a_directed_camera_goes_to_the_biggest_fight_but_not_at_once) {
    crowd game = open_crowd(0, 32);
    sp_scene_set_directing(game.scene, 1);
    play(&game, 1);
    assert_float_equal(sp_scene_scale(game.scene), 0.25, 0.001);
    sp_point small = attack(&game, 4, 2, 32);
    play(&game, 4);
    assert_true(shows_in_middle(&game, small));
    sp_point large = attack(&game, 15, 7, 96);
    play(&game, 2);
    assert_true(shows_in_middle(&game, small));
    play(&game, 6);
    assert_true(shows_in_middle(&game, large));
    sp_scene_destroy(game.scene);
}

TEST(allies_who_touch_are_no_fight) {
    crowd game = open_crowd(0, 32);
    sp_scene_set_directing(game.scene, 1);
    sp_scene_set_alliance(game.scene, team_at(15, 7), 1);
    sp_scene_set_alliance(game.scene, team_at(14, 7), 1);
    attack(&game, 15, 7, 96);
    sp_point small = attack(&game, 4, 2, 32);
    play(&game, 4);
    assert_true(shows_in_middle(&game, small));
    sp_scene_destroy(game.scene);
}

TEST(a_beaten_players_view_stays_where_it_was_for_a_while) {
    crowd game = open_crowd(0, 32);
    sp_scene_set_directing(game.scene, 1);
    sp_point fight = attack(&game, 15, 7, 96);
    int team = team_at(4, 3);
    sp_point place = {game.armies[team].left, game.armies[team].top};
    follow(&game, team);
    play(&game, 1);
    game.armies[team] = (sp_box){0};
    follow(&game, -1);
    play(&game, 3);
    assert_true(shows_in_middle(&game, place));
    play(&game, 8);
    assert_true(shows_in_middle(&game, fight));
    sp_scene_destroy(game.scene);
}

TEST(a_takeover_keeps_the_names_that_it_happened_under) {
    static spate_Room room = {
        .seats_count = TEAMS, .seats[40].name = "Ada", .seats[90].name = "Bo"};
    static spate_Frame frame = {.team_count = TEAMS,
                                .teams_count = 1,
                                .teams = {{.team = 90, .rank = 12, .taken_by = 41}},
                                .has_standings = true,
                                .standings = {.takeovers_count = 1, .takeovers = {{600, 40, 90}}}};
    sp_crowd_hud hud = {.scene = sp_scene_create(), .room = &room};
    require(hud.scene);
    sp_crowd_hud_take_frame(&hud, &frame, 90);
    strcpy(room.seats[40].name, "Cy");
    sp_crowd_hud_take_frame(&hud, &frame, 90);
    assert_string_equal(hud.takeovers[0].winner.name, "Ada");
    frame.standings.takeovers_count = 0;
    sp_crowd_hud_take_frame(&hud, &frame, 90);
    assert_int_equal(hud.takeover_count, 0);
    assert_string_equal(hud.taker.name, "Ada");
    sp_scene_destroy(hud.scene);
}

TEST(ranks_are_worded) {
    const char *const ranks[] = {"1st",  "2nd",  "3rd",   "4th",  "11th",
                                 "13th", "21st", "112th", "202nd"};
    for (int i = 0; i < SP_COUNT(ranks); i++)
        assert_string_equal(sp_hud_ordinal((uint32_t)strtol(ranks[i], NULL, 10)).text, ranks[i]);
}

RUN_TESTS(CASE(neighbours_get_colours_that_differ_and_then_keep_them),
          CASE(a_player_keeps_their_colour_and_nobody_else_has_it),
          CASE(the_colour_blind_get_only_the_first_eight_colours),
          CASE(an_army_looks_most_like_its_own_side_and_a_players_stands_out),
          CASE(names_lie_on_their_armies_and_not_on_each_other),
          CASE(an_unlisted_army_keeps_its_name_until_its_seat_may_have_changed_hands),
          CASE(a_players_army_is_named_however_small_it_is),
          CASE(the_minimap_gives_way_to_a_players_army), CASE(a_shield_is_drawn_round_the_army),
          CASE(a_directed_camera_goes_to_the_biggest_fight_but_not_at_once),
          CASE(allies_who_touch_are_no_fight),
          CASE(a_beaten_players_view_stays_where_it_was_for_a_while),
          CASE(a_takeover_keeps_the_names_that_it_happened_under), CASE(ranks_are_worded))
