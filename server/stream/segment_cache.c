#include "server/stream/segment_cache.h"

#include <stdlib.h>

bool sp_segment_cache_create(sp_segment_cache *shelf, int capacity, size_t max_bytes) {
    *shelf = (sp_segment_cache){.ring = calloc((size_t)capacity, sizeof *shelf->ring),
                                .capacity = (uint32_t)capacity,
                                .max_bytes = max_bytes};
    return shelf->ring;
}

void sp_segment_cache_destroy(sp_segment_cache *shelf) {
    sp_segment_cache_restart(shelf, 0);
    free(shelf->ring);
}

static sp_cached_segment *item_at(const sp_segment_cache *shelf, uint32_t number) {
    return &shelf->ring[number % shelf->capacity];
}

static void drop_oldest(sp_segment_cache *shelf) {
    sp_cached_segment *item = item_at(shelf, shelf->first++);
    sp_packet_release(item->segment);
    sp_packet_release(item->stage);
}

static size_t bytes_held(const sp_segment_cache *shelf) {
    size_t bytes = 0;
    const sp_packet *stage = NULL;
    for (uint32_t number = shelf->first; number != shelf->next; number++) {
        const sp_cached_segment *item = item_at(shelf, number);
        if (item->segment) bytes += item->segment->size;
        if (item->stage && item->stage != stage) bytes += item->stage->size;
        stage = item->stage;
    }
    return bytes;
}

void sp_segment_cache_put(sp_segment_cache *shelf, sp_cached_segment item) {
    sp_packet_retain(item.segment);
    sp_packet_retain(item.stage);
    if (shelf->next - shelf->first == shelf->capacity) drop_oldest(shelf);
    *item_at(shelf, shelf->next++) = item;
    while (shelf->next - shelf->first > 1 && bytes_held(shelf) > shelf->max_bytes)
        drop_oldest(shelf);
}

void sp_segment_cache_restart(sp_segment_cache *shelf, uint32_t next) {
    while (shelf->first != shelf->next)
        drop_oldest(shelf);
    shelf->first = shelf->next = next;
}

sp_packet *sp_segment_cache_segment(const sp_segment_cache *shelf, uint32_t number) {
    return number >= shelf->first && number < shelf->next ? item_at(shelf, number)->segment : NULL;
}

sp_packet *sp_segment_cache_init_segment(const sp_segment_cache *shelf, uint32_t number) {
    for (uint32_t i = shelf->first; i != shelf->next; i++)
        if (item_at(shelf, i)->stage_number == number) return item_at(shelf, i)->stage;
    return NULL;
}
