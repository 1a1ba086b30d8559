/* `simd.h` for AVX-512BW. */
#pragma once

#include <immintrin.h>

enum { LANES = 64 };
typedef uint8_t lanes __attribute__((vector_size(LANES)));
typedef __mmask64 lane_mask;

static inline lane_mask lanes_equal(lanes a, lanes b) {
    return _mm512_cmpeq_epi8_mask((__m512i)a, (__m512i)b);
}

static inline lane_mask lanes_nonzero(lanes a) {
    return _mm512_test_epi8_mask((__m512i)a, (__m512i)a);
}

static inline lane_mask lanes_below(lanes a, lanes b) {
    return _mm512_cmplt_epu8_mask((__m512i)a, (__m512i)b);
}

static inline lane_mask lanes_have(lanes a, lanes bit) {
    return _mm512_test_epi8_mask((__m512i)a, (__m512i)bit);
}

static inline lanes lanes_select(lane_mask mask, lanes yes, lanes no) {
    return (lanes)_mm512_mask_blend_epi8(mask, (__m512i)no, (__m512i)yes);
}

static inline lanes lanes_only(lane_mask mask, lanes value) {
    return lanes_select(mask, value, (lanes){0});
}

static inline lanes lanes_append_bit(lanes set, lane_mask member, lanes bit) {
    return (lanes)_mm512_mask_add_epi8((__m512i)set, member, (__m512i)set, (__m512i)bit);
}

static inline lanes lanes_add_to_255(lanes a, lanes b) {
    return (lanes)_mm512_adds_epu8((__m512i)a, (__m512i)b);
}

static inline lanes lanes_subtract_to_0(lanes a, lanes b) {
    return (lanes)_mm512_subs_epu8((__m512i)a, (__m512i)b);
}

static inline lanes lanes_tables(const uint8_t *base, const uint32_t *at) {
    __m512i tables = _mm512_castsi128_si512(_mm_loadu_si128((const void *)(base + at[0])));
    tables = _mm512_inserti32x4(tables, _mm_loadu_si128((const void *)(base + at[1])), 1);
    tables = _mm512_inserti32x4(tables, _mm_loadu_si128((const void *)(base + at[2])), 2);
    return (lanes)_mm512_inserti32x4(tables, _mm_loadu_si128((const void *)(base + at[3])), 3);
}

static inline lanes lanes_look_up(lanes table, lanes index) {
    return (lanes)_mm512_shuffle_epi8((__m512i)table, (__m512i)index);
}

static inline uint64_t mask_bits(lane_mask mask) {
    return mask;
}

static inline bool mask_any(lane_mask mask) {
    return mask != 0;
}
