/* Keeps a stream's newest segments and the init segments that they need, up to a size limit. */
#pragma once

#include "common/wire/packet.h"

#include <stdbool.h>

typedef struct {
    sp_packet *segment, *init_segment;
    uint32_t init_number;
} sp_cached_segment;

typedef struct {
    sp_cached_segment *ring; /* segment n is at n % capacity */
    uint32_t capacity, first, next;
    size_t max_bytes;
} sp_segment_cache;

/* Returns false when memory runs out. */
bool sp_segment_cache_create(sp_segment_cache *cache, int capacity, size_t max_bytes);
void sp_segment_cache_destroy(sp_segment_cache *cache);

/* Holds these packets as segment `next`. The oldest go to make room, but never this one. */
void sp_segment_cache_put(sp_segment_cache *cache, sp_cached_segment item);

/* Drops everything, and goes on from `next`. */
void sp_segment_cache_restart(sp_segment_cache *cache, uint32_t next);

/* Each returns NULL if it has no such thing. */
sp_packet *sp_segment_cache_segment(const sp_segment_cache *cache, uint32_t number);
sp_packet *sp_segment_cache_init_segment(const sp_segment_cache *cache, uint32_t number);
