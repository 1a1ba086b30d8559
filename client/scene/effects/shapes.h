/* What a particle looks like at a point (u, v) of its square, which runs from -1 to 1. */
#pragma once

#include "client/scene/effects/engine.h"
#include "client/scene/effects/xyz.h"

/* How far a stretched particle trails behind itself, in cells. */
static inline float sp_fx_tail(const sp_fx_particle *particle) {
    if (particle->look->stretch == 0) return 0;
    sp_xyz level = {particle->velocity.x, particle->velocity.y, 0};
    return sp_fx_clamp(sp_xyz_length(level) * particle->look->stretch, 0, 256);
}

/* Smooths an edge over one pixel. `inside` is in pixels. */
static inline float sp_fx_edge(float inside) {
    return sp_fx_clamp(inside + 0.5F, 0, 1);
}

static inline float sp_fx_glow(float distance_squared) {
    float rest = sp_fx_max(1 - distance_squared, 0);
    return rest * rest * rest;
}

/* From 0 to 1. `radius` is in pixels. */
static inline float sp_fx_coverage(int shape, float u, float v, float radius) {
    float squared = u * u + v * v;
    float near = sp_fx_min(fabsf(u), fabsf(v));
    float far = sp_fx_max(fabsf(u), fabsf(v));
    switch (shape) {
    case SP_SHAPE_GLOW: return sp_fx_glow(squared);
    case SP_SHAPE_RING: {
        float half = 0.5F + radius / 80;
        return squared < 0.25F && radius > 4
                   ? 0
                   : sp_fx_edge(half - fabsf((1 - sqrtf(squared)) * radius - half));
    }
    case SP_SHAPE_BUBBLE:
        return sp_fx_edge((1 - sqrtf(squared)) * radius) *
               sp_fx_min(0.15F + 0.85F * squared * squared * squared, 1);
    case SP_SHAPE_SQUARE: return sp_fx_edge((1 - far) * radius);
    case SP_SHAPE_CROSS: return sp_fx_edge(sp_fx_min(1 - far, 0.27F - near) * radius);
    case SP_SHAPE_STAR: {
        float rest = sp_fx_max(1 - far, 0);
        float rays =
            sp_fx_edge((0.22F * rest * rest - near) * radius + 0.2F) * sp_fx_min(2 * rest, 1);
        return sp_fx_min(rays + 0.6F * sp_fx_glow(3 * squared), 1);
    }
    case SP_SHAPE_FLAKE: {
        float arm = sp_fx_min(fabsf(v), fabsf(0.5F * fabsf(v) - 0.866F * fabsf(u)));
        return sp_fx_edge(sp_fx_min(1 - sqrtf(squared), 0.17F - 0.08F * squared - arm) * radius);
    }
    case SP_SHAPE_CLOUD: { /* three puffs */
        float a = (u - 0.32F) * (u - 0.32F) + (v - 0.1F) * (v - 0.1F);
        float b = (u + 0.4F) * (u + 0.4F) + (v - 0.18F) * (v - 0.18F);
        float c = (u + 0.05F) * (u + 0.05F) + (v + 0.3F) * (v + 0.3F);
        return 0.75F * sp_fx_glow(2.2F * a) + 0.65F * sp_fx_glow(2.8F * b) +
               0.5F * sp_fx_glow(2.4F * c);
    }
    default: return sp_fx_edge((1 - sqrtf(squared)) * radius);
    }
}
