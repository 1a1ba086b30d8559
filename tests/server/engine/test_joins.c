/* Wraparound. */
#include "tests/support/maps.h"
#include "tests/support/test.h"

enum { WIDTH = 150, HEIGHT = 60 };

static const sp_joins ALL_JOINS[] = {{1, 0}, {1, 1}, {2, 0}, {2, 2},
                                     {3, 0}, {3, 1}, {3, 2}, {3, 3}};

static sp_world *open_yard(ground *place, sp_joins joins, sp_simd simd) {
    place->map = make_map(MAP_OPEN, WIDTH, HEIGHT);
    place->map.joins = joins;
    prepare_ground(place, 2);
    place->setup.simd = simd;
    place->setup.rules.powers = 1;
    place->setup.rules.pace = 100;
    place->setup.rules.healing = 0;
    sp_world *world = make_world(&place->setup);
    clear_world(world);
    return world;
}

static void close_yard(ground *place, sp_world *world) {
    sp_world_destroy(world);
    close_ground(place);
}

static void assert_near(sp_point point, int x, int y, int slack) {
    assert_in_range(abs(point.x - x), 0, slack);
    assert_in_range(abs(point.y - y), 0, slack);
}

#define EACH_KERNEL(simd) for (sp_simd simd = SP_SIMD_AUTO; (simd) <= SP_SIMD_SCALAR; (simd)++)

TEST(a_join_connects_the_cells_inside_the_ring) {
    sp_wrap plain = sp_wrap_of((sp_joins){SP_AXIS_X, 0}, 100, 50);
    assert_near(sp_wrap_fold(plain, (sp_point){99, 7}), 1, 7, 0);
    assert_near(sp_wrap_fold(plain, (sp_point){0, -3}), 98, -3, 0);
    assert_near(sp_wrap_fold(plain, (sp_point){5 - 3 * 98, 7}), 5, 7, 0);
    assert_near(sp_wrap_offset(plain, (sp_point){97, 2}, (sp_point){2, 48}), 3, 46, 0);
    sp_wrap mirrored = sp_wrap_of((sp_joins){SP_AXIS_X, SP_AXIS_X}, 100, 50);
    assert_near(sp_wrap_fold(mirrored, (sp_point){99, 7}), 1, 42, 0);
    assert_near(sp_wrap_fold(mirrored, (sp_point){1 + 2 * 98, 7}), 1, 7, 0);
    assert_near(sp_wrap_offset(mirrored, (sp_point){97, 2}, (sp_point){2, 48}), 3, -1, 0);
}

TEST(every_exit_leads_to_a_cell_with_an_exit_back) {
    for (int i = 0; i < SP_COUNT(ALL_JOINS); i++) {
        sp_map map = make_map(MAP_RUBBLE, 40, 30);
        map.joins = ALL_JOINS[i];
        sp_wrap wrap = sp_map_wrap(&map);
        int crossings = 0;
        for (int cell = 0; cell < 40 * 30; cell++) {
            sp_point from = {cell % 40, cell / 40};
            for (unsigned exits = sp_map_exits(&map, from.x, from.y); exits; exits &= exits - 1) {
                int d = sp_lowest_bit(exits);
                sp_point copy =
                    sp_wrap_copy_at(wrap, (sp_point){from.x + SP_DX[d], from.y + SP_DY[d]});
                sp_point to = sp_map_neighbour(&map, from, d);
                int back = sp_direction_flipped(d ^ 4, sp_wrap_flips(wrap, copy));
                require(sp_map_exits(&map, to.x, to.y) >> back & 1);
                assert_near(sp_map_neighbour(&map, to, back), from.x, from.y, 0);
                crossings += copy.x || copy.y;
            }
        }
        assert_true(crossings > 50);
        sp_map_destroy(&map);
    }
}

/* Two rooms, at the top left and the bottom right, which meet only over a mirrored join. */
static int floor_kept(sp_joins joins) {
    sp_map map = {.width = 40, .height = 30, .floor = calloc(40, 30), .joins = joins};
    require(map.floor);
    for (size_t y = 0; y < 10; y++) {
        memset(map.floor + y * 40, 1, 11);
        memset(map.floor + (29 - y) * 40 + 34, 1, 6);
    }
    require(sp_map_trim(&map, true, &(sp_trimmings){0}, &(sp_error){""}));
    int cells = map.floor_cells;
    sp_map_destroy(&map);
    return cells;
}

