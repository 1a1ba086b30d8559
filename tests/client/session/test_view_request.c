#include "client/session/view_request.h"
#include "common/snapshot/layer.h"
#include "tests/support/test.h"

#include <math.h>

_Static_assert((int)SP_VIEW_GRID == (int)SP_REGION_SIDE, "views are rounded to whole regions");

enum { MAP_WIDTH = 2500, MAP_HEIGHT = 1400, SCREEN_WIDTH = 1280, SCREEN_HEIGHT = 720 };
enum { DRAWS_A_SECOND = 125 };

static const sp_room_model ROOM = {.map_width = MAP_WIDTH, .map_height = MAP_HEIGHT};

typedef struct {
    sp_view_request request;
    sp_time now;
    sp_requested_view view; /* that the server has */
    int messages;
} client;

static client new_client(void) {
    return (client){.request.room = &ROOM, .now = SP_SECOND};
}

static void show(client *c, float left, float top, float scale) {
    c->now += SP_SECOND / DRAWS_A_SECOND;
    const sp_requested_view *view =
        sp_view_request_update(&c->request, left, top, left + SCREEN_WIDTH / scale,
                               top + SCREEN_HEIGHT / scale, scale, c->now);
    if (view) c->view = *view;
    c->messages += view != NULL;
}

static void rest(client *c, float left, float top, float scale) {
    for (int i = 0; i < DRAWS_A_SECOND; i++)
        show(c, left, top, scale);
}

static void assert_view(const client *c, sp_requested_view wanted) {
    assert_memory_equal(&c->view, &wanted, sizeof wanted);
}

TEST(a_resting_screen_is_asked_for_once_in_whole_regions) {
    client c = new_client();
    rest(&c, 1000, 500, 2);
    assert_view(&c, (sp_requested_view){960, 448, 704, 448, 1408});
    assert_int_equal(c.messages, 1);
    rest(&c, 1005, 495, 2);
    assert_int_equal(c.messages, 1);
}

TEST(a_view_ends_at_the_maps_edge_and_the_whole_map_has_no_size) {
    client c = new_client();
    rest(&c, 2000, 1200, 2);
    assert_view(&c, (sp_requested_view){1984, 1152, 516, 248, 1032});
    rest(&c, -30, -20, 0.5F);
    assert_view(&c, (sp_requested_view){0, 0, 0, 0, MAP_WIDTH / 2});
}

TEST(nothing_is_asked_for_before_there_is_a_map) {
    client c = {.request.room = &(sp_room_model){0}};
    rest(&c, 0, 0, 1);
    assert_int_equal(c.messages, 0);
}

TEST(a_pan_is_asked_for_a_tenth_of_a_second_before_it_gets_there) {
    enum { LAG = DRAWS_A_SECOND / 10, DRAWS = 4 * DRAWS_A_SECOND };
    for (int way = -1; way <= 1; way += 2) {
        client c = new_client();
        sp_requested_view views[DRAWS];
        rest(&c, 930, 500, 2);
        for (int i = 0; i < DRAWS; i++) {
            float left = 930 + (float)(way * i) * 200 / DRAWS_A_SECOND;
            show(&c, left, 500, 2);
            views[i] = c.view;
            if (i < 3 * LAG) continue;
            const sp_requested_view *served = &views[i - LAG];
            assert_true(served->x <= left && served->x + served->width >= left + 640);
            assert_in_range(served->width, 640, 640 + 3 * SP_VIEW_GRID);
        }
    }
}

TEST(a_wild_screen_sends_twenty_a_second_at_most_and_its_last_view_in_the_end) {
    client c = new_client();
    uint64_t seed = 1;
    for (int i = 0; i < 5 * DRAWS_A_SECOND; i++)
        show(&c, (float)sp_random(&seed, 1800), (float)sp_random(&seed, 1000),
             (float)(2 + sp_random(&seed, 6)));
    assert_in_range(c.messages, 50, 100);
    rest(&c, 1000, 500, 2);
    assert_view(&c, (sp_requested_view){960, 448, 704, 448, 1408});
}

TEST(a_screen_that_sways_over_a_regions_edge_keeps_the_region) {
    client c = new_client();
    for (int i = 0; i < 5 * DRAWS_A_SECOND; i++)
        show(&c, 1000, 516 + 2 * sinf((float)i / 8), 2);
    assert_in_range(c.messages, 1, 2);
}

TEST(a_zoom_in_is_asked_for_at_once) {
    client c = new_client();
    rest(&c, -30, -20, 0.5F);
    show(&c, 1000, 500, 2);
    assert_int_equal(c.view.pixels_across, 2 * c.view.width);
}

TEST(any_numbers_give_a_view_on_the_map) {
    static const float ODD[] = {NAN, INFINITY, -INFINITY, 1e30F, -1e30F, 0, 700};
    client c = new_client();
    for (int i = 0; i < 7 * 7 * 7; i++) {
        c.now += SP_SECOND;
        show(&c, ODD[i % 7], ODD[i / 7 % 7], ODD[i / 49]);
        assert_true(c.view.x >= 0 && c.view.width >= 0 && c.view.x + c.view.width <= MAP_WIDTH);
        assert_true(c.view.y >= 0 && c.view.height >= 0 && c.view.y + c.view.height <= MAP_HEIGHT);
        assert_true(c.view.pixels_across > 0);
    }
}

RUN_TESTS(CASE(a_resting_screen_is_asked_for_once_in_whole_regions),
          CASE(a_view_ends_at_the_maps_edge_and_the_whole_map_has_no_size),
          CASE(nothing_is_asked_for_before_there_is_a_map),
          CASE(a_pan_is_asked_for_a_tenth_of_a_second_before_it_gets_there),
          CASE(a_wild_screen_sends_twenty_a_second_at_most_and_its_last_view_in_the_end),
          CASE(a_screen_that_sways_over_a_regions_edge_keeps_the_region),
          CASE(a_zoom_in_is_asked_for_at_once), CASE(any_numbers_give_a_view_on_the_map))
