#include "common/base/queue.h"

#include <stdlib.h>
#include <string.h>

bool sp_queue_create(sp_queue *queue, size_t capacity) {
    *queue = (sp_queue){.ring = malloc(capacity), .capacity = capacity};
    return queue->ring;
}

void sp_queue_destroy(sp_queue *queue) {
    free(queue->ring);
    queue->ring = NULL;
}

/* How much of `size` lies before the ring wraps. */
static size_t first_part(const sp_queue *queue, uint64_t position, size_t size) {
    size_t to_end = queue->capacity - position % queue->capacity;
    return size < to_end ? size : to_end;
}

bool sp_queue_has_room(const sp_queue *queue, size_t size) {
    /* Relaxed: only this thread stores it. */
    uint64_t written = atomic_load_explicit(&queue->written, memory_order_relaxed);
    /* Acquire pairs with the release in `sp_queue_read`: the reader is done with those bytes. */
    return written - atomic_load_explicit(&queue->read, memory_order_acquire) + size <=
           queue->capacity;
}

bool sp_queue_write(sp_queue *queue, const void *bytes, size_t size) {
    if (!sp_queue_has_room(queue, size)) return false;
    /* Relaxed: only this thread stores it. */
    uint64_t written = atomic_load_explicit(&queue->written, memory_order_relaxed);
    size_t first = first_part(queue, written, size);
    memcpy(queue->ring + written % queue->capacity, bytes, first);
    memcpy(queue->ring, (const uint8_t *)bytes + first, size - first);
    /* Release pairs with the acquire in `sp_queue_read`. */
    atomic_store_explicit(&queue->written, written + size, memory_order_release);
    return true;
}

bool sp_queue_read(sp_queue *queue, void *bytes, size_t size) {
    /* Relaxed: only this thread stores it. */
    uint64_t read = atomic_load_explicit(&queue->read, memory_order_relaxed);
    /* Acquire pairs with the release in `sp_queue_write`. */
    if (atomic_load_explicit(&queue->written, memory_order_acquire) - read < size) return false;
    if (bytes) {
        size_t first = first_part(queue, read, size);
        memcpy(bytes, queue->ring + read % queue->capacity, first);
        memcpy((uint8_t *)bytes + first, queue->ring, size - first);
    }
    /* Release pairs with the acquire in `sp_queue_has_room`. */
    atomic_store_explicit(&queue->read, read + size, memory_order_release);
    return true;
}
