/* A scene trusts nothing, so any calls at all must leave it fit to draw. The sanitizers watch. */
#include "client/render/scene.h"
#include "client/render/text/hud.h"
#include "server/effects/catalog.h"
#include "tests/client/render/scene_map.h"

#include <math.h>

typedef struct {
    uint64_t seed;
    sp_scene *scene;
    sp_font *font;
    int map_width, map_height, width, height;
    uint32_t tick;
    uint8_t noise[1 << 14];
} abuser;

static int below(abuser *self, int bound) {
    return (int)sp_random(&self->seed, (uint32_t)bound);
}

static int any_int(abuser *self) {
    static const int ODD[] = {INT32_MIN, INT32_MAX, -1, 0, 4096, 32};
    return below(self, 4) ? below(self, 1 << below(self, 8)) : ODD[below(self, SP_COUNT(ODD))];
}

static float any_float(abuser *self) {
    static const float ODD[] = {NAN, INFINITY, -INFINITY, 1e30F, -1e30F, 0, 1e-30F};
    return below(self, 5) ? (float)(below(self, 3000) - 300) / 20 : ODD[below(self, SP_COUNT(ODD))];
}

static void change_map(abuser *self) {
    uint8_t floor[sizeof self->noise];
    self->map_width = 1 + below(self, 1 << below(self, 13));
    self->map_height =
        1 + below(self, sp_min((int)sizeof floor / self->map_width, 1 << below(self, 13)));
    for (size_t i = 0; i < sizeof floor; i++)
        floor[i] = self->noise[i / 3] > 60;
    assert_true(set_scene_map(self->scene, self->map_width, self->map_height, floor));
}

/* Its blocks name any team that two bytes can. */
static sp_picture any_picture(abuser *self, int map_width, int detail, bool partial) {
    sp_picture picture;
    require(sp_picture_create(&picture, map_width, self->map_height, detail));
    sp_box *area = &picture.area;
    if (partial) {
        area->left = below(self, picture.width);
        area->top = below(self, picture.height);
        area->right -= below(self, picture.width - area->left);
        area->bottom -= below(self, picture.height - area->top);
    }
    for (int y = area->top; y < area->bottom; y++)
        memcpy(picture.blocks + y * picture.stride + area->left, self->noise + below(self, 999),
               (size_t)(area->right - area->left) * sizeof *picture.blocks);
    return picture;
}

static void add_frame(abuser *self) {
    int lie = !below(self, 10);
    int detail = 1 << below(self, 4);
    sp_picture picture = any_picture(self, self->map_width + 8 * lie, detail, below(self, 2));
    sp_picture overview = any_picture(self, self->map_width, 8, false);
    self->tick += below(self, 8) ? 2 : (uint32_t)any_int(self);
    assert_int_equal(
        sp_scene_show_frame(self->scene, self->tick, &picture, below(self, 2) ? &overview : NULL),
        !lie);
    sp_picture_destroy(&picture);
    sp_picture_destroy(&overview);
    for (int i = below(self, 40); i; i--) {
        int numbers[9];
        for (int j = 0; j < SP_COUNT(numbers); j++)
            numbers[j] = any_int(self);
        const int *n = numbers;
        sp_scene_set_team(self->scene, n[0], n[1], n[2], (uint32_t)n[3]);
        sp_scene_add_projectile(self->scene, (uint32_t)n[0], n[1], n[2], n[3], n[4], n[5], n[6],
                                (uint32_t)n[7], (uint32_t)n[8], n[0], (uint32_t)n[3]);
        sp_scene_set_team_state(self->scene, n[0], n[4], (uint32_t)n[5]);
        if (i == 7) sp_scene_set_joins(self->scene, n[1], n[2]);
        if (i == 30) sp_scene_set_team_colour(self->scene, n[0], (uint32_t)n[1]);
        if (i < 3)
            sp_scene_add_ground(self->scene, (uint32_t)n[8], n[7], n[6], n[5], n[4], (uint32_t)n[3],
                                "", NULL, (uint32_t)n[2]);
    }
}

static void move_camera(abuser *self) {
    sp_scene *scene = self->scene;
    int a = any_int(self);
    float x = any_float(self);
    float y = any_float(self);
    switch (below(self, 6)) {
    case 0: sp_scene_set_density(scene, x / 10); break;
    case 1:
        sp_scene_set_crowd(scene, a % 3, a % 11);
        sp_scene_set_directing(scene, y);
        sp_scene_choose_labels(scene, x, y, (uint8_t[SP_SCENE_MAX_LABELS]){0});
        sp_scene_follow(scene, &(sp_team_set){{(uint32_t)a, 0, 0, (uint64_t)a << 32}});
        break;
    case 2: sp_scene_set_minimap(scene, a, a & 1); break;
    case 3: sp_scene_look_at_minimap(scene, x, y); break;
    case 4: sp_scene_resume_camera(scene); break;
    default: sp_scene_advance(scene, x / 100); break;
    }
    assert_true(isfinite(sp_scene_in_sight_x(scene, x, y) + sp_scene_in_sight_y(scene, x, y)));
}

