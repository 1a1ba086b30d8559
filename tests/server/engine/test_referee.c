#include "server/engine/world/referee.h"
#include "tests/support/maps.h"
#include "tests/support/test.h"

enum { MINUTE = 3600 };

/* The referee reads only the sizes of the armies, the sides and the clock. */
static sp_world summary(int a, int b, int c, uint32_t tick) {
    return (sp_world){
        .setup.rules = {.attack = 40, .glancing_attack = 1, .tick_rate = 60, .time_limit = 120},
        .teams = 3,
        .tick = tick,
        .armies = {a, b, c},
        .sides = {0, 1, 2}};
}

static void assert_result(sp_world world, unsigned ending, uint32_t winners) {
    assert_int_equal(sp_referee_judge(&world).ending, ending);
    assert_int_equal(sp_referee_judge(&world).winners.words[0], winners);
}

TEST(a_match_goes_on_until_one_side_is_left) {
    assert_result(summary(998, 1, 0, 10), SP_PLAYING, 0);
    assert_result(summary(0, 999, 0, 10), SP_WON, 2);
    assert_result(summary(0, 0, 999, 2 * MINUTE), SP_WON, 4);
}

TEST(at_the_time_limit_the_largest_army_wins_and_a_tie_is_a_tie) {
    assert_result(summary(300, 301, 299, 2 * MINUTE - 1), SP_PLAYING, 0);
    assert_result(summary(300, 301, 299, 2 * MINUTE), SP_WON_ON_TIME, 2);
    assert_result(summary(400, 100, 400, 2 * MINUTE), SP_TIED, 5);
    assert_result(summary(100, 100, 400, 2 * MINUTE), SP_WON_ON_TIME, 4);
}

static sp_world with_allies(sp_world world) {
    world.sides[2] = 0;
    return world;
}

TEST(allies_are_counted_and_win_together_even_with_one_beaten) {
    assert_result(with_allies(summary(500, 0, 500, 10)), SP_WON, 5);
    assert_result(with_allies(summary(0, 0, 999, 10)), SP_WON, 5);
    assert_result(with_allies(summary(300, 400, 300, 2 * MINUTE)), SP_WON_ON_TIME, 5);
    assert_result(with_allies(summary(200, 400, 200, 2 * MINUTE)), SP_TIED, 7);
}

static void assert_hits(sp_world world, int advantage, int first, int second) {
    world.setup.rules.advantage = advantage;
    sp_update_strengths(&world);
    assert_int_equal(world.params[0].frontal_hit, first);
    assert_int_equal(world.params[1].frontal_hit, second);
    assert_true(world.params[0].glancing_hit && world.params[1].glancing_hit);
}

TEST(the_advantage_grows_with_time_and_the_lead_for_the_leader_or_the_loser) {
    assert_hits(summary(750, 250, 0, 0), 100, 40, 40);
    assert_hits(summary(750, 250, 0, MINUTE), 100, 60, 27);
    assert_hits(summary(750, 250, 0, 2 * MINUTE), 100, 80, 20);
    assert_hits(summary(750, 250, 0, 2 * MINUTE), -100, 20, 80);
    assert_hits(summary(750, 250, 0, 2 * MINUTE), 0, 40, 40);
    assert_hits(summary(500, 500, 0, 2 * MINUTE), 100, 40, 40);
    assert_hits(with_allies(summary(50, 250, 700, 2 * MINUTE)), 100, 80, 20);
    assert_hits(summary(12000000, 1, 0, 1440 * MINUTE), 1000, 255, 1);
}

TEST(a_cursor_keeps_to_its_speed_and_the_map_whatever_its_target) {
    static const int FAR[] = {INT32_MIN, -1, 0, 17, 150, 299, 4096, INT32_MAX};
    static const int RATES[][2] = {{60, 360}, {10, 10}, {240, 10}, {10, 10000}};
    uint64_t chance = 1;
    ground place;
    open_ground(&place, MAP_PILLARS, 300, 40, 2);
    for (int i = 0; i < SP_COUNT(RATES); i++) {
        place.setup.rules.tick_rate = RATES[i][0];
        place.setup.rules.cursor_speed = RATES[i][1];
        place.setup.rules.particles = 20;
        sp_world *world = make_world(&place.setup);
        int64_t reach = RATES[i][1] * SP_SUBCELLS / RATES[i][0] + 1;
        for (int tick = 0; tick < 300; tick++) {
            sp_point from = world->cursors[0].position;
            for (int inputs = (int)sp_random(&chance, 4); inputs > 0; inputs--)
                sp_world_steer(world, 0,
                               (sp_point){FAR[sp_random(&chance, SP_COUNT(FAR))],
                                          FAR[sp_random(&chance, SP_COUNT(FAR))]});
            sp_world_tick(world, NULL);
            sp_cursor to = world->cursors[0];
            int64_t dx = to.position.x - from.x;
            int64_t dy = to.position.y - from.y;
            bool arrived = to.position.x == to.target.x && to.position.y == to.target.y;
            assert_in_range(dx * dx + dy * dy, arrived ? 0 : (reach - 3) * (reach - 3),
                            reach * reach);
            sp_point cell = sp_world_cursor(world, 0);
            assert_true(sp_box_holds((sp_box){0, 0, 300, 40}, cell.x, cell.y));
        }
        sp_world_destroy(world);
    }
    close_ground(&place);
}

RUN_TESTS(CASE(a_match_goes_on_until_one_side_is_left),
          CASE(at_the_time_limit_the_largest_army_wins_and_a_tie_is_a_tie),
          CASE(allies_are_counted_and_win_together_even_with_one_beaten),
          CASE(the_advantage_grows_with_time_and_the_lead_for_the_leader_or_the_loser),
          CASE(a_cursor_keeps_to_its_speed_and_the_map_whatever_its_target))
