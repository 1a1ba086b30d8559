/* Arithmetic on points and directions, and random numbers. */
#pragma once

#include "client/particles/limit.h"
#include "common/base/numbers.h"
#include "common/effect/effect.h"

#include <math.h>

#define SP_FX_TURN 6.28318530717958647692F
#define SP_FX_DEGREE (SP_FX_TURN / 360)

static inline sp_xyz sp_xyz_add(sp_xyz a, sp_xyz b) {
    return (sp_xyz){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline sp_xyz sp_xyz_subtract(sp_xyz a, sp_xyz b) {
    return (sp_xyz){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sp_xyz sp_xyz_scale(sp_xyz a, float factor) {
    return (sp_xyz){a.x * factor, a.y * factor, a.z * factor};
}

static inline sp_xyz sp_xyz_multiply(sp_xyz a, sp_xyz b) {
    return (sp_xyz){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* `from`, plus `amount` times `direction`. */
static inline sp_xyz sp_xyz_along(sp_xyz from, sp_xyz direction, float amount) {
    return sp_xyz_add(from, sp_xyz_scale(direction, amount));
}

static inline sp_xyz sp_xyz_between(sp_xyz a, sp_xyz b, float share) {
    return sp_xyz_along(a, sp_xyz_subtract(b, a), share);
}

static inline float sp_xyz_dot(sp_xyz a, sp_xyz b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sp_xyz sp_xyz_cross(sp_xyz a, sp_xyz b) {
    return (sp_xyz){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float sp_xyz_length(sp_xyz a) {
    return sqrtf(sp_xyz_dot(a, a));
}

/* Of length 1. With no direction to keep, it points up. */
static inline sp_xyz sp_xyz_unit(sp_xyz a) {
    float length = sp_xyz_length(a);
    return length > 1e-12F ? sp_xyz_scale(a, 1 / length) : (sp_xyz){0, 0, 1};
}

/* The level direction at an angle in radians, clockwise on the screen from the right. Worked out
 * in doubles, so that every C library rounds to the same floats. */
static inline sp_xyz sp_xyz_heading(double angle) {
    return (sp_xyz){(float)cos(angle), (float)sin(angle), 0};
}

/* These two give `b` for what is not a number. */
static inline float sp_fx_min(float a, float b) {
    return a < b ? a : b;
}

static inline float sp_fx_max(float a, float b) {
    return a > b ? a : b;
}

static inline float sp_fx_mix(float a, float b, float share) {
    return a + (b - a) * share;
}

/* The next number from 0 up to 1 of the sequence that `state` seeds. */
static inline float sp_fx_chance(uint64_t *state) {
    return (float)sp_random(state, 1 << 24) / (1 << 24);
}

static inline float sp_fx_pick(sp_effect_range range, uint64_t *state) {
    return sp_fx_mix(range.min, range.max, sp_fx_chance(state));
}
