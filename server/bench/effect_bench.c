#include "server/bench/effect_bench.h"

#include "client/particles/collision_lines.h"
#include "client/particles/engine.h"
#include "client/particles/xyz.h"

#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 480 };

static const float FRAME = 1.0F / SP_BENCH_FRAME_RATE;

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

static bool time_updates(int particles, int frames, sp_time (*thread_time)(void),
                         sp_effect_figures *found) {
    sp_effect effect = {.name = "fountain", .layer_count = 1, .layers = {FOUNTAIN}};
    effect.layers[0].source.npart = (float)particles;
    sp_effect_set set = {.effect_count = 1, .effects = &effect};
    sp_fx *fx = sp_fx_create(particles);
    plain_particle *plain = calloc((size_t)particles, sizeof *plain);
    bool ready = fx && plain;
    if (ready) {
        sp_fx_reset(fx, &set, NULL, (sp_xyz){0, 0, 0});
        sp_fx_start(fx, effect.name, NULL, NULL);
        sp_fx_visit(fx, false, copy_particle, &(plain_particle *){plain});
        found->baseline_alive = sp_fx_count(fx);
        sp_time start = thread_time();
        for (int frame = 0; frame < frames; frame++)
            sp_fx_advance(fx, FRAME);
        sp_time middle = thread_time();
        for (int frame = 0; frame < frames; frame++)
            found->baseline_alive = update_plainly(effect.layers, plain, found->baseline_alive);
        found->update_ms = (double)(middle - start) / SP_MILLISECOND / frames;
        found->baseline_ms = (double)(thread_time() - middle) / SP_MILLISECOND / frames;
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
static bool time_collisions(sp_time (*thread_time)(void), sp_effect_figures *found) {
    sp_fx_line walls[SP_BENCH_WALLS];
    sp_fx_line *paths = malloc(SP_BENCH_PATHS * sizeof *paths);
    uint64_t chance = 1;
    scatter(walls, SP_BENCH_WALLS, (sp_effect_range){10, 60}, &chance);
    sp_fx_tree tree;
    if (!paths || !sp_fx_tree_build(&tree, walls, SP_BENCH_WALLS)) {
        free(paths);
        return false;
    }
    scatter(paths, SP_BENCH_PATHS, (sp_effect_range){0, 300 * FRAME}, &chance);
    sp_time start = thread_time();
    for (int i = 0; i < SP_BENCH_PATHS; i++) {
        sp_fx_contact first = {.share = 2};
        int tested = sp_fx_tree_search(&tree, paths[i], &first);
        found->tests += (double)tested / SP_BENCH_PATHS;
        found->max_tests = sp_max(found->max_tests, tested);
        found->hits += first.share <= 1;
    }
    sp_time middle = thread_time();
    for (int i = 0; i < SP_BENCH_PATHS; i++) {
        sp_fx_contact first = {.share = 2};
        for (int j = 0; j < SP_BENCH_WALLS; j++)
            sp_fx_line_test(walls[j], paths[i], &first);
        found->brute_hits += first.share <= 1;
    }
    found->tree_ns = (double)(middle - start) / SP_BENCH_PATHS;
    found->brute_ns = (double)(thread_time() - middle) / SP_BENCH_PATHS;
    sp_fx_tree_destroy(&tree);
    free(paths);
    return true;
}

bool sp_effect_bench_run(int particles, int frames, sp_time (*thread_time)(void),
                         sp_effect_figures *found) {
    *found = (sp_effect_figures){0};
    return time_updates(particles, frames, thread_time, found) &&
           time_collisions(thread_time, found);
}
