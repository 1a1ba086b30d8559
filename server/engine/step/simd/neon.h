/* `simd.h` for NEON on 64-bit Arm. */
#pragma once

#include <arm_neon.h>

enum { LANES = 16 };
#include "server/engine/step/simd/vector_masks.h"

static inline lanes lanes_select(lane_mask mask, lanes yes, lanes no) {
    return (lanes)vbslq_u8((uint8x16_t)mask, (uint8x16_t)yes, (uint8x16_t)no);
}

static inline lanes lanes_add_to_255(lanes a, lanes b) {
    return (lanes)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b);
}

static inline lanes lanes_subtract_to_0(lanes a, lanes b) {
    return (lanes)vqsubq_u8((uint8x16_t)a, (uint8x16_t)b);
}

/* A rounded average shifts the set down and brings in a top bit. */
static inline lanes lanes_append_bit(lanes set, lane_mask member, lanes bit) {
    (void)bit;
    return (lanes)vrhaddq_u8((uint8x16_t)set, (uint8x16_t)member);
}

static inline lanes lanes_tables(const uint8_t *base, const uint32_t *at) {
    return (lanes)vld1q_u8(base + at[0]);
}

static inline lanes lanes_look_up(lanes table, lanes index) {
    return (lanes)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)index);
}

static inline uint64_t mask_bits(lane_mask mask) {
    const lanes weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits = (uint8x16_t)(mask & weights);
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

static inline bool mask_any(lane_mask mask) {
    return vmaxvq_u32((uint32x4_t)mask) != 0;
}
