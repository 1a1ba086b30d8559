#include "tests/client/particles/effect_rig.h"

static sp_fx_line random_segment(float longest, uint64_t *rng) {
    float x = 640 * sp_fx_chance(rng);
    float y = 480 * sp_fx_chance(rng);
    sp_xyz way = sp_xyz_heading(SP_FX_TURN * sp_fx_chance(rng));
    way = sp_xyz_scale(way, longest * sp_fx_chance(rng));
    return (sp_fx_line){x, y, x + way.x, y + way.y};
}

TEST(the_quadtree_agrees_with_brute_force_and_tests_few_segments) {
    enum { SEGMENTS = 200, PATHS = 3000 };
    for (int seed = 0; seed < samples(4, 100); seed++) {
        uint64_t rng = (uint64_t)seed;
        sp_fx_line walls[SEGMENTS];
        for (int i = 0; i < SEGMENTS; i++)
            walls[i] = random_segment(70, &rng);
        sp_fx_tree tree;
        require(sp_fx_tree_build(&tree, walls, SEGMENTS));
        int hits = 0;
        int tested_when_slow = 0;
        for (int i = 0; i < 2 * PATHS; i++) {
            sp_fx_line path = random_segment(i < PATHS ? 5 : 900, &rng);
            sp_fx_contact quick = {.share = 2};
            sp_fx_contact slow = quick;
            int tested = sp_fx_tree_search(&tree, path, &quick);
            for (int j = 0; j < SEGMENTS; j++)
                sp_fx_line_test(walls[j], path, &slow);
            assert_memory_equal(&quick, &slow, sizeof slow);
            hits += slow.share <= 1;
            tested_when_slow += i < PATHS ? tested : 0;
        }
        assert_in_range(hits, PATHS / 3, PATHS);
        assert_in_range(tested_when_slow, 1, 6 * PATHS);
        sp_fx_tree_destroy(&tree);
    }
}

/* A walled square of random cells, with a clearing at its centre. */
static uint8_t *make_rubble(int side, uint32_t percent, uint64_t rng) {
    uint8_t *floor = calloc((size_t)side, (size_t)side);
    require(floor);
    for (int y = 1; y < side - 1; y++)
        for (int x = 1; x < side - 1; x++)
            floor[y * side + x] =
                sp_random(&rng, 100) >= percent || (abs(x - side / 2) < 3 && abs(y - side / 2) < 3);
    return floor;
}

TEST(no_particle_ever_gets_into_a_wall_however_fast) {
    enum { SIDE = 48 };
    for (int seed = 0; seed < samples(4, 60); seed++) {
        uint8_t *floor = make_rubble(SIDE, 10 * (seed % 4), (uint64_t)seed);
        sp_fx_walls walls;
        require(sp_fx_walls_trace(&walls, floor, SIDE, SIDE));
        effect_rig rig; /* the second and third layers aim exactly at corners and along faces */
#define BOUNCING "'modifiers': [{'move': []}], 'colliders': [{'walls': ['bounce', 0.01]}]"
        open_rig(&rig, "{'layers': [{'source': {'npart': 500, " AT_TARGET
                       "}, 'initializers': [{'launch': [0, 360, 0.1, 300]}], " BOUNCING "},"
                       " {'source': {'npart': 50, " AT_TARGET
                       "}, 'initializers': [{'launch': [45, 0, 0.1, 300]}], " BOUNCING "},"
                       " {'source': {'npart': 50, " AT_TARGET
                       "}, 'initializers': [{'launch': [0, 0.01, 0.1, 300]}], " BOUNCING "}]}");
        sp_fx_reset(rig.fx, &rig.set, &walls, (sp_xyz){SIDE / 2.0F, SIDE / 2.0F, 0});
        start(&rig);
        for (int frame = 0; frame < 60; frame++) {
            assert_int_equal(play(&rig, 1 / 30.0, 30), 600);
            for (int i = 0; i < rig.count; i++) {
                bool near_floor = false; /* a particle may rest on a face, to within rounding */
                for (int corner = 0; corner < 4; corner++) {
                    int x = (int)(rig.particles[i].at.x + (corner & 1 ? 0.01F : -0.01F));
                    int y = (int)(rig.particles[i].at.y + (corner & 2 ? 0.01F : -0.01F));
                    near_floor |= x > 0 && y > 0 && x < SIDE && y < SIDE && floor[y * SIDE + x];
                }
                assert_true(near_floor);
            }
        }
        close_rig(&rig);
        sp_fx_walls_destroy(&walls);
        free(floor);
    }
}

