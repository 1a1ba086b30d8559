/* Sixteen bytes at once, in whatever vector instructions the compiler has: SSE2, NEON or
 * WebAssembly's. A comparison gives 0 or 255 in each lane. Any address will do for a load. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lanes are read low byte first");

#define SP_LANES_INLINE static inline __attribute__((always_inline))

/* Builds a function a second time for processors with AVX2, whose encoding needs fewer
 * instructions. The loader picks one, before the thread sanitizer is ready for it. */
#if defined(__x86_64__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define SP_LANES_CLONED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define SP_LANES_CLONED
#endif

enum { SP_LANES = 16 };
typedef uint8_t sp_lanes __attribute__((vector_size(SP_LANES), aligned(1), may_alias));
typedef int16_t sp_lanes16 __attribute__((vector_size(SP_LANES), aligned(1), may_alias));
typedef uint32_t sp_lanes32 __attribute__((vector_size(SP_LANES), aligned(1), may_alias));
typedef uint64_t sp_lanes64 __attribute__((vector_size(SP_LANES), aligned(1), may_alias));

#ifdef __clang__
#define SP_SHUFFLE(type, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SP_SHUFFLE(type, a, b, ...) __builtin_shuffle(a, b, (type){__VA_ARGS__})
#endif

SP_LANES_INLINE sp_lanes sp_lanes_load(const void *bytes) {
    return *(const sp_lanes *)bytes;
}

SP_LANES_INLINE void sp_lanes_store(void *bytes, sp_lanes value) {
    *(sp_lanes *)bytes = value;
}

SP_LANES_INLINE sp_lanes sp_lanes_nonzero(sp_lanes value) {
    return (sp_lanes)(value != 0);
}

SP_LANES_INLINE sp_lanes sp_lanes_choose(sp_lanes mask, sp_lanes yes, sp_lanes no) {
    return (yes & mask) | (no & ~mask);
}

SP_LANES_INLINE bool sp_lanes_any(sp_lanes value) {
    return ((sp_lanes64)value)[0] | ((sp_lanes64)value)[1];
}

/* A bit for each lane of a comparison. */
SP_LANES_INLINE uint32_t sp_lanes_bits(sp_lanes mask) {
#if defined(__SSE2__)
    return (uint32_t)__builtin_ia32_pmovmskb128((char __attribute__((vector_size(SP_LANES))))mask);
#elif defined(__wasm_simd128__)
    return __builtin_wasm_bitmask_i8x16((signed char __attribute__((vector_size(SP_LANES))))mask);
#else
    sp_lanes64 ones = (sp_lanes64)(mask & 1);
    const uint64_t gather = 0x0102040810204080U;
    return (uint32_t)(ones[0] * gather >> 56 | ones[1] * gather >> 56 << 8);
#endif
}

/* The even lanes of `a`, and then those of `b`. */
SP_LANES_INLINE sp_lanes sp_lanes_even(sp_lanes a, sp_lanes b) {
    return SP_SHUFFLE(sp_lanes, a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
}

/* Two comparisons of eight lanes as one of sixteen. */
SP_LANES_INLINE sp_lanes sp_lanes_join_masks(sp_lanes16 a, sp_lanes16 b) {
#if defined(__SSE2__)
    return (sp_lanes)__builtin_ia32_packsswb128(a, b);
#elif defined(__wasm_simd128__)
    return (sp_lanes)__builtin_wasm_narrow_s_i8x16_i16x8(a, b);
#else
    return sp_lanes_even((sp_lanes)a, (sp_lanes)b);
#endif
}

/* The lanes of the first half of each, or of the second, in turn. */
SP_LANES_INLINE sp_lanes sp_lanes_zip(sp_lanes a, sp_lanes b, int half) {
    return half
               ? SP_SHUFFLE(sp_lanes, a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30,
                            15, 31)
               : SP_SHUFFLE(sp_lanes, a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

/* Each lane takes the value of the one to its left; the first keeps its own. */
SP_LANES_INLINE sp_lanes sp_lanes_from_left(sp_lanes value) {
    const sp_lanes none = {0};
    const sp_lanes first = {255};
    return (value & first) | SP_SHUFFLE(sp_lanes, none, value, 15, 16, 17, 18, 19, 20, 21, 22, 23,
                                        24, 25, 26, 27, 28, 29, 30);
}

SP_LANES_INLINE sp_lanes sp_lanes_from_right(sp_lanes value) {
    const sp_lanes none = {0};
    const sp_lanes last = (sp_lanes)(sp_lanes64){0, (uint64_t)255 << 56};
    return (value & last) |
           SP_SHUFFLE(sp_lanes, value, none, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
}

/* The bytes to the left, above, to the right and below those at (x, y) of a square. One that would
 * lie outside the square is the byte itself. */
SP_LANES_INLINE void sp_lanes_neighbours(const uint8_t *square, int side, int x, int y,
                                         sp_lanes near[4]) {
    const uint8_t *at = square + (ptrdiff_t)y * side + x;
    near[0] = x ? sp_lanes_load(at - 1) : sp_lanes_from_left(sp_lanes_load(at));
    near[1] = sp_lanes_load(y ? at - side : at);
    near[2] = x + SP_LANES < side ? sp_lanes_load(at + 1) : sp_lanes_from_right(sp_lanes_load(at));
    near[3] = sp_lanes_load(y + 1 < side ? at + side : at);
}
