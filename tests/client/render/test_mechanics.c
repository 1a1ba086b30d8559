/* Joins, currents, a map's colours, powers and respawns, drawn from made-up messages. */
#include "client/render/messages/apply_message.h"
#include "client/render/pixel.h"
#include "client/render/sound.h"
#include "common/base/position.h"
#include "common/snapshot/auras.h"
#include "common/snapshot/walls.h"
#include "tests/support/test.h"

/* The map is open but for its ring. The border beyond a join is 9 cells. */
enum { WIDTH = 160, HEIGHT = 120, CELLS = WIDTH * HEIGHT, SCREEN_WIDTH = 712, SCREEN_HEIGHT = 552 };
enum { RED, BLUE };

typedef struct {
    sp_scene *scene;
    uint8_t floor[CELLS], currents[CELLS];
    spate_Map map;
    spate_Frame frame;
    sp_snapshot_reader reader; /* only for its picture */
    spate_ServerMessage message;
} stage;

static void send_map(stage *self) {
    static uint8_t walls[2 * CELLS];
    static uint8_t currents[2 * CELLS];
    self->map.walls = (sp_bytes){walls, sp_walls_encode(self->floor, CELLS, walls)};
    self->map.currents = (sp_bytes){currents, sp_auras_encode(self->currents, CELLS, currents)};
    self->message = (spate_ServerMessage){spate_ServerMessage_map_tag, .kind.map = self->map};
    assert_true(sp_apply_message(self->scene, &self->message, NULL));
}

static void send_joins(stage *self, int wrap, int mirror) {
    self->message =
        (spate_ServerMessage){spate_ServerMessage_room_tag,
                              .kind.room = {.phase = spate_PHASE_PLAYING,
                                            .rules_count = 2,
                                            .rules = {{"wrap", wrap}, {"wrap-mirror", mirror}}}};
    assert_true(sp_apply_message(self->scene, &self->message, NULL));
}

static void send_frame(stage *self) {
    self->frame.tick += 2;
    self->message = (spate_ServerMessage){spate_ServerMessage_frame_tag, .kind.frame = self->frame};
    assert_true(sp_apply_message(self->scene, &self->message, &self->reader));
}

static void play(stage *self) {
    send_frame(self);
    sp_scene_advance(self->scene, 1.0F / 30);
}

static stage *open_stage(int wrap, int mirror) {
    stage *self = calloc(1, sizeof *self);
    require(self && sp_picture_create(&self->reader.picture, WIDTH, HEIGHT, 1));
    self->scene = sp_scene_create();
    require(self->scene && sp_scene_set_viewport(self->scene, SCREEN_WIDTH, SCREEN_HEIGHT));
    for (int y = 1; y < HEIGHT - 1; y++)
        memset(self->floor + y * WIDTH + 1, 1, WIDTH - 2);
    self->map = (spate_Map){.width = WIDTH, .height = HEIGHT};
    self->frame = (spate_Frame){.teams_count = 2, .teams = {{70, 100, 500}, {90, 100, 500}}};
    send_map(self);
    send_joins(self, wrap, mirror);
    return self;
}

static void close_stage(stage *self) {
    sp_scene_destroy(self->scene);
    sp_picture_destroy(&self->reader.picture);
    free(self);
}

static void deploy(stage *self, int team, sp_box cells) {
    sp_picture *picture = &self->reader.picture;
    for (int y = cells.top; y < cells.bottom; y++)
        for (int x = cells.left; x < cells.right; x++)
            picture->blocks[y * picture->stride + x] = sp_block(team, 4);
}

typedef bool colour_test(int red, int green, int blue);

static bool is_red(int red, int green, int blue) {
    return red > 70 && red > 2 * green && red > 2 * blue;
}

static bool is_green(int red, int green, int blue) {
    return green > 120 && green > 2 * red && green > 2 * blue;
}

static bool is_white(int red, int green, int blue) {
    return red > 215 && green > 215 && blue > 215;
}

static bool is_pale(int red, int green, int blue) {
    return red > 55 && green > 80 && blue > 110;
}

static bool is_amber(int red, int green, int blue) {
    return red > 220 && green > 140 && green < 210 && blue < 130;
}

/* The pixels of such a colour among some cells, and their middle, in cells. */
typedef struct {
    int count;
    sp_position middle;
} sighting;

static sighting find(stage *self, sp_box cells, colour_test *test) {
    const uint8_t *pixel = sp_scene_draw(self->scene);
    sighting found = {0};
    for (int i = 0; i < SCREEN_WIDTH * SCREEN_HEIGHT; i++, pixel += 4) {
        div_t at = div(i, SCREEN_WIDTH);
        sp_position place = {sp_scene_cell_x(self->scene, (float)at.rem + 0.5F),
                             sp_scene_cell_y(self->scene, (float)at.quot + 0.5F)};
        sp_point cell = sp_position_cell(place);
        if (!sp_box_holds(cells, cell.x, cell.y) || !test(pixel[0], pixel[1], pixel[2])) continue;
        found.count++;
        found.middle.x += (place.x - found.middle.x) / (float)found.count;
        found.middle.y += (place.y - found.middle.y) / (float)found.count;
    }
    return found;
}

