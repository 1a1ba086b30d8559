/* A bounded queue of bytes from one thread to one other, with no lock. A write that does not fit
 * fails whole, and the writer decides what that means. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *ring;
    size_t capacity;
    atomic_uint_least64_t written, read; /* bytes, since the start */
} sp_queue;

/* Returns false when memory runs out. */
bool sp_queue_create(sp_queue *queue, size_t capacity);
void sp_queue_destroy(sp_queue *queue);

/* For the writer. The reader sees all of the bytes or none. */
bool sp_queue_has_room(const sp_queue *queue, size_t size);
bool sp_queue_write(sp_queue *queue, const void *bytes, size_t size);

/* For the reader. Takes exactly `size` bytes, or returns false. With `bytes` NULL it drops them. */
bool sp_queue_read(sp_queue *queue, void *bytes, size_t size);
