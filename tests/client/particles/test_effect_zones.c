#include "tests/client/particles/effect_rig.h"

/* Takes a point of a zone, in units, to three numbers that are each even from 0 to 1 if the zone
 * is covered evenly. Beyond the zone's dimensions they must be 0. */
typedef sp_xyz unfolding(sp_xyz point);

static float turn_of(float x, float y) {
    return atan2f(y, x) / SP_FX_TURN + 0.5F;
}

static float share_of(float value, float min, float max, float power) {
    return (powf(value, power) - powf(min, power)) / (powf(max, power) - powf(min, power));
}

static sp_xyz point(sp_xyz p) {
    return (sp_xyz){p.x - 1, p.y - 2, p.z - 3};
}

static sp_xyz line(sp_xyz p) {
    float share = (p.x - 1) / 4;
    return (sp_xyz){share, p.y + 2 * share, p.z - 1 - share};
}

static sp_xyz parallelogram(sp_xyz p) {
    return (sp_xyz){(p.x - 1 - p.y / 2) / 3, p.y / 2, p.z - p.y};
}

static sp_xyz cube(sp_xyz p) {
    return (sp_xyz){(p.x - 1) / -2, (p.y - 1) / 3, (p.z - 1) / -4};
}

static sp_xyz tilted_disc(sp_xyz p) {
    float slope = (p.x - p.z) / sqrtf(2);
    return (sp_xyz){share_of(hypotf(slope, p.y), 1, 3, 2), turn_of(slope, p.y), p.x + p.z};
}

static sp_xyz circle(sp_xyz p) {
    return (sp_xyz){turn_of(p.x, p.y), hypotf(p.x, p.y) - 2, p.z};
}

static sp_xyz cylinder(sp_xyz p) {
    return (sp_xyz){share_of(hypotf(p.x, p.y), 0, 2, 2), turn_of(p.x, p.y), (p.z - 1) / 3};
}

static sp_xyz sphere(sp_xyz p) {
    float radius = sp_xyz_length(p);
    return (sp_xyz){share_of(radius, 0, 2, 3), turn_of(p.x, p.y), (1 - p.z / radius) / 2};
}

static sp_xyz cap(sp_xyz p) {
    float radius = sp_xyz_length(p);
    return (sp_xyz){share_of(radius, 1, 2, 3), turn_of(p.x, p.y), (1 - p.z / radius) / 0.5F};
}

static const struct {
    const char *text;
    unfolding *unfold;
    int dimensions;
    sp_xyz within;
} ZONES[] = {
    {"{'PointZone': [[1, 2, 3]]}", point, 0, {1, 2, 3}},
    {"{'LineZone': [1, 0, 1, [5, -2, 2]]}", line, 1, {3, -1, 1.5F}},
    {"{'ParallelogramZone': [[1, 0, 0], [3, 0, 0], [1, 2, 2]]}", parallelogram, 2, {3, 1, 1}},
    {"{'CubeZone': [1, 1, 1, -2, 3, -4]}", cube, 3, {0, 2, 0}},
    {"{'DiscZone': ['target', [2, 0, 2], 3, 1]}", tilted_disc, 2, {0, 2, 0}},
    {"{'CircleZone': ['target', 2]}", circle, 1, {0, 2, 0}},
    {"{'cylinder': [0, 0, 1, 2, 3]}", cylinder, 3, {1, 0, 2}},
    {"{'sphere': ['absolute target', 2]}", sphere, 3, {0, 0, -1}},
    {"{'SphereCapZone': ['relunit target', 1, 2, 120]}", cap, 3, {0, 0.5F, 1.5F}},
};

enum { BINS = 5, SAMPLES = 20000 };

static void assert_even(const effect_rig *rig, int zone, bool velocities) {
    int counts[BINS * BINS * BINS] = {0};
    int dimensions = ZONES[zone].dimensions;
    assert_int_equal(rig->count, SAMPLES);
    for (int i = 0; i < SAMPLES; i++) {
        sp_xyz flat = ZONES[zone].unfold(
            in_units(velocities ? rig->particles[i].velocity : rig->particles[i].at));
        const float shares[] = {flat.x, flat.y, flat.z};
        int bin = 0;
        for (int d = 0; d < 3; d++) {
            if (!(shares[d] > -1e-4 && shares[d] < (d < dimensions) + 1e-4))
                fail_msg("a sample is outside %s", ZONES[zone].text);
            if (d < dimensions) bin = bin * BINS + sp_clamp((int)(shares[d] * BINS), 0, BINS - 1);
        }
        counts[bin]++;
    }
    int bins = (int)pow(BINS, dimensions);
    double chi_squared = 0;
    for (int bin = 0; bin < bins; bin++)
        chi_squared += pow(counts[bin] - (double)SAMPLES / bins, 2) / ((double)SAMPLES / bins);
    if (chi_squared > bins - 1 + 5 * sqrt(2.0 * (bins - 1)))
        fail_msg("%s is covered unevenly: chi squared is %g", ZONES[zone].text, chi_squared);
}

TEST(each_zones_samples_lie_inside_it_and_cover_it_evenly) {
    for (int zone = 0; zone < SP_COUNT(ZONES); zone++) {
        effect_rig rig;
        open_rig(&rig,
                 "{'source': {'npart': %d, 'zone': %s}, 'initializers': [{'velocity': [%s]}]}",
                 SAMPLES, ZONES[zone].text, ZONES[zone].text);
        start(&rig);
        assert_even(&rig, zone, false);
        if (!strstr(ZONES[zone].text, "target")) assert_even(&rig, zone, true);
        close_rig(&rig);
    }
}