static const sp_box LEFT_BORDER = {-9, 0, 0, HEIGHT};
static const sp_box RIGHT_BORDER = {WIDTH, 0, WIDTH + 9, HEIGHT};

TEST(beyond_a_join_is_a_picture_of_the_other_side_mirrored_if_the_join_is) {
    for (int mirror = 0; mirror <= SP_AXIS_X; mirror++) {
        stage *in = open_stage(SP_AXIS_X, mirror);
        deploy(in, RED, (sp_box){1, 30, 30, 40});
        play(in);
        assert_int_equal(find(in, LEFT_BORDER, is_red).count, 0);
        assert_float_equal(find(in, RIGHT_BORDER, is_red).middle.y, mirror ? HEIGHT - 35 : 35, 1);
        /* Also when the other side is off the screen. */
        sp_scene_zoom(in->scene, 1.5F, SCREEN_WIDTH, SCREEN_HEIGHT / 2.0F);
        assert_true(sp_scene_cell_x(in->scene, 0) > 30);
        assert_float_equal(find(in, RIGHT_BORDER, is_red).middle.y, mirror ? HEIGHT - 35 : 35, 1);
        close_stage(in);
    }
}

TEST(only_the_open_part_of_a_joined_edge_is_marked_and_a_rule_can_close_it) {
    stage *in = open_stage(SP_AXIS_X, 0);
    uint8_t *closed = malloc(4 * (size_t)SCREEN_WIDTH * SCREEN_HEIGHT);
    require(closed);
    for (int y = 40; y < HEIGHT; y++)
        in->floor[y * WIDTH + 1] = 0;
    send_map(in);
    assert_float_equal(find(in, RIGHT_BORDER, is_pale).middle.y, 20.5F, 1);
    assert_true(sp_scene_is_on_map(in->scene, -5, 10) && !sp_scene_is_on_map(in->scene, 10, -5));
    send_joins(in, 0, 0);
    assert_false(sp_scene_is_on_map(in->scene, -5, 10));
    memcpy(closed, sp_scene_draw(in->scene), 4 * (size_t)SCREEN_WIDTH * SCREEN_HEIGHT);
    send_map(in);
    assert_memory_equal(closed, sp_scene_draw(in->scene), 4 * (size_t)SCREEN_WIDTH * SCREEN_HEIGHT);
    free(closed);
    close_stage(in);
}

TEST(like_badges_mark_the_places_that_a_mirrored_join_connects) {
    stage *in = open_stage(SP_AXIS_X, 0);
    assert_int_equal(find(in, LEFT_BORDER, is_amber).count, 0);
    send_joins(in, SP_AXIS_X, SP_AXIS_X);
    float left = find(in, LEFT_BORDER, is_amber).middle.y;
    assert_in_range(left, 10, HEIGHT / 3);
    assert_float_equal(find(in, RIGHT_BORDER, is_amber).middle.y, HEIGHT - left, 0.5);
    close_stage(in);
}

TEST(a_cursor_glides_over_a_join_and_not_across_the_map) {
    stage *in = open_stage(SP_AXIS_X, 0);
    in->frame.teams[RED].cursor_x = WIDTH - 6;
    play(in);
    in->frame.teams[RED].cursor_x = 8;
    send_frame(in);
    sp_scene_advance(in->scene, 1.0F / 60);
    assert_float_equal(sp_scene_cursor_x(in->scene, RED), 2.5F, 0.1);
    assert_float_equal(find(in, RIGHT_BORDER, is_red).middle.y, 100.5F, 1);
    close_stage(in);
}

TEST(an_arrow_points_the_way_of_its_current_and_stays_put_in_a_pan) {
    stage *in = open_stage(0, 0);
    const sp_box whole = {5, 5, WIDTH - 5, HEIGHT - 5};
    assert_int_equal(find(in, whole, is_pale).count, 0);
    for (int current = 1; current <= 8; current++) {
        for (int y = 60; y < 64; y++)
            memset(in->currents + y * WIDTH + 80, current, 4);
        send_map(in);
        sighting arrow = find(in, whole, is_pale);
        assert_in_range(arrow.count, 8, 80);
        /* One pixel along its axis is the tip, and one back is the gap between its strokes. */
        float angle = (float)(current - 1) * 6.2831853F / 8;
        const uint8_t *pixels = sp_scene_draw(in->scene);
        int lights[2];
        for (int i = 0; i < 2; i++) {
            float reach = i ? -2.2F : 2.2F;
            int x = (int)(sp_scene_pixel_x(in->scene, 82) + reach * cosf(angle));
            int y = (int)(sp_scene_pixel_y(in->scene, 62) + reach * sinf(angle));
            lights[i] = pixels[4 * (y * SCREEN_WIDTH + x) + SP_BLUE];
        }
        assert_true(lights[0] > lights[1] + 20);
    }
    sp_scene_zoom(in->scene, 2, SCREEN_WIDTH / 2.0F, SCREEN_HEIGHT / 2.0F);
    sighting before = find(in, whole, is_pale);
    for (int step = 0; step < 240; step++) {
        sp_scene_pan(in->scene, 0, step < 120 ? 3 : -3);
        sp_scene_draw(in->scene);
    }
    assert_int_equal(find(in, whole, is_pale).count, before.count);
    assert_false(sp_scene_read_currents(in->scene, (const uint8_t[]){200, 1}, 2));
    close_stage(in);
}

