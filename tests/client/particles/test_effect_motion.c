#include "tests/client/particles/effect_rig.h"

static const double RATES[] = {7, 30, 60, 144, 1000};

/* One particle of mass 2 that leaves the origin at (3, 4, 0) units a second. */
static sp_fx_id throw_one(effect_rig *rig, const char *modifiers, const char *forces) {
    open_rig(rig,
             "{'source': {'npart': 1, " AT_TARGET "}, 'modifiers': [%s], 'forces': [%s],"
             " 'initializers': [{'velocity': {'PointZone': [3, 4, 0]}}, {'mass': 2}]}",
             modifiers, forces);
    return start(rig);
}

TEST(paths_match_the_closed_form_at_any_frame_rate) {
    const float t = 2;
    const float grown = (expf(0.5F * t) - 1) / 0.5F;
    const float dragged = (1 - expf(-1.5F * t)) / 1.5F;
    const float slowed = (powf(0.25F, t) - 1) / logf(0.25F);
    const struct {
        const char *modifiers, *forces;
        sp_xyz end;
    } paths[] = {
        {"{'accelerate': [1, 1, 1]}", "{'gravity': [0, 0, -9]}", {0, 0, 0}},
        {"{'move': []}", "", {3 * t, 4 * t, 0}},
        {"{'move': []}, {'accelerate': [1, 0, -2]}", "", {3 * t + t * t / 2, 4 * t, -t * t}},
        {"{'accelerate': [1, 0, 0]}, {'accelerate': [0, 0, 2]}, {'move': []}",
         "",
         {3 * t + t * t / 2, 4 * t, t * t}},
        {"{'move': []}, {'acceleratefactor': [0.5]}", "", {3 * grown, 4 * grown, 0}},
        {"{'move': []}, {'acceleratefactor': [-1.5]}, {'accelerate': [0, 0, 3]}",
         "",
         {3 * dragged, 4 * dragged, 2 * (t - dragged)}},
        {"{'move': []}, {'slowdown': [0.75]}", "", {3 * slowed, 4 * slowed, 0}},
        {"{'move': []}, {'acceleratevelocity': [5]}",
         "",
         {3 * (t + t * t / 2), 4 * (t + t * t / 2), 0}},
        {"{'move': []}, {'acceleratevelocity': [-5]}", "", {1.5F, 2, 0}},
        {"{'move': []}",
         "{'gravity': [0, 0, -8]}, {'directional': [4, 0, 0]}",
         {3 * t + t * t, 4 * t, -2 * t * t}},
    };
    for (int i = 0; i < SP_COUNT(paths); i++) {
        for (int rate = 0; rate < SP_COUNT(RATES); rate++) {
            effect_rig rig;
            throw_one(&rig, paths[i].modifiers, paths[i].forces);
            assert_int_equal(play(&rig, t, RATES[rate]), 1);
            float miss = distance(in_units(rig.particles->at), paths[i].end);
            if (!(miss < 0.002))
                fail_msg("%s misses by %g at %g a second", paths[i].modifiers, miss, RATES[rate]);
            close_rig(&rig);
        }
    }
}

/* Work done is the integral of the force: v^2 = v0^2 + 2 (strength / mass) ln(1 + distance). */
TEST(a_point_force_falls_off_with_one_plus_the_distance) {
    effect_rig rig;
    throw_one(&rig, "{'move': []}", "{'point': ['target', 30]}");
    play(&rig, 1, 240);
    float away = sp_xyz_length(in_units(rig.particles->at));
    assert_near(sp_xyz_length(in_units(rig.particles->velocity)), sqrtf(25 + 30 * log1pf(away)),
                0.01);
    assert_near(rig.particles->at.x / rig.particles->at.y, 0.75, 1e-4);
    close_rig(&rig);
}

TEST(a_point_force_follows_the_cursor_and_is_off_without_one) {
    effect_rig rig;
    throw_one(&rig, "{'move': []}", "{'point': ['relunit self', 0, 40]}");
    play(&rig, 1, 60);
    assert_near(distance(in_units(rig.particles->velocity), (sp_xyz){3, 4, 0}), 0, 1e-4);
    sp_fx_move(rig.fx, SP_FX_SELF, (sp_xyz){0, 4 * UNIT, 0});
    play(&rig, 0.001, 1000);
    sp_xyz clockwise = {3, 4 + 0.001F * 40 / 2 / (1 + 3), 0};
    assert_near(distance(in_units(rig.particles->velocity), clockwise), 0, 1e-4);
    close_rig(&rig);
}

TEST(wind_gusts_about_its_mean) {
    effect_rig rig;
    throw_one(&rig, "{'move': []}", "{'wind': [0, 0, 2, 0.5, 1]}");
    float min = 9;
    float max = 0;
    for (int i = 0; i < 600; i++) {
        float before = rig.particles->velocity.z;
        play(&rig, 0.05, 20);
        float push = (rig.particles->velocity.z - before) / UNIT / 0.05F;
        min = fminf(min, push);
        max = fmaxf(max, push);
    }
    assert_near(min, 0.55, 0.06);
    assert_near(max, 1.45, 0.06);
    assert_near(rig.particles->velocity.z / UNIT / 30, 1, 0.02);
    close_rig(&rig);
}