/* It crosses 80 units in one step, passing `through` on the way. */
static bool survives(const char *zone, sp_xyz through) {
    effect_rig rig;
    open_rig(&rig,
             "{'source': {'npart': 1, 'zone': {'PointZone': [%g, %g, %g]}}, 'deathzone': %s,"
             " 'initializers': [{'velocity': {'PointZone': [2400, 0, 600]}}], 'modifiers': "
             "[{'move': []}]}",
             through.x - 40, through.y, through.z - 10, zone);
    start(&rig);
    int alive = play(&rig, 1 / 30.0, 30);
    close_rig(&rig);
    return alive;
}

TEST(any_zone_kills_even_the_fastest_particle_that_crosses_it_and_no_other) {
    for (int zone = 0; zone < SP_COUNT(ZONES); zone++) {
        sp_xyz within = ZONES[zone].within;
        assert_false(survives(ZONES[zone].text, within));
        assert_true(survives(ZONES[zone].text, (sp_xyz){within.x, 4.2F, within.z}));
    }
    assert_true(survives("{'DiscZone': [0, 0, 0, 1, 0, 0, 3, 1]}", (sp_xyz){0, 0.8F, 0}));
    assert_true(survives("{'SphereCapZone': [0, 0, 0, 1, 2, 60]}", (sp_xyz){0, 1.3F, 1}));
}

TEST(an_absolute_label_stays_and_a_relunit_one_follows) {
    static const char *const LABELS[] = {"'ship'", "'absolute ship'", "'relunit ship'",
                                         "'relunit self'"};
    for (int i = 0; i < SP_COUNT(LABELS); i++) {
        effect_rig rig;
        open_rig(&rig,
                 "{'source': {'npart': 1, 'delay': 1, 'offset': [0, 0, 2], 'zone': {'PointZone': "
                 "[[%s, 1, 0, 0]]}}}",
                 LABELS[i]);
        sp_fx_move(rig.fx, 5, (sp_xyz){100, 10, 0});
        sp_fx_move(rig.fx, SP_FX_SELF, (sp_xyz){0, 0, 0});
        const sp_fx_label labels[] = {{.name = "target"}, {.name = "ship", .mover = 5}, {0}};
        sp_fx_start(rig.fx, "e", labels, NULL);
        sp_fx_move(rig.fx, 5, (sp_xyz){200, 10, 0});
        sp_fx_move(rig.fx, SP_FX_SELF, (sp_xyz){300, 10, 0});
        assert_int_equal(play(&rig, 0.5, 60), 0);
        assert_int_equal(play(&rig, 1, 60), 1);
        sp_xyz wanted = {(float)sp_max(100 * i, 100) + UNIT, 10, 2 * UNIT};
        assert_near(distance(rig.particles->at, wanted), 0, 1e-3);
        close_rig(&rig);
    }
}

TEST(a_source_that_follows_the_viewer_waits_for_a_cursor_and_can_carry_its_particles) {
    effect_rig rig;
    open_rig(&rig,
             "{'source': {'npart': 1, 'attached': true, 'zone': {'PointZone': 'relunit self'}}}");
    start(&rig);
    assert_int_equal(play(&rig, 1, 60), 0);
    sp_fx_move(rig.fx, SP_FX_SELF, (sp_xyz){50, 60, 0});
    assert_int_equal(play(&rig, 0.1, 60), 1);
    sp_fx_move(rig.fx, SP_FX_SELF, (sp_xyz){-20, 5, 0});
    play(&rig, 0.1, 10);
    assert_near(distance(rig.particles->at, (sp_xyz){-20, 5, 0}), 0, 1e-3);
    close_rig(&rig);
}

TEST(a_fitted_source_fills_its_area) {
    effect_rig rig;
    open_rig(&rig, "{'source': {'npart': 100, 'size': 2, 'fit': ['zone', 'npart', 'size'],"
                   " 'zone': {'CubeZone': [-1, -1, 0, 2, 2, 0]}}}");
    sp_fx_start(rig.fx, "e", NULL, &(sp_fx_settings){.reach_x = 5 * UNIT, .reach_y = 2 * UNIT});
    assert_int_equal(read_particles(&rig), 1000);
    sp_xyz max = {0, 0, 0};
    for (int i = 0; i < rig.count; i++)
        max = (sp_xyz){fmaxf(max.x, rig.particles[i].at.x), fmaxf(max.y, rig.particles[i].at.y), 0};
    assert_near(distance(in_units(max), (sp_xyz){5, 2, 0}), 0, 0.05);
    assert_near(rig.particles->size, 10, 1e-4);
    close_rig(&rig);
}

RUN_TESTS(CASE(each_zones_samples_lie_inside_it_and_cover_it_evenly),
          CASE(any_zone_kills_even_the_fastest_particle_that_crosses_it_and_no_other),
          CASE(an_absolute_label_stays_and_a_relunit_one_follows),
          CASE(a_source_that_follows_the_viewer_waits_for_a_cursor_and_can_carry_its_particles),
          CASE(a_fitted_source_fills_its_area))