TEST(a_map_of_noise_is_traced_coarsely) {
    uint8_t *floor = make_rubble(600, 50, 1);
    sp_fx_walls walls;
    require(sp_fx_walls_trace(&walls, floor, 600, 600));
    assert_int_equal(walls.step, 2);
    sp_fx_walls_destroy(&walls);
    free(floor);
}

/* Plays one second of one particle that leaves the origin at a velocity. */
static int shoot(effect_rig *rig, const char *velocity, const char *collider) {
    open_rig(rig,
             "{'source': {'npart': 1, " AT_TARGET "}, 'modifiers': [{'move': []}],"
             " 'initializers': [{'velocity': {'PointZone': [%s]}}], 'colliders': [%s]}",
             velocity, collider);
    start(rig);
    return play(rig, 1, 1);
}

TEST(a_hit_bounces_freezes_or_kills) {
    static const struct {
        const char *velocity, *collider;
        bool lives;
        sp_xyz at;
    } CASES[] = {
        {"4, 1, 0", "{'box': [1, -5, 0, 1, 10]}", true, {-2, 1, 0}},
        {"4, 0, 0", "{'box': [[2, 5, 0], -1, -10, 'bounce', 0.5]}", true, {-0.5F, 0, 0}},
        {"4, 0, 0", "{'box': [1, -5, 0, 1, 10, 'freeze']}", true, {1, 0, 0}},
        {"9000, 0, 0", "{'box': [1, -5, 0, 0, 10, 'freeze']}", true, {1, 0, 0}},
        {"4, 0, 0", "{'box': [1, -5, 0, 1, 10, 'kill']}", false, {0, 0, 0}},
        {"4, 0, 0", "{'box': [1, 0.1, 0, 1, 10, 'kill']}", true, {4, 0, 0}},
        {"4, 0, 2", "{'box': [1, -5, 0, 1, 10, 'kill', 0.4]}", true, {4, 0, 2}},
        {"4, 0, -4", "{'box': [0, -5, 0, 9, 10, 'bounce', 0, -1]}", true, {4, 0, 2}},
        {"4, 0, 0", "{'circle': [2, 1, 0, 1.41421]}", true, {1, -3, 0}},
        {"9000, 0, 0", "{'circle': [2, 0, 0, 0.1, 'kill']}", false, {0, 0, 0}},
        {"4, 0, 0", "{'circle': ['target', 1, 'kill']}", true, {4, 0, 0}},
        {"4, 0, 0",
         "{'circle': [3, 0, 0, 1, 'kill']}, {'circle': [2, 0, 0, 1, 'freeze']}",
         true,
         {1, 0, 0}},
    };
    for (int i = 0; i < SP_COUNT(CASES); i++) {
        effect_rig rig;
        assert_int_equal(shoot(&rig, CASES[i].velocity, CASES[i].collider), CASES[i].lives);
        if (CASES[i].lives && !(distance(in_units(rig.particles->at), CASES[i].at) < 0.005))
            fail_msg("%s leaves it in the wrong place", CASES[i].collider);
        close_rig(&rig);
    }
}

TEST(flakes_settle_on_top_of_walls_and_fall_past_them_elsewhere) {
    enum { SIDE = 32 };
    uint8_t *floor = make_rubble(SIDE, 30, 1);
    sp_fx_walls walls;
    require(sp_fx_walls_trace(&walls, floor, SIDE, SIDE));
    effect_rig rig;
    open_rig(&rig, "{'source': {'npart': 500, 'zone': {'CubeZone': [-1, -1, 2, 2, 2, 0]}},"
                   " 'modifiers': [{'move': []}, {'accelerate': [0, 0, -2]}], 'colliders': "
                   "[{'walls': ['freeze', 0.5]}]}");
    sp_fx_reset(rig.fx, &rig.set, &walls, (sp_xyz){SIDE / 2.0F, SIDE / 2.0F, 0});
    start(&rig);
    assert_int_equal(play(&rig, 2, 60), 500);
    for (int i = 0; i < rig.count; i++) {
        sp_xyz at = rig.particles[i].at;
        assert_near(at.z / UNIT, floor[(int)at.y * SIDE + (int)at.x] ? -2 : 0.5, 0.002);
    }
    close_rig(&rig);
    sp_fx_walls_destroy(&walls);
    free(floor);
}

RUN_TESTS(CASE(the_quadtree_agrees_with_brute_force_and_tests_few_segments),
          CASE(no_particle_ever_gets_into_a_wall_however_fast),
          CASE(a_map_of_noise_is_traced_coarsely), CASE(a_hit_bounces_freezes_or_kills),
          CASE(flakes_settle_on_top_of_walls_and_fall_past_them_elsewhere))
