#include "common/snapshot/ans.h"

/* A state is less than its frequency times 2^20 when it is divided by it. So the quotient is
 * exactly the state times this, over 2^44; and the slow division need not wait for the state. */
static uint64_t reciprocal(uint32_t frequency) {
    return (uint64_t)(int64_t)(0x1p44 / (int)frequency) + 1;
}

/* The decoder takes symbols in the reverse of the order in which they went in, so this starts at
 * the end. A symbol gives at most one word, which goes where the entries are already used. */
size_t sp_ans_encode(uint16_t *entries, size_t count, uint8_t *output) {
    uint32_t states[2] = {SP_ANS_MIN_STATE, SP_ANS_MIN_STATE};
    uint16_t *words = entries + count;
    for (size_t i = count; i--;) {
        const uint16_t *total = SP_MODEL + SP_SYMBOLS + entries[i];
        uint32_t start = sp_ans_start(total);
        uint32_t frequency = *total - start;
        uint32_t state = states[1];
        uint32_t full = -(uint32_t)(state >= frequency << (32 - SP_FREQUENCY_BITS));
        words[-1] = (uint16_t)state;
        words += (int32_t)full;
        state >>= full & 16;
        uint32_t quotient = (uint32_t)(state * reciprocal(frequency) >> 44);
        states[1] = states[0];
        states[0] = state + start + quotient * (SP_FREQUENCY_TOTAL - frequency);
    }
    size_t size = (size_t)(entries + count - words) * sizeof *words;
    memcpy(output, states, sizeof states);
    memcpy(output + sizeof states, words, size);
    return sizeof states + size;
}