TEST(a_maps_colours_are_used_until_the_viewer_or_the_next_map_says_otherwise) {
    stage *in = open_stage(0, 0);
    const sp_box army = {20, 20, 40, 40};
    in->map.team_colours_count = 1;
    in->map.team_colours[RED] = 0xff20d020;
    send_map(in);
    deploy(in, RED, army);
    play(in);
    assert_int_equal(sp_scene_team_rgb(in->scene, RED), 0x20d020);
    assert_int_equal(sp_scene_team_rgb(in->scene, BLUE), sp_team_rgb(BLUE));
    assert_true(find(in, army, is_green).count > 4000);
    sp_scene_set_colour_blind(in->scene, true);
    assert_true(find(in, army, is_red).count > 4000);
    sp_scene_set_colour_blind(in->scene, false);
    in->map.team_colours_count = 0;
    send_map(in);
    assert_int_equal(sp_scene_team_rgb(in->scene, RED), sp_team_rgb(RED));
    close_stage(in);
}

TEST(a_power_marks_the_armies_that_it_will_hurt_also_over_a_join) {
    stage *in = open_stage(SP_AXIS_X, 0);
    const sp_box red = {1, 30, 40, 70};
    const sp_box blue = {WIDTH - 30, 30, WIDTH - 1, 70};
    deploy(in, RED, red);
    deploy(in, BLUE, blue);
    in->frame.projectiles[0] =
        (spate_Projectile){1, RED, spate_AURA_HURT, 60, 50, WIDTH - 3, 50, 30, 20, .radius = 18};
    in->frame.ground_effects[0] = (spate_GroundEffect){1, WIDTH - 3, 50, 18, spate_AURA_HURT, 60};
    for (uint32_t turn = 0; turn < 8; turn++) {
        in->frame.projectiles[0].hurts = in->frame.ground_effects[0].hurts = turn % 4;
        in->frame.projectiles_count = turn < 4;
        in->frame.ground_effects_count = turn >= 4;
        play(in);
        assert_int_equal(find(in, (sp_box){2, 35, 14, 65}, is_white).count > 0, turn >> RED & 1);
        assert_int_equal(find(in, (sp_box){WIDTH - 18, 35, WIDTH - 2, 65}, is_white).count > 0,
                         turn >> BLUE & 1);
        assert_int_equal(find(in, (sp_box){20, 30, 40, 70}, is_white).count, 0);
    }
    close_stage(in);
}

TEST(a_cursor_wears_the_colour_of_its_armys_power) {
    stage *in = open_stage(0, 0);
    const sp_box whole = {0, 0, WIDTH, HEIGHT};
    play(in);
    assert_int_equal(find(in, whole, is_amber).count, 0);
    in->frame.teams[BLUE].power = spate_POWER_RAGE;
    play(in);
    assert_float_equal(find(in, whole, is_amber).middle.x, 90.5F, 0.5);
    assert_int_equal(sp_scene_take_sounds(in->scene), 1 << SP_SOUND_FIRE);
    close_stage(in);
}

TEST(an_army_that_will_come_back_has_not_lost_and_its_cursor_jumps_to_it) {
    stage *in = open_stage(0, 0);
    play(in);
    sp_scene_aim(in->scene, RED, 70, 100);
    in->frame.teams[RED] = (spate_Team){70, 100, .respawn = 4};
    play(in);
    assert_int_equal(sp_scene_take_sounds(in->scene), 1 << SP_SOUND_OUT);
    sp_scene_release(in->scene, RED);
    in->frame.teams[RED] = (spate_Team){10, 10, 200};
    send_frame(in);
    sp_scene_advance(in->scene, 0);
    assert_float_equal(sp_scene_cursor_x(in->scene, RED), 10.5F, 0);
    close_stage(in);
}

RUN_TESTS(CASE(beyond_a_join_is_a_picture_of_the_other_side_mirrored_if_the_join_is),
          CASE(only_the_open_part_of_a_joined_edge_is_marked_and_a_rule_can_close_it),
          CASE(like_badges_mark_the_places_that_a_mirrored_join_connects),
          CASE(a_cursor_glides_over_a_join_and_not_across_the_map),
          CASE(an_arrow_points_the_way_of_its_current_and_stays_put_in_a_pan),
          CASE(a_maps_colours_are_used_until_the_viewer_or_the_next_map_says_otherwise),
          CASE(a_power_marks_the_armies_that_it_will_hurt_also_over_a_join),
          CASE(a_cursor_wears_the_colour_of_its_armys_power),
          CASE(an_army_that_will_come_back_has_not_lost_and_its_cursor_jumps_to_it))
