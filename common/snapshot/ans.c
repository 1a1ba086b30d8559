#include "common/snapshot/ans.h"

/* Whether a word is due is as good as random, so it is always written, and only sometimes kept. */
SP_LANES_INLINE uint32_t push(uint32_t state, uint16_t entry, uint16_t **words) {
    const uint16_t *total = SP_MODEL + SP_SYMBOLS + entry;
    uint32_t start = sp_ans_start(total);
    uint32_t frequency = *total - start;
    if (!frequency) __builtin_unreachable(); /* the model gives every symbol a chance */
    size_t full = state >> (32 - SP_FREQUENCY_BITS) >= frequency;
    (*words)[-1] = (uint16_t)state;
    *words -= full;
    state >>= 16 * full;
    return (state / frequency << SP_FREQUENCY_BITS) + state % frequency + start;
}

/* The decoder takes symbols in the reverse of the order in which they went in, so this starts at
 * the end. A symbol gives at most one word, which goes where the entries are already used. */
SP_LANES_CLONED size_t sp_ans_encode(uint16_t *entries, size_t count, uint8_t *output) {
    uint32_t even = SP_ANS_MIN_STATE;
    uint32_t odd = SP_ANS_MIN_STATE;
    uint16_t *words = entries + count;
    if (count % 2) even = push(even, entries[count - 1], &words);
    for (const uint16_t *pair = entries + count / 2 * 2; pair > entries; pair -= 2) {
        odd = push(odd, pair[-1], &words);
        even = push(even, pair[-2], &words);
    }
    size_t size = (size_t)(entries + count - words) * sizeof *words;
    memcpy(output, (uint32_t[]){even, odd}, SP_ANS_STATE_BYTES);
    memcpy(output + SP_ANS_STATE_BYTES, words, size);
    return SP_ANS_STATE_BYTES + size;
}
