/* A binary arithmetic coder with odds that adapt. One function both writes and reads, so that a
 * model is written once. */
#pragma once

#include "server/replay/byte_buffer.h"

/* The odds of one kind of bit. All zero is even odds. */
typedef struct {
    int16_t lean;   /* the chance of a 1, in 65,536ths, less a half */
    uint16_t count; /* of the bits seen, up to SP_ODDS_MEMORY */
} sp_odds;

enum { SP_ODDS_MEMORY = 254 };

typedef struct {
    sp_byte_buffer *output; /* NULL if it reads */
    sp_bytes input;         /* what is left; past its end come zeros */
    uint32_t low, high, code;
} sp_bit_coder;

static inline uint8_t sp_bit_coder_next_byte(sp_bit_coder *coder) {
    if (!coder->input.size) return 0;
    coder->input.size--;
    return *coder->input.data++;
}

static inline sp_bit_coder sp_bit_coder_writing(sp_byte_buffer *output) {
    return (sp_bit_coder){.output = output, .high = UINT32_MAX};
}

static inline sp_bit_coder sp_bit_coder_reading(sp_bytes input) {
    sp_bit_coder coder = {.input = input, .high = UINT32_MAX};
    for (int i = 0; i < 4; i++)
        coder.code = coder.code << 8 | sp_bit_coder_next_byte(&coder);
    return coder;
}

/* Writes `bit` and returns it, or else returns the bit that it reads. */
static inline __attribute__((always_inline)) bool sp_code_bit(sp_bit_coder *coder, sp_odds *odds,
                                                              bool bit) {
    uint32_t chance = (uint32_t)(odds->lean + 32768);
    uint32_t middle = coder->low + (uint32_t)((uint64_t)(coder->high - coder->low) * chance >> 16);
    if (!coder->output) bit = coder->code <= middle;
    coder->high = bit ? middle : coder->high;
    coder->low = bit ? coder->low : middle + 1;
    int error = (bit ? 32767 : -32767) - odds->lean;
    if (odds->count < SP_ODDS_MEMORY)
        odds->lean = (int16_t)(odds->lean + error / (odds->count++ + 2));
    else
        odds->lean = (int16_t)(odds->lean + error / (SP_ODDS_MEMORY + 2));
    while (coder->low >> 24 == coder->high >> 24) {
        if (coder->output)
            sp_put_fixed(coder->output, coder->low >> 24, 1);
        else
            coder->code = coder->code << 8 | sp_bit_coder_next_byte(coder);
        coder->low <<= 8;
        coder->high = coder->high << 8 | 255;
    }
    return bit;
}

/* The same for a byte, high bit first. Each bit has odds of its own for the bits before it. */
static inline __attribute__((always_inline)) uint8_t sp_code_byte(sp_bit_coder *coder,
                                                                  sp_odds tree[256], uint8_t byte) {
    unsigned node = 1;
    for (int bit = 7; bit >= 0; bit--)
        node = 2 * node + sp_code_bit(coder, &tree[node], byte >> bit & 1);
    return (uint8_t)node;
}

/* After the last bit that is written. */
static inline void sp_bit_coder_finish(sp_bit_coder *coder) {
    sp_put_fixed(coder->output, (coder->low >> 24) + 1, 1);
}
