/* The finished segments of a stream, with the stages that they need, within a bound. */
#pragma once

#include "common/wire/packet.h"

#include <stdbool.h>

typedef struct {
    sp_packet *segment, *stage;
    uint32_t stage_number;
} sp_shelved;

typedef struct {
    sp_shelved *ring; /* segment n is at n % capacity */
    uint32_t capacity, first, next;
    size_t most_bytes;
} sp_shelf;

/* Returns false when memory runs out. */
bool sp_shelf_create(sp_shelf *shelf, int capacity, size_t most_bytes);
void sp_shelf_destroy(sp_shelf *shelf);

/* Holds these packets as segment `next`. The oldest go to make room, but never this one. */
void sp_shelf_put(sp_shelf *shelf, sp_shelved item);

/* Drops everything, and goes on from `next`. */
void sp_shelf_restart(sp_shelf *shelf, uint32_t next);

/* Each returns NULL if it has no such thing. */
sp_packet *sp_shelf_segment(const sp_shelf *shelf, uint32_t number);
sp_packet *sp_shelf_stage(const sp_shelf *shelf, uint32_t number);
