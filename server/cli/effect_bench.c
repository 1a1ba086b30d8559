#include "server/cli/effect.h"

#include "client/particles/xyz.h"
#include "common/text/text.h"
#include "server/runtime/clock.h"

#include <stdlib.h>

enum { SEGMENTS = 200, PATHS = 20000, WIDTH = 640, HEIGHT = 480 };

static const float FRAME = 1.0F / 60;

typedef struct {
    int particles, frames;
    bool json;
} options;

static const sp_option OPTIONS[] = {
    {.name = "particles",
     .kind = SP_OPTION_NUMBER,
     .offset = offsetof(options, particles),
     .value_name = "N",
     .default_value = "200,000",
     .min = 1,
     .max = SP_EFFECT_MAX_NUMBER,
     .help = "how many to update"},
    {.name = "frames",
     .kind = SP_OPTION_NUMBER,
     .offset = offsetof(options, frames),
     .value_name = "N",
     .default_value = "600",
     .min = 1,
     .max = 3600,
     .help = "how many 60 Hz frames to time"},
    SP_JSON_OPTION(options),
    {0},
};

typedef struct {
    double update_ms, baseline_ms;
    double tests, tree_ns, brute_ns;
    int max_tests, hits, brute_hits, alive, baseline_alive;
} figures;

/* A fountain that ages, moves, accelerates, drifts and has a death zone. It rises, and outlives the
 * benchmark, so that every frame has all of its particles. */
static const sp_effect_layer FOUNTAIN = {
    .source = {.size = {1, 2}, .offset = {0, 0, 0.5F}},
    .zone = {.kind = SP_ZONE_CAP, .radius = {0.4F, 0.7F}, .opening = 75},
    .death_zone = {.kind = SP_ZONE_CUBE, .origin.at = {-40, -40, 0}, .first = {80, 80, -4}},
    .spawn = {.lifetime = {100, 200}, .mass = {1, 1}, .radial_speed = {1, 3}},
    .motion = {.moves = true, .ages = true, .push = {0, 0, 0.4F}, .drift = {0.2F, 0.2F, 0.2F}}};

/* The baseline: the same work and the same fields, one struct and one particle at a time. */
typedef struct {
    sp_xyz at, velocity;
    float age, lifetime, free, lightness;
    uint32_t seed;
} plain_particle;

static void copy_particle(void *context, const sp_fx_particle *particle) {
    plain_particle **next = context;
    *(*next)++ = (plain_particle){sp_xyz_scale(particle->at, 1.0F / SP_EFFECT_UNIT),
                                  sp_xyz_scale(particle->velocity, 1.0F / SP_EFFECT_UNIT),
                                  .lifetime = 100,
                                  .free = 1,
                                  .lightness = 1,
                                  .seed = (uint32_t)(particle->size * 1e6F)};
}

static bool between(float value, float corner, float extent) {
    return fabsf(value - corner - extent / 2) <= fabsf(extent) / 2;
}

static int update_plainly(const sp_effect_layer *layer, plain_particle *particles, int count) {
    const sp_effect_zone *death = &layer->death_zone;
    for (int i = 0; i < count; i++) {
        plain_particle *each = &particles[i];
        uint32_t bits = each->seed = each->seed * 1664525 + 1013904223;
        sp_xyz chance = {(float)(bits >> 22) / 512 - 1, (float)(bits >> 12 & 1023) / 512 - 1,
                         (float)(bits >> 2 & 1023) / 512 - 1};
        sp_xyz push = sp_xyz_add(layer->motion.push, sp_xyz_multiply(layer->motion.drift, chance));
        float time = FRAME * each->free;
        each->at =
            sp_xyz_along(sp_xyz_along(each->at, each->velocity, time), push, time * time / 2);
        each->velocity = sp_xyz_along(each->velocity, push, time);
        each->age += FRAME;
        if (each->age >= each->lifetime ||
            (between(each->at.x, death->origin.at.x, death->first.x) &&
             between(each->at.y, death->origin.at.y, death->first.y) &&
             between(each->at.z, death->origin.at.z, death->first.z)))
            particles[i--] = particles[--count];
    }
    return count;
}

static bool time_updates(const options *chosen, figures *found) {
    sp_effect effect = {.name = "fountain", .layer_count = 1, .layers = {FOUNTAIN}};
    effect.layers[0].source.npart = (float)chosen->particles;
    sp_effect_set set = {.effect_count = 1, .effects = &effect};
    sp_fx *fx = sp_fx_create(chosen->particles);
    plain_particle *plain = calloc((size_t)chosen->particles, sizeof *plain);
    bool ready = fx && plain;
    if (ready) {
        sp_fx_reset(fx, &set, NULL, (sp_xyz){0, 0, 0});
        sp_fx_start(fx, effect.name, NULL, NULL);
        sp_fx_visit(fx, false, copy_particle, &(plain_particle *){plain});
        found->baseline_alive = sp_fx_count(fx);
        sp_time start = sp_clock_thread_time();
        for (int frame = 0; frame < chosen->frames; frame++)
            sp_fx_advance(fx, FRAME);
        sp_time middle = sp_clock_thread_time();
        for (int frame = 0; frame < chosen->frames; frame++)
            found->baseline_alive = update_plainly(effect.layers, plain, found->baseline_alive);
        found->update_ms = (double)(middle - start) / SP_MILLISECOND / chosen->frames;
        found->baseline_ms =
            (double)(sp_clock_thread_time() - middle) / SP_MILLISECOND / chosen->frames;
        found->alive = sp_fx_count(fx);
    }
    sp_fx_destroy(fx);
    free(plain);
    return ready;
}

