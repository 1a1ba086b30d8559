#include "common/effect/easing.h"
#include "tests/client/particles/effect_rig.h"

TEST(counters_emit_what_they_promise) {
    static const struct {
        const char *source;
        int counts[4]; /* at 0, 1, 2 and 3 seconds */
    } CASES[] = {
        {"'counter': 'shot', 'npart': 70", {70, 70, 70, 70}},
        {"'counter': 'shot', 'npart': 70, 'delay': 1.5, 'duration': 1", {0, 0, 70, 70}},
        {"'counter': 'steady', 'npart': 70", {0, 70, 140, 210}},
        {"'counter': 'steady', 'npart': 80, 'delay': 0.5, 'duration': 2", {0, 20, 60, 80}},
        {"'counter': 'steady', 'npart': 0", {0, 0, 0, 0}},
    };
    for (int i = 0; i < SP_COUNT(CASES); i++) {
        effect_rig rig;
        open_rig(&rig, "{'source': {%s, " AT_TARGET "}, 'initializers': [{'lifetime': 0.1}]}",
                 CASES[i].source);
        start(&rig);
        for (int second = 0; second < 4; second++, play(&rig, 1, 60))
            assert_int_equal(rig.count, CASES[i].counts[second]);
        close_rig(&rig);
    }
}

TEST(a_colour_given_at_the_start_overrides_the_sources) {
    effect_rig rig;
    open_rig(&rig, "{'source': {'npart': 5, 'size': 1, 'color': [0, 100, 100], " AT_TARGET "}}");
    sp_fx_start(rig.fx, "e", NULL, &(sp_fx_settings){.has_colour = true, .colour = {0, 0, 1}});
    assert_int_equal(play(&rig, 1, 60), 5);
    assert_near(rig.particles->colour.blue - rig.particles->colour.red, 1, 0);
    close_rig(&rig);
}

TEST(stopping_one_effect_lets_its_particles_live_out_their_lives) {
    effect_rig rig;
    open_rig(&rig, "{'layers': [{'source': {'counter': 'steady', 'npart': 100, " AT_TARGET "},"
                   " 'modifiers': [{'age': []}]}, {'source': {'npart': 7, " AT_TARGET "}}]}");
    sp_fx_id first = start(&rig);
    sp_fx_id second = start(&rig);
    assert_int_equal(sp_fx_start(rig.fx, "nothing", NULL, NULL), 0);
    assert_int_equal(play(&rig, 2, 60), 214);
    sp_fx_stop(rig.fx, first);
    assert_int_equal(play(&rig, 0.5, 60), 157);
    assert_true(sp_fx_running(rig.fx, first));
    assert_int_equal(play(&rig, 1, 60), 107);
    assert_false(sp_fx_running(rig.fx, first));
    assert_true(sp_fx_running(rig.fx, second));
    close_rig(&rig);
}

TEST(respawned_particles_start_again_until_the_effect_stops) {
    effect_rig rig;
    open_rig(&rig, "{'source': {'npart': 40, " AT_TARGET
                   "}, 'initializers': [{'lifetime': 0.75}, {'launch': [0, 0, 1]}],"
                   " 'modifiers': [{'age': []}, {'move': []}, {'respawn': []}]}");
    sp_fx_id id = start(&rig);
    assert_int_equal(play(&rig, 2, 7), 40);
    assert_near(rig.particles->at.x, 0.5 * UNIT, 1e-3);
    sp_fx_stop(rig.fx, id);
    assert_int_equal(play(&rig, 0.3, 60), 0);
    close_rig(&rig);
}

TEST(a_projectile_flies_from_source_to_target) {
    const sp_fx_label labels[] = {{"source", 0, {10, 20, 0}}, {"target", 0, {170, 20, 0}}, {0}};
    static const float SPEEDS[] = {5, 0};
    static const double SECONDS[] = {2, 4};
    for (int i = 0; i < 2; i++) {
        effect_rig rig;
        open_rig(&rig,
                 "{'source': {'counter': 'steady', 'duration': 4, 'npart': 16, " AT_TARGET "},"
                 " 'initializers': [{'lifetime': 9}], 'modifiers': [{'age': []}]}");
        sp_fx_projectile(rig.fx, SPEEDS[i], "e", labels, NULL);
        assert_int_equal(play(&rig, SECONDS[i] / 2, 30), 8);
        assert_int_equal(play(&rig, SECONDS[i], 30), 16);
        for (int p = 0; p < 16; p++)
            assert_near(distance(rig.particles[p].at, (sp_xyz){15 + 10.0F * p, 20, 0}), 0, 1e-2);
        close_rig(&rig);
    }
}

TEST(the_budget_is_never_passed_and_is_all_there_again_afterwards) {
    effect_rig rig;
    open_rig(&rig, "{'source': {'npart': 33, " AT_TARGET
                   "}, 'initializers': [{'lifetime': [0.1, 1]}], 'modifiers': [{'age': []}]}");
    for (int round = 0; round < 3; round++) {
        int started = 0;
        while (sp_fx_start(rig.fx, "e", NULL, NULL))
            started++;
        assert_int_equal(started, SP_FX_MAX_LAYERS);
        assert_int_equal(read_particles(&rig), RIG_BUDGET);
        assert_in_range(play(&rig, 0.55, 30), 9700, 10300);
        assert_int_equal(play(&rig, 0.5, 30), 0);
    }
    close_rig(&rig);
}

