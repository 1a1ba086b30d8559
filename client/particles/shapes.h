/* What a particle looks like at four points (u, v) of its square, which runs from -1 to 1. */
#pragma once

#include "client/particles/engine.h"
#include "client/particles/simd.h"
#include "client/particles/xyz.h"

/* How far a stretched particle trails behind itself, in cells. */
static inline float sp_fx_tail(const sp_fx_particle *particle) {
    if (particle->appearance->stretch == 0) return 0;
    sp_xyz level = {particle->velocity.x, particle->velocity.y, 0};
    return sp_limit(sp_xyz_length(level) * particle->appearance->stretch, 0, 256);
}

/* How thick a ring is, in pixels. */
static inline float sp_fx_rim(float radius) {
    return 1 + radius / 40;
}

static inline sp_floats sp_fx_share(sp_floats value) {
    return sp_floats_min(sp_floats_max(value, sp_floats_all(0)), sp_floats_all(1));
}

/* Smooths an edge over one pixel. `inside` is in pixels. */
static inline sp_floats sp_fx_edge(sp_floats inside) {
    return sp_fx_share(inside + 0.5F);
}

/* `tightness` is 1 for a glow that reaches the square's sides. */
static inline sp_floats sp_fx_glow(sp_floats u, sp_floats v, float tightness) {
    sp_floats rest = sp_floats_max(1 - (u * u + v * v) * tightness, sp_floats_all(0));
    return rest * rest * rest;
}

/* From 0 to 1. `radius` is in pixels. */
static inline sp_floats sp_fx_coverage(int shape, sp_floats u, sp_floats v, float radius) {
    if (shape == SP_SHAPE_GLOW) return sp_fx_glow(u, v, 1);
    sp_floats squared = u * u + v * v;
    sp_floats inside = 1 - sp_floats_root(squared);
    sp_floats near = sp_floats_min(sp_floats_size(u), sp_floats_size(v));
    sp_floats rest = 1 - sp_floats_max(sp_floats_size(u), sp_floats_size(v));
    switch (shape) {
    case SP_SHAPE_RING:
        return sp_fx_edge(sp_floats_min(inside * radius, sp_fx_rim(radius) - inside * radius));
    case SP_SHAPE_BUBBLE:
        return sp_fx_edge(inside * radius) *
               sp_fx_share(0.15F + 0.85F * squared * squared * squared);
    case SP_SHAPE_SQUARE: return sp_fx_edge(rest * radius);
    case SP_SHAPE_CROSS: return sp_fx_edge(sp_floats_min(rest, 0.27F - near) * radius);
    case SP_SHAPE_STAR: {
        sp_floats rays = sp_fx_edge((0.22F * rest * rest - near) * radius + 0.2F);
        return sp_fx_share(rays * sp_fx_share(2 * rest) + 0.6F * sp_fx_glow(u, v, 3));
    }
    case SP_SHAPE_FLAKE: {
        sp_floats slanted = sp_floats_size(0.5F * sp_floats_size(v) - 0.866F * sp_floats_size(u));
        sp_floats arm = sp_floats_min(sp_floats_size(v), slanted);
        return sp_fx_edge(sp_floats_min(inside, 0.17F - 0.08F * squared - arm) * radius);
    }
    case SP_SHAPE_CLOUD: /* three puffs */
        return sp_fx_share(0.75F * sp_fx_glow(u - 0.32F, v - 0.1F, 2.2F) +
                           0.65F * sp_fx_glow(u + 0.4F, v - 0.18F, 2.8F) +
                           0.5F * sp_fx_glow(u + 0.05F, v + 0.3F, 2.4F));
    default: return sp_fx_edge(inside * radius);
    }
}
