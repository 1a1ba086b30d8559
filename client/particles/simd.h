/* Four numbers at once, in the compiler's own vectors: SSE2, NEON or WebAssembly's SIMD. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum { SP_FX_LANES = 4 };

typedef float sp_floats __attribute__((vector_size(16)));
typedef uint32_t sp_words __attribute__((vector_size(16)));
typedef int32_t sp_truths __attribute__((vector_size(16))); /* what comparisons give: -1 or 0 */

static inline sp_floats sp_floats_all(float value) {
    return (sp_floats){value, value, value, value};
}

static inline sp_floats sp_floats_choose(sp_truths test, sp_floats yes, sp_floats no) {
    return (sp_floats)((test & (sp_truths)yes) | (~test & (sp_truths)no));
}

static inline sp_floats sp_floats_min(sp_floats a, sp_floats b) {
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    return sp_floats_choose(a < b, a, b);
#endif
}

static inline sp_floats sp_floats_max(sp_floats a, sp_floats b) {
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    return sp_floats_choose(a > b, a, b);
#endif
}

/* Without its sign. */
static inline sp_floats sp_floats_size(sp_floats a) {
    return (sp_floats)((sp_truths)a & INT32_MAX);
}

static inline sp_floats sp_floats_root(sp_floats a) {
#ifdef __SSE__
    return __builtin_ia32_sqrtps(a);
#elif defined(__wasm_simd128__)
    return __builtin_wasm_sqrt_f32x4(a);
#else
    return (sp_floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

/* Bit N is lane N. */
static inline uint32_t sp_truths_bits(sp_truths test) {
#ifdef __SSE__
    return (uint32_t)__builtin_ia32_movmskps((sp_floats)test);
#elif defined(__wasm_simd128__)
    return (uint32_t)__builtin_wasm_bitmask_i32x4(test);
#else
    return (uint32_t)((test[0] & 1) | (test[1] & 2) | (test[2] & 4) | (test[3] & 8));
#endif
}