/* The particle is red, 2 cells wide, and lives for 4 seconds. */
static sp_fx_particle at_one_second(const char *initializers, const char *modifiers) {
    effect_rig rig;
    open_rig(&rig,
             "{'source': {'npart': 1, 'color': [0, 100, 100], 'size': 2, " AT_TARGET "},"
             " 'initializers': [{'lifetime': 4}%s], 'modifiers': [%s]}",
             initializers, modifiers);
    start(&rig);
    assert_int_equal(play(&rig, 1, 32), 1);
    sp_fx_particle particle = *rig.particles;
    close_rig(&rig);
    return particle;
}

static void assert_colour(sp_fx_particle particle, sp_xyz wanted) {
    sp_rgb colour = particle.colour;
    assert_near(distance((sp_xyz){colour.red, colour.green, colour.blue}, wanted), 0, 1e-4);
}

TEST(size_colour_alpha_and_angle_change_over_age) {
    assert_near(at_one_second("", "{'age': []}, {'resize': [10, 10]}").size, 4, 1e-4);
    assert_near(at_one_second("", "{'age': []}, {'resize': [18, 18, 'quadratic.in']}").size, 3,
                1e-4);
    assert_near(at_one_second("", "{'age': ['Quadratic.EaseOut']}, {'resize': [18]}").size, 9,
                1e-4);
    assert_colour(at_one_second("", "{'age': []}, {'colorshift': [240, 100, 100]}"),
                  (sp_xyz){0.75F, 0, 0.25F});
    assert_colour(at_one_second("", "{'age': []}, {'colorshift': [120, 100, 100, 'cubic.out']}"),
                  (sp_xyz){27 / 64.0F, 37 / 64.0F, 0});
    assert_colour(at_one_second("", "{'age': []}, {'gradient': [[0, 0, 0, 0], [0.2, 'own'], [0.3, "
                                    "180, 100, 50], [1, 0, 0, 0]]}"),
                  (sp_xyz){0.5F, 0.25F, 0.25F});
    assert_colour(at_one_second(", {'colortable': [[200, 80, 95]]}", ""),
                  (sp_xyz){0.19F, 0.69667F, 0.95F});
    assert_near(at_one_second("", "{'age': []}, {'fade': [0.5, 0.1, 0.6]}").alpha, 0.3, 1e-4);
    assert_near(at_one_second("", "{'age': []}, {'fade': [0, 1]}").alpha, 0.75, 1e-4);
    assert_near(at_one_second("", "{'fade': [0, 0, 0.2]}").alpha, 0.2, 1e-4);
    assert_near(at_one_second(", {'rotation': 10}, {'spin': 35}", "").angle / SP_FX_DEGREE, 45,
                1e-3);
}

TEST(each_particle_draws_its_own_size_and_colour) {
    effect_rig rig;
    open_rig(
        &rig,
        "{'source': {'npart': 3000, 'size': [1, 3], " AT_TARGET "},"
        " 'initializers': [{'colortable': [[0, 100, 100], [120, 100, 100], [120, 100, 100]]}]}");
    start(&rig);
    int red = 0;
    int small = 0;
    for (int i = 0; i < rig.count; i++) {
        assert_near(rig.particles[i].size, 2, 1);
        assert_near(rig.particles[i].colour.red + rig.particles[i].colour.green, 1, 0);
        red += rig.particles[i].colour.red == 1;
        small += rig.particles[i].size < 1.5;
    }
    assert_in_range(red, 900, 1100);
    assert_in_range(small, 660, 840);
    close_rig(&rig);
}

/* Worked out from the usual formulas, for in at 0.3, out at 0.3 and inout at 0.3, in turn. */
TEST(the_easings_are_the_tween_set) {
    static const double AT_THREE_TENTHS[SP_EASINGS] = {
        0.3,    0.09,   0.51,   0.18,    0.027,  0.657,   0.108,  0.0081, 0.7599, 0.0648, 0.0024,
        0.8319, 0.0389, 0.109,  0.454,   0.2061, 0.0078,  0.875,  0.0313, 0.0461, 0.7141, 0.1,
        0,      1,      0.0313, -0.0802, 0.9071, -0.0788, 0.0694, 0.6806, 0.045};
    for (int easing = 0; easing < SP_EASINGS; easing++) {
        assert_near(sp_ease(easing, 0.3F), AT_THREE_TENTHS[easing], 1e-4);
        assert_near(sp_ease(easing, 1e-6F), 0, 0.002);
        assert_near(sp_ease(easing, 1 - 1e-6F), 1, 0.002);
    }
    assert_string_equal(SP_EASING_NAMES[23], "elastic.out");
    assert_null(SP_EASING_NAMES[SP_EASINGS]);
}

RUN_TESTS(CASE(counters_emit_what_they_promise),
          CASE(a_colour_given_at_the_start_overrides_the_sources),
          CASE(stopping_one_effect_lets_its_particles_live_out_their_lives),
          CASE(respawned_particles_start_again_until_the_effect_stops),
          CASE(a_projectile_flies_from_source_to_target),
          CASE(the_budget_is_never_passed_and_is_all_there_again_afterwards),
          CASE(size_colour_alpha_and_angle_change_over_age),
          CASE(each_particle_draws_its_own_size_and_colour), CASE(the_easings_are_the_tween_set))