TEST(trimming_keeps_floor_that_only_a_join_connects) {
    assert_int_equal(floor_kept((sp_joins){SP_AXIS_X, SP_AXIS_X}), 90 + 45);
    assert_int_equal(floor_kept((sp_joins){SP_AXIS_Y, SP_AXIS_Y}), 90 + 45);
    assert_int_equal(floor_kept((sp_joins){SP_BOTH_AXES, 0}), 90);
    assert_int_equal(floor_kept((sp_joins){0, 0}), 90);
}

TEST(a_particle_takes_the_short_way_over_every_kind_of_join) {
    EACH_KERNEL(simd) {
        for (int i = 0; i < SP_COUNT(ALL_JOINS); i++) {
            ground place;
            sp_world *world = open_yard(&place, ALL_JOINS[i], simd);
            bool across = ALL_JOINS[i].joined & SP_AXIS_X;
            sp_point start = across ? (sp_point){WIDTH - 8, 12} : (sp_point){20, HEIGHT - 8};
            sp_point goal = sp_wrap_fold(world->board.wrap,
                                         (sp_point){start.x + 15 * across, start.y + 15 * !across});
            put_particle(world, 0, start.x, start.y, 9);
            put_cursor(world, 0, goal);
            renew_fields(world);
            for (int tick = 0; tick < 20; tick++)
                sp_world_tick(world, NULL);
            assert_near(sp_board_census(&world->board).centres[0], goal.x, goal.y, 1);
            close_yard(&place, world);
        }
    }
}

TEST(particles_fight_over_a_mirrored_join) {
    EACH_KERNEL(simd) {
        ground place;
        sp_world *world = open_yard(&place, (sp_joins){SP_AXIS_X, SP_AXIS_X}, simd);
        for (int y = 1; y < HEIGHT - 1; y++) {
            put_particle(world, 0, WIDTH - 2, y, y == 10 ? 200 : 1);
            put_particle(world, 0, WIDTH - 3, y, 1);
            put_particle(world, 1, 1, y, 1);
        }
        /* Team 1 would walk into the map, so it is walled in by its own. */
        for (int cell = 0; cell < (HEIGHT - 2) * 20; cell++)
            put_particle(world, 1, 2 + cell % 20, 1 + cell / 20, 255);
        put_cursor(world, 0, (sp_point){8, HEIGHT - 1 - 10});
        put_cursor(world, 1, (sp_point){8, HEIGHT - 1 - 10});
        renew_fields(world);
        int before = world->armies[0];
        sp_world_tick(world, NULL);
        assert_int_equal(sp_board_owner(&world->board, 1, HEIGHT - 1 - 10), 1);
        assert_true(world->armies[0] > before);
        assert_int_equal(world->armies[0], sp_board_census(&world->board).armies[0]);
        close_yard(&place, world);
    }
}

TEST(a_cursor_crosses_a_join_and_a_target_beyond_one_is_folded) {
    ground place;
    sp_world *world = open_yard(&place, (sp_joins){SP_AXIS_X, SP_AXIS_X}, SP_SIMD_AUTO);
    put_cursor(world, 0, (sp_point){WIDTH - 5, 10});
    sp_world_steer(world, 0, (sp_point){WIDTH + 6, 10});
    sp_world_tick(world, NULL);
    assert_near(sp_world_cursor(world, 0), 3, HEIGHT - 1 - 10, 0);
    sp_world_tick(world, NULL);
    assert_near(sp_world_cursor(world, 0), 8, HEIGHT - 1 - 10, 0);
    put_cursor(world, 0, (sp_point){INT32_MIN, INT32_MAX});
    sp_point cursor = sp_world_cursor(world, 0);
    assert_true(sp_box_holds((sp_box){1, 0, WIDTH - 1, HEIGHT}, cursor.x, cursor.y));
    close_yard(&place, world);
}

TEST(a_cursor_over_a_wall_finds_the_nearest_floor_over_a_join) {
    for (int i = 0; i < SP_COUNT(ALL_JOINS); i++) {
        ground place = {.map = make_map(MAP_OPEN, WIDTH, HEIGHT)};
        sp_map *map = &place.map;
        map->joins = ALL_JOINS[i];
        for (size_t y = 0; y < 25; y++)
            memset(map->floor + y * WIDTH, 0, 40);
        require(sp_map_trim(map, false, &(sp_trimmings){0}, &(sp_error){""}));
        prepare_ground(&place, 2);
        const sp_quadtree *tree = &place.setup.layout->tree;
        for (int cell = 0; cell < 39 * 24; cell++) {
            sp_point wall = {1 + cell % 39, 1 + cell / 39};
            int least = sp_min(40 - wall.x, 25 - wall.y);
            if (map->joins.joined & SP_AXIS_X) least = sp_min(least, wall.x);
            if (map->joins.joined & SP_AXIS_Y) least = sp_min(least, wall.y);
            sp_point floor = sp_leaf_middle(tree->leaves[sp_quadtree_leaf_at(tree, wall)]);
            sp_point way = sp_wrap_offset(sp_map_wrap(map), wall, floor);
            assert_int_equal(way.x * way.x + way.y * way.y, least * least);
        }
        close_ground(&place);
    }
}

