/* `simd.h` for SSE4.1. */
#pragma once

#include <immintrin.h>

enum { LANES = 16 };
#include "server/engine/step/simd/vector_masks.h"

static inline lanes lanes_select(lane_mask mask, lanes yes, lanes no) {
    return (lanes)_mm_blendv_epi8((__m128i)no, (__m128i)yes, (__m128i)mask);
}

static inline lanes lanes_add_to_255(lanes a, lanes b) {
    return (lanes)_mm_adds_epu8((__m128i)a, (__m128i)b);
}

static inline lanes lanes_subtract_to_0(lanes a, lanes b) {
    return (lanes)_mm_subs_epu8((__m128i)a, (__m128i)b);
}

/* A rounded average shifts the set down and brings in a top bit. */
static inline lanes lanes_append_bit(lanes set, lane_mask member, lanes bit) {
    (void)bit;
    return (lanes)_mm_avg_epu8((__m128i)set, (__m128i)member);
}

static inline lanes lanes_tables(const uint8_t *base, const uint32_t *at) {
    return (lanes)_mm_loadu_si128((const void *)(base + at[0]));
}

static inline lanes lanes_look_up(lanes table, lanes index) {
    return (lanes)_mm_shuffle_epi8((__m128i)table, (__m128i)index);
}

static inline uint64_t mask_bits(lane_mask mask) {
    return (uint32_t)_mm_movemask_epi8((__m128i)mask);
}

static inline bool mask_any(lane_mask mask) {
    return mask_bits(mask) != 0;
}
