/* The part of `simd.h` for instruction sets whose masks are vectors of 0 and 255. */
#pragma once

typedef uint8_t lanes __attribute__((vector_size(LANES)));
typedef lanes lane_mask;

static inline lane_mask lanes_equal(lanes a, lanes b) {
    return (lane_mask)(a == b);
}

static inline lane_mask lanes_nonzero(lanes a) {
    return (lane_mask)(a != 0);
}

static inline lane_mask lanes_below(lanes a, lanes b) {
    return (lane_mask)(a < b);
}

static inline lane_mask lanes_have(lanes a, lanes bit) {
    return (lane_mask)((a & bit) == bit);
}

static inline lanes lanes_only(lane_mask mask, lanes value) {
    return mask & value;
}
