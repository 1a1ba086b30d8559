#include "tests/support/maps.h"
#include "tests/support/test.h"

enum { ARMY = 100, RESPAWN_TICKS = 60 };

static sp_world *open_match(ground *place, map_kind kind, int teams) {
    open_ground(place, kind, 120, 60, teams);
    place->setup.rules.particles = ARMY * teams;
    place->setup.rules.respawn = 1;
    place->setup.rules.time_limit = 3;
    sp_world *world = make_world(&place->setup);
    clear_world(world);
    return world;
}

static void close_match(ground *place, sp_world *world) {
    sp_world_destroy(world);
    close_ground(place);
}

/* A block ten cells wide, which its cursor holds in place. */
static void put_army(sp_world *world, int team, sp_point corner, int size) {
    for (int i = 0; i < size; i++)
        put_particle(world, team, corner.x + i % 10, corner.y + i / 10, SP_FULL_HEALTH);
    put_cursor(world, team, (sp_point){corner.x + 5, corner.y + size / 20});
    renew_fields(world);
}

static void play(sp_world *world, int ticks) {
    while (ticks--)
        sp_world_tick(world, NULL);
}

TEST(a_beaten_team_comes_back_on_time_far_from_its_enemy) {
    ground place;
    sp_world *world = open_match(&place, MAP_OPEN, 2);
    put_army(world, 0, (sp_point){5, 5}, 2 * ARMY);
    play(world, 1);
    assert_int_equal(world->deathmatch.countdowns[1], RESPAWN_TICKS);
    play(world, RESPAWN_TICKS - 1);
    assert_int_equal(world->armies[1], 0);
    assert_int_equal(world->result.ending, SP_PLAYING);
    play(world, 1);
    sp_census census = sp_board_census(&world->board);
    assert_int_equal(census.armies[0], ARMY);
    assert_int_equal(census.armies[1], ARMY);
    assert_true(census.centres[1].x > 105 && census.centres[1].y > 45);
    sp_point cursor = sp_world_cursor(world, 1);
    assert_int_equal(sp_board_owner(&world->board, cursor.x, cursor.y), 2);
    assert_int_equal(world->deathmatch.countdowns[1], 0);
    close_match(&place, world);
}

TEST(the_largest_armies_pay_and_end_level) {
    ground place;
    sp_world *world = open_match(&place, MAP_OPEN, 4);
    put_army(world, 0, (sp_point){5, 5}, 210);
    put_army(world, 1, (sp_point){50, 5}, 171);
    put_army(world, 2, (sp_point){90, 5}, 19);
    play(world, 1 + RESPAWN_TICKS);
    const int expected[] = {140, 141, 19, ARMY};
    assert_memory_equal(world->armies, expected, sizeof expected);
    assert_memory_equal(sp_board_census(&world->board).armies, expected, sizeof expected);
    close_match(&place, world);
}

TEST(a_team_may_come_back_beside_its_ally) {
    ground place;
    sp_world *world = open_match(&place, MAP_OPEN, 3);
    world->sides[2] = 1;
    put_army(world, 0, (sp_point){5, 5}, 200);
    put_army(world, 1, (sp_point){100, 40}, 100);
    play(world, 1 + RESPAWN_TICKS);
    assert_true(sp_board_census(&world->board).centres[2].x > 100);
    close_match(&place, world);
}

TEST(nobody_comes_back_in_a_current) {
    ground place = {.map = make_map(MAP_OPEN, 120, 60)};
    lay_current(&place.map, (sp_box){80, 0, 120, 60}, 0);
    prepare_ground(&place, 2);
    place.setup.rules.respawn = 1;
    sp_world *world = make_world(&place.setup);
    clear_world(world);
    put_army(world, 0, (sp_point){5, 5}, 200);
    assert_int_equal(sp_safe_place(world->place_finder, &world->board, (sp_team_set){{1}}, 0).x,
                     79);
    close_match(&place, world);
}

TEST(the_points_for_a_finish_go_to_whoever_took_the_last_particle) {
    ground place;
    sp_world *world = open_match(&place, MAP_OPEN, 3);
    put_army(world, 0, (sp_point){90, 5}, 200);
    put_army(world, 1, (sp_point){5, 5}, 100);
    put_particle(world, 2, 10, 10, 1);
    play(world, 10);
    assert_int_equal(world->armies[2], 0);
    assert_int_equal(sp_score(world, 0), SP_POINTS * 2 * 10 / 180);
    assert_in_range(sp_score(world, 1), SP_POINTS + 54, SP_POINTS + 55);
    close_match(&place, world);
}

TEST(score_decides_at_the_time_limit_and_allies_add_theirs_up) {
    for (int allied = 0; allied < 2; allied++) {
        ground place;
        sp_world *world = open_match(&place, MAP_OPEN, 3);
        if (allied) world->sides[2] = 1;
        put_army(world, 0, (sp_point){5, 5}, 140);
        put_army(world, 1, (sp_point){50, 5}, 100);
        put_army(world, 2, (sp_point){90, 5}, 60);
        world->deathmatch.finishes[0] = allied ? 0 : 100;
        world->deathmatch.finishes[2] = allied ? 0 : SP_POINTS;
        play(world, 179);
        assert_int_equal(world->result.ending, SP_PLAYING);
        play(world, 1);
        assert_int_equal(sp_score(world, 1), SP_POINTS);
        assert_int_equal(world->result.ending, SP_WON_ON_TIME);
        assert_int_equal(world->result.winners.words[0], allied ? 6 : 4);
        close_match(&place, world);
    }
}

RUN_TESTS(CASE(a_beaten_team_comes_back_on_time_far_from_its_enemy),
          CASE(the_largest_armies_pay_and_end_level), CASE(a_team_may_come_back_beside_its_ally),
          CASE(nobody_comes_back_in_a_current),
          CASE(the_points_for_a_finish_go_to_whoever_took_the_last_particle),
          CASE(score_decides_at_the_time_limit_and_allies_add_theirs_up))
