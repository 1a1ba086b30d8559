/* `simd.h` for AVX2. */
#pragma once

#include <immintrin.h>

enum { LANES = 32 };
#include "server/engine/step/simd/vector_masks.h"

static inline lanes lanes_select(lane_mask mask, lanes yes, lanes no) {
    return (lanes)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)mask);
}

static inline lanes lanes_add_to_255(lanes a, lanes b) {
    return (lanes)_mm256_adds_epu8((__m256i)a, (__m256i)b);
}

static inline lanes lanes_subtract_to_0(lanes a, lanes b) {
    return (lanes)_mm256_subs_epu8((__m256i)a, (__m256i)b);
}

/* A rounded average shifts the set down and brings in a top bit. */
static inline lanes lanes_append_bit(lanes set, lane_mask member, lanes bit) {
    (void)bit;
    return (lanes)_mm256_avg_epu8((__m256i)set, (__m256i)member);
}

static inline lanes lanes_tables(const uint8_t *base, const uint32_t *at) {
    return (lanes)_mm256_loadu2_m128i((const void *)(base + at[1]), (const void *)(base + at[0]));
}

static inline lanes lanes_look_up(lanes table, lanes index) {
    return (lanes)_mm256_shuffle_epi8((__m256i)table, (__m256i)index);
}

static inline uint64_t mask_bits(lane_mask mask) {
    return (uint32_t)_mm256_movemask_epi8((__m256i)mask);
}

static inline bool mask_any(lane_mask mask) {
    return mask_bits(mask) != 0;
}
