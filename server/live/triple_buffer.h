/* Says which of three buffers is whose. The reader owns one and the writer another, and each swaps
 * its own with the third in one atomic step. So neither ever waits, and none is read half written.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

enum { SP_BUFFER_INDEX = 3, SP_BUFFER_FRESH = 4 };

typedef struct {
    unsigned front;     /* the reader's */
    atomic_uint middle; /* the one that nobody owns, and whether it is new */
    unsigned back;      /* the writer's */
} sp_triple_buffer;

#define SP_TRIPLE_BUFFER_START \
    { 0, 1, 2 }

/* Makes the newest buffer the front. Returns false if it was that already. */
static inline bool sp_triple_buffer_take(sp_triple_buffer *buffers) {
    /* Relaxed: only a hint, and only the exchange below clears it. */
    if (!(atomic_load_explicit(&buffers->middle, memory_order_relaxed) & SP_BUFFER_FRESH))
        return false;
    /* Pairs with the exchange in `sp_triple_buffer_publish`: acquires the writes to the new buffer,
     * and releases this thread's reads of the old one. */
    buffers->front =
        atomic_exchange_explicit(&buffers->middle, buffers->front, memory_order_acq_rel) &
        SP_BUFFER_INDEX;
    return true;
}

/* Makes the back buffer the newest. */
static inline void sp_triple_buffer_publish(sp_triple_buffer *buffers) {
    /* Pairs with the exchange in `sp_triple_buffer_take`, the other way about. */
    buffers->back = atomic_exchange_explicit(&buffers->middle, buffers->back | SP_BUFFER_FRESH,
                                             memory_order_acq_rel) &
                    SP_BUFFER_INDEX;
}
