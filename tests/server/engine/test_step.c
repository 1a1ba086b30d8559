#include "tests/support/maps.h"
#include "tests/support/test.h"

typedef struct {
    ground place;
    sp_world *world;
} scene;

/* An empty yard. Team 0 pushes east along row 20, and team 1 pushes away from it. */
static sp_world *open_scene(scene *fixture, sp_simd simd) {
    open_ground(&fixture->place, MAP_OPEN, 64, 40, 3);
    fixture->place.setup.simd = simd;
    fixture->place.setup.rules = (sp_rules){.attack = 30,
                                            .glancing_attack = 4,
                                            .healing = 5,
                                            .converted_health = 77,
                                            .cursor_speed = 60,
                                            .tick_rate = 60,
                                            .time_limit = 60};
    fixture->world = make_world(&fixture->place.setup);
    clear_world(fixture->world);
    for (int team = 0; team < 3; team++)
        put_cursor(fixture->world, team, (sp_point){60, 20});
    renew_fields(fixture->world);
    return fixture->world;
}

static void close_scene(scene *fixture) {
    sp_world_destroy(fixture->world);
    close_ground(&fixture->place);
}

static int health_at(const sp_world *world, int x, int y) {
    return sp_board_health(&world->board, x, y);
}

/* Fills the yard's east end with team 1, so that nobody in column 50 can move. */
static void pack_east(sp_world *world, int team) {
    for (int y = 1; y < 39; y++)
        for (int x = 50; x < 63; x++)
            put_particle(world, team, x, y, SP_FULL_HEALTH);
}

#define EACH_KERNEL(simd) for (sp_simd simd = SP_SIMD_AUTO; (simd) <= SP_SIMD_SCALAR; (simd)++)

TEST(a_blocked_particle_hits_the_enemy_ahead_and_converts_it) {
    EACH_KERNEL(simd) {
        scene fixture;
        sp_world *world = open_scene(&fixture, simd);
        pack_east(world, 1);
        put_particle(world, 0, 50, 20, SP_FULL_HEALTH);
        put_cursor(world, 1, (sp_point){51, 20}); /* its friends heal the victim, all at once */
        renew_fields(world);
        sp_world_tick(world, NULL);
        assert_int_equal(health_at(world, 51, 20), SP_FULL_HEALTH - 30 + 5);

        clear_world(world);
        pack_east(world, 1);
        put_particle(world, 0, 50, 20, SP_FULL_HEALTH);
        put_particle(world, 1, 51, 20, 30);
        sp_world_tick(world, NULL);
        assert_int_equal(sp_board_owner(&world->board, 51, 20), 1);
        assert_int_equal(health_at(world, 51, 20), 77);
        assert_int_equal(world->armies[0], 2);
        close_scene(&fixture);
    }
}

TEST(an_enemy_to_the_side_gets_a_glancing_hit) {
    EACH_KERNEL(simd) {
        scene fixture;
        sp_world *world = open_scene(&fixture, simd);
        world->setup.rules.healing = 0;
        pack_east(world, 0);
        put_particle(world, 1, 51, 19, SP_FULL_HEALTH);
        sp_step step = sp_world_step(world);
        sp_intent intent = sp_step_intent(&step, 50, 20, sp_terrain_exits(step.terrain, 50, 20));
        assert_int_equal(intent.action, SP_HIT);
        assert_int_equal(intent.direction, 7);
        assert_int_equal(intent.force, 4);
        sp_world_tick(world, NULL);
        assert_in_range(health_at(world, 51, 19), SP_FULL_HEALTH - 2 * 30 - 2 * 4,
                        SP_FULL_HEALTH - 4);
        close_scene(&fixture);
    }
}

TEST(allies_heal_each_other_instead_of_fighting) {
    EACH_KERNEL(simd) {
        scene fixture;
        sp_world *world = open_scene(&fixture, simd);
        world->sides[1] = 0;
        pack_east(world, 1);
        put_particle(world, 0, 50, 20, SP_FULL_HEALTH);
        put_particle(world, 1, 51, 20, 100);
        put_particle(world, 2, 5, 5, SP_FULL_HEALTH);
        sp_world_tick(world, NULL);
        assert_int_equal(health_at(world, 51, 20), 105);
        close_scene(&fixture);
    }
}

TEST(a_free_cell_accepts_one_of_two_movers_and_each_wins_half_the_time) {
    scene fixture;
    sp_world *world = open_scene(&fixture, SP_SIMD_AUTO);
    int wins = 0;
    for (int round = 0; round < 1000; round++) {
        clear_world(world);
        put_particle(world, 0, 59, 20, 10);
        put_particle(world, 1, 60, 19, 20);
        sp_world_tick(world, NULL);
        bool first = sp_board_owner(&world->board, 60, 20) == 1;
        assert_int_equal(health_at(world, 60, 20), first ? 10 : 20);
        assert_int_equal(health_at(world, 59, 20) + health_at(world, 60, 19), first ? 20 : 10);
        wins += first;
    }
    assert_in_range(wins, 450, 550);
    close_scene(&fixture);
}

static bool is_floor(const sp_map *map, int x, int y) {
    return map->floor[y * map->width + x];
}

/* A particle in a cell that was empty must have come from a neighbour that has left. */
static bool came_lawfully(const sp_world *world, int x, int y) {
    const sp_map *map = world->setup.layout->map;
    const sp_board *before = &world->spare_board;
    for (int d = 0; d < SP_DIRECTIONS; d++) {
        int from_x = x + SP_DX[d];
        int from_y = y + SP_DY[d];
        bool squeezed = !is_floor(map, from_x, y) && !is_floor(map, x, from_y);
        if (!squeezed &&
            sp_board_owner(before, from_x, from_y) == sp_board_owner(&world->board, x, y) &&
            sp_board_owner(&world->board, from_x, from_y) == SP_EMPTY)
            return true;
    }
    return false;
}

