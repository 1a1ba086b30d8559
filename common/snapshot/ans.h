/* Symbols to bytes and back: range asymmetric numeral systems (rANS), with the fixed model.
 * Two states take turns, so that the processor works on two symbols at once. */
#pragma once

#include "common/base/numbers.h"
#include "common/snapshot/lanes.h"
#include "common/snapshot/model.h"

#include <string.h>

enum { SP_ANS_MIN_STATE = 1 << 16, SP_ANS_STATE_BYTES = 8 };

/* An entry is a context times SP_SYMBOLS, plus a symbol. It overwrites the entries.
 * Returns how many bytes it wrote. */
size_t sp_ans_encode(uint16_t *entries, size_t count, uint8_t *output);

/* It reads nothing outside its input, however many symbols are asked of it. */
typedef struct {
    uint32_t state, other_state;
    const uint8_t *input;
    size_t size, used;
} sp_ans_decoder;

/* `size` must be at least SP_ANS_STATE_BYTES. */
SP_LANES_INLINE sp_ans_decoder sp_ans_decoder_start(const uint8_t *input, size_t size) {
    uint32_t states[2];
    memcpy(states, input, sizeof states);
    return (sp_ans_decoder){states[0], states[1], input, size, SP_ANS_STATE_BYTES};
}

/* The total of the frequencies before an entry's. Each row ends in SP_FREQUENCY_TOTAL. */
SP_LANES_INLINE uint32_t sp_ans_start(const uint16_t *total) {
    return total[-1] % SP_FREQUENCY_TOTAL;
}

SP_LANES_INLINE int sp_ans_decode(sp_ans_decoder *decoder, int context) {
    const uint16_t *totals = SP_MODEL + (size_t)(1 + context) * SP_SYMBOLS;
    uint32_t slot = decoder->state % SP_FREQUENCY_TOTAL;
    sp_lanes16 low = (sp_lanes16)sp_lanes_load(totals) > (int16_t)slot;
    sp_lanes16 high = (sp_lanes16)sp_lanes_load(totals + SP_SYMBOLS / 2) > (int16_t)slot;
    int symbol = __builtin_ctz(sp_lanes_bits(sp_lanes_join_masks(low, high)));
    uint32_t start = sp_ans_start(totals + symbol);
    uint32_t state =
        (totals[symbol] - start) * (decoder->state >> SP_FREQUENCY_BITS) + slot - start;

    /* Whether a word is needed is as good as random, so there is no branch on it. */
    uint16_t word;
    size_t last = decoder->size - sizeof word;
    memcpy(&word, decoder->input + (decoder->used < last ? decoder->used : last), sizeof word);
    uint32_t needed = -(uint32_t)(state < SP_ANS_MIN_STATE);
    decoder->used += needed & sizeof word;
    decoder->state = decoder->other_state;
    decoder->other_state = state << (needed & 16) | (word & needed);
    return symbol;
}

/* Whether the symbols so far are all that an encoder was given. */
SP_LANES_INLINE bool sp_ans_decoder_is_done(const sp_ans_decoder *decoder) {
    return decoder->used <= decoder->size && decoder->state == SP_ANS_MIN_STATE &&
           decoder->other_state == SP_ANS_MIN_STATE;
}
