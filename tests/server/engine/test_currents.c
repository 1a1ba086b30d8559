/* One-way ground. */
#include "server/engine/field/currents.h"
#include "tests/support/maps.h"
#include "tests/support/test.h"

enum { WIDTH = 160, HEIGHT = 80, WEST = 4 };

/* A band across the middle of the map flows west, down to row `bottom`. */
static sp_world *open_river(ground *place, int bottom, sp_simd simd) {
    place->map = make_map(MAP_OPEN, WIDTH, HEIGHT);
    lay_current(&place->map, (sp_box){60, 0, 100, bottom}, WEST);
    prepare_ground(place, 2);
    place->setup.simd = simd;
    sp_world *world = make_world(&place->setup);
    clear_world(world);
    return world;
}

static sp_point walk(sp_world *world, sp_point from, sp_point cursor, int ticks) {
    clear_world(world);
    put_particle(world, 0, from.x, from.y, SP_FULL_HEALTH);
    put_cursor(world, 0, cursor);
    renew_fields(world);
    while (ticks--)
        sp_world_tick(world, NULL);
    return sp_board_census(&world->board).centres[0];
}

TEST(a_particle_goes_with_the_current_even_beside_its_cursor) {
    for (sp_simd simd = SP_SIMD_AUTO; simd <= SP_SIMD_SCALAR; simd++) {
        ground place;
        sp_world *world = open_river(&place, HEIGHT, simd);
        for (int x = 97; x < 104; x += 6) {
            sp_point end = walk(world, (sp_point){95, 20}, (sp_point){x, 22}, 30);
            assert_int_equal(end.x, 65);
            assert_int_equal(end.y, 20);
        }
        sp_world_destroy(world);
        close_ground(&place);
    }
}

TEST(it_goes_round_a_current_that_is_against_it_and_through_one_that_is_not) {
    ground place;
    sp_world *world = open_river(&place, 60, SP_SIMD_AUTO);
    assert_in_range(walk(world, (sp_point){50, 10}, (sp_point){110, 10}, 170).x, 109, 111);
    assert_in_range(walk(world, (sp_point){110, 10}, (sp_point){50, 10}, 64).x, 49, 51);
    sp_world_destroy(world);
    close_ground(&place);
}

TEST(where_there_is_no_way_it_comes_as_near_as_it_can) {
    ground place;
    sp_world *world = open_river(&place, HEIGHT, SP_SIMD_AUTO);
    sp_point end = walk(world, (sp_point){5, 70}, (sp_point){110, 10}, 100);
    assert_in_range(end.x, 58, 60);
    sp_world_destroy(world);
    close_ground(&place);
}

/* Bellman and Ford, over the tree's own edges. */
static void find_distances(const sp_quadtree *tree, sp_leaf_id goal, bool obey,
                           uint32_t *distances) {
    for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++)
        distances[leaf] = leaf == goal ? 0 : SP_UNREACHED;
    for (bool changed = true; changed;) {
        changed = false;
        for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++) {
            for (uint32_t i = tree->first_edge[leaf]; i < tree->first_edge[leaf + 1]; i++) {
                sp_edge edge = tree->edges[i];
                uint32_t offer = distances[edge.to] + (edge.weight >> 8);
                if (offer >= distances[leaf] || (obey && !sp_current_allows(tree, leaf, edge.to)))
                    continue;
                distances[leaf] = offer;
                changed = true;
            }
        }
    }
}

/* Returns how many leaves have no way to the goal. */
static int check_field(const sp_quadtree *tree, sp_leaf_id goal) {
    uint32_t *one_way = calloc(tree->leaf_count, sizeof *one_way);
    uint32_t *plain = calloc(tree->leaf_count, sizeof *plain);
    sp_solver *solver = sp_solver_create(tree);
    require(one_way && plain && solver);
    find_distances(tree, goal, true, one_way);
    find_distances(tree, goal, false, plain);
    int barred = 0;
    const sp_field *field = sp_solver_field(solver, goal);
    for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++) {
        bool reached = one_way[leaf] < SP_UNREACHED;
        assert_int_equal(sp_field_distance(field, leaf),
                         reached ? one_way[leaf] : SP_AGAINST_CURRENT + plain[leaf]);
        barred += !reached;
    }
    sp_solver_ignore_currents(solver);
    field = sp_solver_field(solver, goal);
    for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++)
        assert_int_equal(sp_field_distance(field, leaf), plain[leaf]);
    sp_solver_destroy(solver);
    free(one_way);
    free(plain);
    return barred;
}

TEST(fields_have_the_exact_distances_with_any_currents_and_joins) {
    uint64_t chance = 3;
    int barred = 0;
    for (int round = 0; round < 4 * MAP_KINDS; round++) {
        ground place = {.map = make_map(round % MAP_KINDS, 90, 70)};
        place.map.joins = random_joins(&chance);
        lay_random_currents(&place.map, &chance);
        prepare_ground(&place, 2);
        const sp_quadtree *tree = &place.setup.layout->tree;
        for (int i = 0; i < 3; i++)
            barred += check_field(tree, sp_random(&chance, tree->leaf_count));
        close_ground(&place);
    }
    assert_true(barred > 0);
}

RUN_TESTS(CASE(a_particle_goes_with_the_current_even_beside_its_cursor),
          CASE(it_goes_round_a_current_that_is_against_it_and_through_one_that_is_not),
          CASE(where_there_is_no_way_it_comes_as_near_as_it_can),
          CASE(fields_have_the_exact_distances_with_any_currents_and_joins))