static void check_board(const sp_world *world, int particles) {
    int counts[SP_MAX_TEAMS + 1] = {0};
    for (int y = 0; y < world->board.height; y++) {
        for (int x = 0; x < world->board.width; x++) {
            uint8_t owner = sp_board_owner(&world->board, x, y);
            require((owner == SP_EMPTY) == (health_at(world, x, y) == 0));
            if (owner == SP_EMPTY) continue;
            require(is_floor(world->setup.layout->map, x, y));
            require(sp_board_owner(&world->spare_board, x, y) != SP_EMPTY ||
                    came_lawfully(world, x, y));
            counts[owner]++;
            particles--;
        }
    }
    assert_int_equal(particles, 0);
    sp_census census = sp_board_census(&world->board);
    for (int team = 0; team < world->teams; team++)
        require(counts[team + 1] == world->armies[team] &&
                census.armies[team] == world->armies[team]);
}

static void steer_at_random(sp_world *world, uint64_t chance) {
    for (int team = 0; team < world->teams; team++)
        sp_world_steer(world, team,
                       (sp_point){(int)sp_random(&chance, (uint32_t)world->board.width),
                                  (int)sp_random(&chance, (uint32_t)world->board.height)});
}

static sp_setup draw_setup(ground *place, map_kind kind, uint64_t *chance) {
    int width = 60 + (int)sp_random(chance, 150);
    open_ground(place, kind, width, 60 + (int)sp_random(chance, 20), 2 + (int)sp_random(chance, 5));
    sp_setup setup = place->setup;
    setup.seed = *chance;
    setup.rules.particles = place->map.floor_cells * (10 + (int)sp_random(chance, 80)) / 100;
    setup.rules.attack = 1 + (int)sp_random(chance, 255);
    setup.rules.glancing_attack = (int)sp_random(chance, 3) * 20;
    setup.rules.healing = (int)sp_random(chance, 3) * 40;
    setup.rules.converted_health = 1 + (int)sp_random(chance, 255);
    for (int team = 1; team < setup.layout->teams; team++)
        setup.alliances[team] = (uint8_t)sp_random(chance, 3);
    return setup;
}

TEST(particles_are_conserved_and_keep_out_of_walls_and_corners_on_every_kind_of_map) {
    uint64_t chance = 1;
    for (int round = 0; round < 3 * MAP_KINDS; round++) {
        ground place;
        sp_setup setup = draw_setup(&place, round % MAP_KINDS, &chance);
        sp_world *world = make_world(&setup);
        int particles = setup.rules.particles / world->teams * world->teams;
        for (int tick = 0; tick < 200; tick++) {
            if (tick % 50 == 0) steer_at_random(world, chance + tick);
            if (tick % 5 == 0) renew_fields(world);
            sp_world_tick(world, NULL);
            check_board(world, particles);
        }
        sp_world_destroy(world);
        close_ground(&place);
    }
}

static uint64_t play_at_random(sp_setup setup, sp_simd simd) {
    setup.simd = simd;
    sp_world *world = make_world(&setup);
    uint64_t hash = 0;
    for (int tick = 0; tick < 90; tick++) {
        if (tick % 45 == 0) steer_at_random(world, setup.seed + tick);
        if (tick % 15 == 0) renew_fields(world);
        sp_world_tick(world, NULL);
        hash = sp_mix(hash ^ sp_world_hash(world));
    }
    sp_world_destroy(world);
    return hash;
}

static void assert_kernels_agree(sp_setup setup) {
    uint64_t expected = play_at_random(setup, SP_SIMD_SCALAR);
    for (sp_simd simd = SP_SIMD_SCALAR + 1; simd < SP_SIMD_KINDS; simd++)
        if (sp_simd_kernel(simd)) assert_int_equal(play_at_random(setup, simd), expected);
}

TEST(every_vector_kernel_equals_the_scalar_one_under_any_rules) {
    uint64_t chance = 2;
    for (int round = 0; round < 2 * MAP_KINDS; round++) {
        ground place;
        sp_setup setup = draw_setup(&place, round % MAP_KINDS, &chance);
        assert_kernels_agree(setup);
        close_ground(&place);
    }
}

/* The wider the map, the fewer rows a strip has: here five, and so there are several strips. */
TEST(they_are_equal_across_the_widest_map_too) {
    ground place;
    open_ground(&place, MAP_OPEN, SP_MAX_MAP_SIDE, 14, 2);
    place.setup.rules.particles = place.map.floor_cells * 8 / 10;
    assert_kernels_agree(place.setup);
    close_ground(&place);
}

/* Only an army wider than three vectors has an inside that is copied without being stepped. */
TEST(they_are_equal_where_packed_armies_fight) {
    ground place;
    open_ground(&place, MAP_OPEN, 700, 48, 2);
    place.setup.rules.particles = place.map.floor_cells * 85 / 100;
    place.setup.rules.healing = 1;
    assert_kernels_agree(place.setup);
    close_ground(&place);
}

RUN_TESTS(CASE(a_blocked_particle_hits_the_enemy_ahead_and_converts_it),
          CASE(an_enemy_to_the_side_gets_a_glancing_hit),
          CASE(allies_heal_each_other_instead_of_fighting),
          CASE(a_free_cell_accepts_one_of_two_movers_and_each_wins_half_the_time),
          CASE(particles_are_conserved_and_keep_out_of_walls_and_corners_on_every_kind_of_map),
          CASE(every_vector_kernel_equals_the_scalar_one_under_any_rules),
          CASE(they_are_equal_across_the_widest_map_too),
          CASE(they_are_equal_where_packed_armies_fight))
