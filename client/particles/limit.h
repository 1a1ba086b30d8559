/* `sp_clamp` for floats. */
#pragma once

/* Also turns NaN into `low`. */
static inline float sp_limit(float value, float low, float high) {
    if (value > high) return high;
    return value > low ? value : low;
}