TEST(drift_is_a_push_of_at_most_so_much_on_each_axis) {
    effect_rig rig;
    open_rig(&rig, "{'source': {'npart': 4000, " AT_TARGET
                   "}, 'modifiers': [{'move': []}, {'randomdrift': [2, 0, 5]}]}");
    start(&rig);
    play(&rig, 0.1, 60);
    sp_xyz sum = {0, 0, 0};
    sp_xyz max = sum;
    double both = 0;
    for (int i = 0; i < rig.count; i++) {
        sp_xyz push = sp_xyz_scale(in_units(rig.particles[i].velocity), 10);
        sum = sp_xyz_add(sum, push);
        both += push.x * push.z;
        max = (sp_xyz){fmaxf(max.x, fabsf(push.x)), fmaxf(max.y, fabsf(push.y)),
                       fmaxf(max.z, fabsf(push.z))};
    }
    assert_near(distance(max, (sp_xyz){1.99F, 0, 4.99F}), 0, 0.015);
    assert_near(sp_xyz_length(sum) / rig.count, 0, 0.2);
    assert_near(both / rig.count, 0, 0.2);
    close_rig(&rig);
}

static int by_age(const void *a, const void *b) {
    float first = ((const sp_fx_particle *)a)->age;
    float second = ((const sp_fx_particle *)b)->age;
    return (first > second) - (first < second);
}

TEST(a_steady_source_gives_the_same_particles_at_any_frame_rate) {
    effect_rig stages[SP_COUNT(RATES)];
    for (int rate = 0; rate < SP_COUNT(RATES); rate++) {
        effect_rig *rig = &stages[rate];
        open_rig(rig, "{'source': {'counter': 'steady', 'npart': 500, 'delay': 0.11, 'zone': "
                      "{'SphereZone': ['target', 1]}},"
                      " 'initializers': [{'lifetime': [0.3, 0.9]}, {'radialvelocity': [3, 1]}],"
                      " 'modifiers': [{'age': []}, {'move': []}, {'accelerate': [0, 1, 0]},"
                      " {'acceleratefactor': -1}, {'randomdrift': [3, 3, 3]}]}");
        start(rig);
        assert_in_range(play(rig, 2, RATES[rate]), 280, 320);
        qsort(rig->particles, (size_t)rig->count, sizeof *rig->particles, by_age);
        assert_int_equal(rig->count, stages[0].count);
        for (int i = 0; i < rig->count; i++)
            assert_near(distance(rig->particles[i].at, stages[0].particles[i].at), 0, 0.1);
    }
    for (int rate = 0; rate < SP_COUNT(RATES); rate++)
        close_rig(&stages[rate]);
}

TEST(a_moving_source_leaves_an_even_line_within_one_frame) {
    effect_rig rig;
    open_rig(
        &rig,
        "{'source': {'counter': 'steady', 'npart': 100, 'zone': {'PointZone': 'relunit self'}}}");
    sp_fx_move(rig.fx, SP_FX_SELF, (sp_xyz){0, 0, 0});
    start(&rig);
    sp_fx_move(rig.fx, SP_FX_SELF, (sp_xyz){100, 0, 0});
    assert_int_equal(play(&rig, 0.1, 10), 10);
    for (int i = 0; i < 10; i++)
        assert_near(rig.particles[i].at.x, 5 + 10 * i, 1e-3);
    close_rig(&rig);
}

TEST(radial_and_launch_velocities_keep_to_their_ranges) {
    effect_rig rig;
    open_rig(&rig,
             "{'layers': [{'source': {'npart': 500, 'zone': {'CubeZone': [4, 4, 4, 2, 2, 2]}},"
             " 'initializers': [{'radialvelocity': [3, 1]}]},"
             " {'source': {'npart': 500, " AT_TARGET
             "}, 'initializers': [{'launch': [90, 20, 1, 3, 30]}]},"
             " {'source': {'npart': 500, " AT_TARGET
             "}, 'initializers': [{'radialvelocity': [1, 3]}]}]}");
    start(&rig);
    double speeds = 0;
    sp_xyz from_a_point = {0, 0, 0};
    for (int i = 0; i < rig.count; i++) {
        sp_xyz velocity = in_units(rig.particles[i].velocity);
        sp_xyz way = sp_xyz_unit(velocity);
        assert_near(sp_xyz_length(velocity), 2, 1.0001);
        speeds += sp_xyz_length(velocity);
        if (i < 500) {
            sp_xyz out = sp_xyz_subtract(in_units(rig.particles[i].at), (sp_xyz){5, 5, 5});
            assert_near(distance(way, sp_xyz_unit(out)), 0, 1e-3);
        } else if (i < 1000) {
            assert_near(atan2f(way.y, way.x) / SP_FX_DEGREE, 90, 10.001);
            assert_near(way.z, 0.5, 1e-4);
        } else {
            from_a_point = sp_xyz_add(from_a_point, way);
        }
    }
    assert_near(speeds / 1500, 2, 0.06);
    assert_near(sp_xyz_length(from_a_point) / 500, 0, 0.12);
    close_rig(&rig);
}

TEST(a_runaway_particle_is_dropped) {
    effect_rig rig;
    throw_one(&rig, "{'move': []}, {'acceleratefactor': [1000000]}", "");
    assert_int_equal(play(&rig, 1, 60), 0);
    close_rig(&rig);
}

RUN_TESTS(CASE(paths_match_the_closed_form_at_any_frame_rate),
          CASE(a_point_force_falls_off_with_one_plus_the_distance),
          CASE(a_point_force_follows_the_cursor_and_is_off_without_one),
          CASE(wind_gusts_about_its_mean), CASE(drift_is_a_push_of_at_most_so_much_on_each_axis),
          CASE(a_steady_source_gives_the_same_particles_at_any_frame_rate),
          CASE(a_moving_source_leaves_an_even_line_within_one_frame),
          CASE(radial_and_launch_velocities_keep_to_their_ranges),
          CASE(a_runaway_particle_is_dropped))
