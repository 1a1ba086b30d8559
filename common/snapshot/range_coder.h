/* A binary range coder with adaptive odds. One call, `sp_code`, serves both directions, so a model
 * is written once and its encoder and decoder cannot drift apart. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Inlined into a caller whose direction is a constant, the other direction's code falls away. */
#define SP_CODER_INLINE static inline __attribute__((always_inline))

/* How likely a 1 is. All zeros means even odds, and nothing seen yet. */
typedef struct {
    int16_t lean; /* the chance in 65536ths, less a half */
    uint16_t seen;
} sp_odds;

typedef struct {
    bool decoding;
    uint32_t range;
    uint64_t value; /* encoding: the bottom of the range; decoding: the way from it to the code */
    const uint8_t *input;
    uint8_t *output;
    size_t used, size; /* past `size`, output is dropped and input reads as zeros */
} sp_coder;

SP_CODER_INLINE void sp_coder_shift(sp_coder *coder) {
    bool inside = coder->used < coder->size;
    if (coder->decoding) {
        coder->value = coder->value << 8 | (inside ? coder->input[coder->used] : 0);
    } else if (inside) {
        if (coder->value >> 32)
            for (size_t i = coder->used; i > 0 && ++coder->output[i - 1] == 0;)
                i--; /* the carry ripples into the bytes already written */
        coder->output[coder->used] = (uint8_t)(coder->value >> 24);
        coder->value = (uint32_t)(coder->value << 8);
    }
    coder->used++;
}

SP_CODER_INLINE sp_coder sp_encoder(uint8_t *output, size_t capacity) {
    return (sp_coder){.range = UINT32_MAX, .output = output, .size = capacity};
}

SP_CODER_INLINE sp_coder sp_decoder(const uint8_t *input, size_t size) {
    sp_coder coder = {.decoding = true, .range = UINT32_MAX, .input = input, .size = size};
    for (int i = 0; i < 4; i++)
        sp_coder_shift(&coder);
    return coder;
}

/* Ends the output with the one byte that puts it inside the range. Returns its size, or 0 if it
 * did not fit. */
SP_CODER_INLINE size_t sp_encoder_finish(sp_coder *coder) {
    coder->value += (1U << 24) - 1;
    sp_coder_shift(coder);
    return coder->used <= coder->size ? coder->used : 0;
}

/* Odds start afresh in every frame, so they must learn fast: they move half way to the first bit,
 * a quarter of the way to the next two, and so on down to a 128th. */
SP_CODER_INLINE void sp_odds_learn(sp_odds *odds, bool bit) {
    enum { SUREST = 32700, SETTLED = 126 };
    static const uint8_t SHIFTS[SETTLED + 1] = {
        [0 ... 1] = 1,   [2 ... 5] = 2,    [6 ... 13] = 3, [14 ... 29] = 4,
        [30 ... 61] = 5, [62 ... 125] = 6, [126] = 7};
    int goal = SUREST - (2 * SUREST & (bit - 1)); /* a branch here would be mispredicted */
    odds->lean = (int16_t)(odds->lean + ((goal - odds->lean) >> SHIFTS[odds->seen]));
    odds->seen += odds->seen < SETTLED;
}

/* Encodes `bit`, or ignores it and decodes one. Either way it returns the bit. */
SP_CODER_INLINE bool sp_code(sp_coder *coder, sp_odds *odds, bool bit) {
    uint32_t cut = (coder->range >> 16) * (uint32_t)(odds->lean + 32768);
    if (coder->decoding) bit = coder->value < cut;
    uint32_t below = cut & ((uint32_t)bit - 1);
    coder->value = coder->decoding ? coder->value - below : coder->value + below;
    coder->range = cut + ((coder->range - 2 * cut) & ((uint32_t)bit - 1));
    for (; coder->range < 1U << 24; coder->range <<= 8)
        sp_coder_shift(coder);
    sp_odds_learn(odds, bit);
    return bit;
}

/* Codes a number of `bits` bits, highest first, with 2^bits odds. */
SP_CODER_INLINE int sp_code_number(sp_coder *coder, sp_odds *odds, int bits, int number) {
    int node = 1;
    for (int i = bits - 1; i >= 0; i--)
        node = 2 * node + sp_code(coder, &odds[node], number >> i & 1);
    return node - (1 << bits);
}
