#include "server/stream/segment_cache.h"

#include <stdlib.h>

bool sp_segment_cache_create(sp_segment_cache *cache, int capacity, size_t max_bytes) {
    *cache = (sp_segment_cache){.ring = calloc((size_t)capacity, sizeof *cache->ring),
                                .capacity = (uint32_t)capacity,
                                .max_bytes = max_bytes};
    return cache->ring;
}

void sp_segment_cache_destroy(sp_segment_cache *cache) {
    sp_segment_cache_restart(cache, 0);
    free(cache->ring);
}

static sp_cached_segment *item_at(const sp_segment_cache *cache, uint32_t number) {
    return &cache->ring[number % cache->capacity];
}

static void drop_oldest(sp_segment_cache *cache) {
    sp_cached_segment *item = item_at(cache, cache->first++);
    sp_packet_release(item->segment);
    sp_packet_release(item->init_segment);
}

static size_t bytes_held(const sp_segment_cache *cache) {
    size_t bytes = 0;
    const sp_packet *init_segment = NULL;
    for (uint32_t number = cache->first; number != cache->next; number++) {
        const sp_cached_segment *item = item_at(cache, number);
        if (item->segment) bytes += item->segment->size;
        if (item->init_segment && item->init_segment != init_segment)
            bytes += item->init_segment->size;
        init_segment = item->init_segment;
    }
    return bytes;
}

void sp_segment_cache_put(sp_segment_cache *cache, sp_cached_segment item) {
    sp_packet_retain(item.segment);
    sp_packet_retain(item.init_segment);
    if (cache->next - cache->first == cache->capacity) drop_oldest(cache);
    *item_at(cache, cache->next++) = item;
    while (cache->next - cache->first > 1 && bytes_held(cache) > cache->max_bytes)
        drop_oldest(cache);
}

void sp_segment_cache_restart(sp_segment_cache *cache, uint32_t next) {
    while (cache->first != cache->next)
        drop_oldest(cache);
    cache->first = cache->next = next;
}

sp_packet *sp_segment_cache_segment(const sp_segment_cache *cache, uint32_t number) {
    return number >= cache->first && number < cache->next ? item_at(cache, number)->segment : NULL;
}

sp_packet *sp_segment_cache_init_segment(const sp_segment_cache *cache, uint32_t number) {
    for (uint32_t i = cache->first; i != cache->next; i++)
        if (item_at(cache, i)->init_number == number) return item_at(cache, i)->init_segment;
    return NULL;
}