static void change_something(abuser *self) {
    sp_scene *scene = self->scene;
    const uint8_t *bytes = self->noise + below(self, 999);
    int a = any_int(self);
    int b = any_int(self);
    float x = any_float(self);
    float y = any_float(self);
    int side = 1 + below(self, 20);
    switch (below(self, 16)) {
    case 0: change_map(self); break;
    case 1: sp_scene_zoom(scene, x / 20, y, x); break;
    case 2: sp_scene_pan(scene, x, y); break;
    case 3: sp_scene_set_margins(scene, a / 4, b / 4, side, a / 8); break;
    case 4: sp_scene_aim(scene, a, x, y); break;
    case 5: sp_scene_advance(scene, x / 500); break;
    case 6:
        sp_scene_set_look(scene, (uint32_t)a, (uint32_t)b, side, a, bytes,
                          3 * (size_t)side * (size_t)(a & 127));
        break;
    case 7:
        sp_scene_set_result(scene, &(sp_team_set){{(uint32_t)a, 0, 0, (uint64_t)b << 32}});
        break;
    case 8: sp_scene_read_frame(scene, (uint32_t)a, b, bytes, 200, 0); break;
    case 9: sp_scene_set_spreading(scene, a & 1); break;
    case 10: sp_scene_set_tick_rate(scene, a); break;
    case 11:
        sp_scene_set_leaves(
            scene, (uint8_t[]){bytes[0] / 8, 0, bytes[1] / 8, 0, bytes[2], 9, 255, 9, 255, 255},
            10);
        assert_true(sp_scene_set_field(scene, a, bytes, 4));
        break;
    case 12:
        if (a > 300 || b > 300 || !sp_scene_set_viewport(scene, a, b)) break;
        self->width = a;
        self->height = b;
        break;
    default: add_frame(self); break;
    }
}

static void draw(abuser *self) {
    uint8_t *pixels = sp_scene_draw(self->scene);
    require(pixels);
    for (int i = 0; i < self->width * self->height; i++)
        require(pixels[4 * i + 3] == 255);
    char name[12] = "";
    memcpy(name, self->noise + below(self, 999), sizeof name - 1);
    uint32_t history[] = {(uint32_t)any_int(self), 0, (uint32_t)any_int(self)};
    sp_hud hud = {.team_count = below(self, SP_MAX_LISTED_TEAMS + 1)};
    for (int i = 0; i < hud.team_count; i++)
        hud.teams[i] =
            (sp_hud_team){name, (uint32_t)any_int(self), i == 1, i == 2, history, below(self, 4)};
    sp_painter painter = sp_painter_on(pixels, self->width, self->height, self->font);
    sp_hud_draw_bar(&painter, &hud, any_int(self));
    sp_hud_draw_progress(&painter, any_float(self));
    sp_hud_draw_result(&painter, (sp_rect){0, 0, (float)self->width, (float)self->height}, &hud,
                       name, any_int(self));
}

TEST(any_calls_leave_an_opaque_picture) {
    static abuser self = {.seed = 1, .width = 150, .height = 90};
    for (size_t i = 0; i < sizeof self.noise; i++)
        self.noise[i] = (uint8_t)below(&self, 256);
    size_t size;
    uint8_t *effects = sp_effects_compile(NULL, &size, &(sp_error){0});
    self.scene = sp_scene_create();
    self.font = sp_font_create();
    require(self.scene && self.font && effects && sp_scene_set_effects(self.scene, effects, size));
    free(effects);
    assert_null(sp_scene_draw(self.scene));
    assert_true(sp_scene_set_viewport(self.scene, self.width, self.height));
    draw(&self);
    change_map(&self);
    for (int i = 0; i < samples(3000, 100000); i++) {
        change_something(&self);
        if (below(&self, 2)) move_camera(&self);
        if (below(&self, 2)) draw(&self);
    }
    sp_font_destroy(self.font);
    sp_scene_destroy(self.scene);
}

TEST(sizes_past_the_limits_are_refused) {
    sp_scene *scene = sp_scene_create();
    assert_false(sp_scene_set_viewport(scene, SP_SCENE_MAX_SIDE + 1, 1));
    assert_false(set_scene_map(scene, SP_MAX_MAP_SIDE + 1, 1, (uint8_t[SP_MAX_MAP_SIDE + 1]){1}));
    assert_false(sp_scene_read_map(scene, 4, 4, (uint8_t[]){5, 12}, 2));
    assert_false(sp_scene_show_frame(scene, 0, NULL, NULL));
    assert_true(sp_scene_read_map(scene, 4, 4, (uint8_t[]){5, 11}, 2));
    sp_scene_destroy(scene);
}

RUN_TESTS(CASE(any_calls_leave_an_opaque_picture), CASE(sizes_past_the_limits_are_refused))