TEST(an_army_deployed_by_a_corner_spreads_over_the_joins_and_has_its_centre_there) {
    for (int width = 60; width < 400; width *= 5) {
        for (int i = 0; i < SP_COUNT(ALL_JOINS) - 1; i++) { /* two mirrors leave no one centre */
            ground place = {.map = make_map(MAP_OPEN, width, HEIGHT)};
            place.map.joins = ALL_JOINS[i];
            prepare_ground(&place, 2);
            sp_point start = {ALL_JOINS[i].joined & SP_AXIS_X ? 3 : 14,
                              ALL_JOINS[i].joined & SP_AXIS_Y ? 3 : 14};
            place.setup.layout->starts[0] = start;
            place.setup.layout->starts[1] = (sp_point){width / 2 + 5, HEIGHT / 2 + 5};
            place.setup.rules.particles = 400;
            sp_world *world = make_world(&place.setup);
            int team = sp_board_owner(&world->board, start.x, start.y) - 1;
            assert_near(sp_board_census(&world->board).centres[team], start.x, start.y, 1);
            assert_near(sp_world_cursor(world, team), start.x, start.y, 1);
            close_yard(&place, world);
        }
    }
}

TEST(a_projectile_flies_the_short_way_and_its_disc_lies_on_both_sides) {
    ground place;
    sp_world *world = open_yard(&place, (sp_joins){SP_AXIS_X, SP_AXIS_X}, SP_SIMD_AUTO);
    put_particle(world, 0, WIDTH - 10, HEIGHT - 1 - 5, 255);
    put_cursor(world, 0, (sp_point){3, 5});
    sp_powers_fire(world, 0, SP_AURA_HEAL);
    sp_world_tick(world, NULL);
    assert_int_equal(world->powers.projectiles[0].ticks, 15);
    const uint8_t *last_column = world->ground.auras + WIDTH - 2;
    size_t stride = (size_t)world->ground.stride;
    while (!world->powers.effect_count)
        sp_world_tick(world, NULL);
    assert_int_equal(last_column[(HEIGHT - 1 - 5) * stride], SP_AURA_HEAL);
    assert_int_equal(last_column[5 * stride], SP_AURA_NONE);
    while (world->powers.effect_count)
        sp_world_tick(world, NULL);
    assert_int_equal(last_column[(HEIGHT - 1 - 5) * stride], SP_AURA_NONE);
    close_yard(&place, world);
}

TEST(a_world_needs_a_layout_that_was_made_for_its_joins) {
    ground place;
    open_ground(&place, MAP_OPEN, WIDTH, HEIGHT, 2);
    sp_setup setup = place.setup;
    setup.rules.wrap = SP_AXIS_Y;
    sp_error error;
    assert_null(sp_world_create(&setup, &error));
    setup.layout = sp_layout_create_while(&place.map, sp_rules_joins(&setup.rules), 2, INT32_MAX,
                                          NULL, NULL, &error);
    require(setup.layout);
    assert_int_equal(sp_map_exits(setup.layout->map, 9, 1), 0xff);
    sp_world_destroy(make_world(&setup));
    sp_layout_release(setup.layout);
    close_ground(&place);
}

RUN_TESTS(CASE(a_join_connects_the_cells_inside_the_ring),
          CASE(every_exit_leads_to_a_cell_with_an_exit_back),
          CASE(trimming_keeps_floor_that_only_a_join_connects),
          CASE(a_particle_takes_the_short_way_over_every_kind_of_join),
          CASE(particles_fight_over_a_mirrored_join),
          CASE(a_cursor_crosses_a_join_and_a_target_beyond_one_is_folded),
          CASE(a_cursor_over_a_wall_finds_the_nearest_floor_over_a_join),
          CASE(an_army_deployed_by_a_corner_spreads_over_the_joins_and_has_its_centre_there),
          CASE(a_projectile_flies_the_short_way_and_its_disc_lies_on_both_sides),
          CASE(a_world_needs_a_layout_that_was_made_for_its_joins))