static void scatter(sp_fx_line *segments, int count, sp_effect_range length, uint64_t *chance) {
    for (int i = 0; i < count; i++) {
        float x = WIDTH * sp_fx_chance(chance);
        float y = HEIGHT * sp_fx_chance(chance);
        sp_xyz way = sp_xyz_heading(SP_FX_TURN * sp_fx_chance(chance));
        way = sp_xyz_scale(way, sp_fx_pick(length, chance));
        segments[i] = (sp_fx_line){x, y, x + way.x, y + way.y};
    }
}

/* Walls of 10 to 60 cells, and one frame's path at up to 300 cells a second. */
static bool time_collisions(figures *found) {
    sp_fx_line walls[SEGMENTS];
    sp_fx_line *paths = malloc(PATHS * sizeof *paths);
    uint64_t chance = 1;
    scatter(walls, SEGMENTS, (sp_effect_range){10, 60}, &chance);
    sp_fx_tree tree;
    if (!paths || !sp_fx_tree_build(&tree, walls, SEGMENTS)) {
        free(paths);
        return false;
    }
    scatter(paths, PATHS, (sp_effect_range){0, 300 * FRAME}, &chance);
    sp_time start = sp_clock_thread_time();
    for (int i = 0; i < PATHS; i++) {
        sp_fx_contact first = {.share = 2};
        int tested = sp_fx_tree_search(&tree, paths[i], &first);
        found->tests += (double)tested / PATHS;
        found->max_tests = sp_max(found->max_tests, tested);
        found->hits += first.share <= 1;
    }
    sp_time middle = sp_clock_thread_time();
    for (int i = 0; i < PATHS; i++) {
        sp_fx_contact first = {.share = 2};
        for (int j = 0; j < SEGMENTS; j++)
            sp_fx_line_test(walls[j], paths[i], &first);
        found->brute_hits += first.share <= 1;
    }
    found->tree_ns = (double)(middle - start) / PATHS;
    found->brute_ns = (double)(sp_clock_thread_time() - middle) / PATHS;
    sp_fx_tree_destroy(&tree);
    free(paths);
    return true;
}

static void print_text(const figures *found) {
    printf("Processor time of one thread.\nUpdating %s particles:\n",
           sp_grouped(found->alive).text);
    printf("  structure of arrays, SIMD  %6.2f ms, %4.1f%% of a 60 Hz frame\n", found->update_ms,
           found->update_ms / FRAME / 10);
    printf("  array of structs, scalar   %6.2f ms, %4.1f%%\n", found->baseline_ms,
           found->baseline_ms / FRAME / 10);
    printf("Colliding %s particles with %d segments:\n", sp_grouped(PATHS).text, SEGMENTS);
    printf("  quadtree     %6.2f tests a particle (%d at worst), %4.0f ns, %d hits\n", found->tests,
           found->max_tests, found->tree_ns, found->hits);
    printf("  brute force  %6d tests a particle, %4.0f ns, %d hits\n", SEGMENTS, found->brute_ns,
           found->brute_hits);
}

int sp_effect_bench_main(char **arguments) {
    options chosen = {0};
    const sp_option_group groups[] = {{"Options", OPTIONS, &chosen}, {0}};
    sp_command_line line = {"effect bench [OPTIONS]",
                            "Times the particle update and the wall collider on one thread. The\n"
                            "baselines are a scalar array of structs, and testing every segment.",
                            groups, NULL};
    int status;
    if (!sp_cli_parse(&line, arguments, &status)) return status;
    figures found = {0};
    if (!time_updates(&chosen, &found) || !time_collisions(&found))
        return sp_cli_fail(SP_EXIT_FAILED, &(sp_error){"out of memory."});
    if (chosen.json)
        sp_cli_print_json(json_pack(
            "{si si sf sf si sf si sf sf si si}", "particles", found.alive, "baseline_particles",
            found.baseline_alive, "update_ms", found.update_ms, "baseline_update_ms",
            found.baseline_ms, "segments", SEGMENTS, "tests_per_particle", found.tests,
            "most_tests", found.max_tests, "collide_ns", found.tree_ns, "baseline_collide_ns",
            found.brute_ns, "hits", found.hits, "baseline_hits", found.brute_hits));
    else
        print_text(&found);
    return SP_EXIT_DONE;
}
