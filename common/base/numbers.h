/* Integer arithmetic that gives the same answer on every machine. */
#pragma once

#include <stdint.h>

#define SP_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Times are nanoseconds on a clock that never goes back. */
typedef int64_t sp_time;
#define SP_MILLISECOND ((sp_time)1000000)
#define SP_SECOND ((sp_time)1000000000)
#define SP_NEVER INT64_MAX

static inline int sp_min(int a, int b) {
    return a < b ? a : b;
}

static inline int sp_max(int a, int b) {
    return a > b ? a : b;
}

static inline int sp_clamp(int value, int low, int high) {
    return sp_min(sp_max(value, low), high);
}

static inline int sp_divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

static inline sp_time sp_min64(sp_time a, sp_time b) {
    return a < b ? a : b;
}

static inline sp_time sp_max64(sp_time a, sp_time b) {
    return a > b ? a : b;
}

/* The index of the lowest set bit. `bits` must not be zero. */
static inline int sp_lowest_bit(uint64_t bits) {
    return __builtin_ctzll(bits);
}

/* The square root, rounded down. */
static inline uint32_t sp_square_root(uint64_t value) {
    uint32_t root = 0;
    for (uint32_t bit = 1U << (63 - __builtin_clzll(value | 1)) / 2; bit; bit >>= 1)
        if ((uint64_t)(root | bit) * (root | bit) <= value) root |= bit;
    return root;
}

/* Scrambles a number: the finaliser of SplitMix64. All chance in Spate comes from this. */
static inline uint64_t sp_mix(uint64_t value) {
    value += 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

/* The next number below `bound` from the sequence that `state` seeds. */
static inline uint32_t sp_random(uint64_t *state, uint32_t bound) {
    *state = sp_mix(*state);
    return (uint32_t)((*state >> 32) * bound >> 32);
}
