/* Where the ticks and checkpoints of an open replay lie. Only this folder looks inside. */
#pragma once

#include "server/replay/replay.h"
#include "server/replay/ticks.h"

/* A chunk that starts with the standing at `tick`. */
typedef struct {
    uint32_t tick;
    sp_bytes body;
} sp_place;

/* Places in rising order of tick, on a tape. */
typedef struct {
    sp_tape tape;
    int count;
} sp_places;

struct sp_replay_index {
    atomic_int holders;
    uint8_t *file;
    sp_places runs, checkpoints; /* there is always a checkpoint at tick 0 */
    sp_tape remarks;
};

static inline const sp_place *sp_place_at(const sp_places *places, int i) {
    return (const sp_place *)(const void *)places->tape.bytes + i;
}

/* How many of the places are at `tick` or before. */
int sp_places_until(const sp_places *places, uint32_t tick);

sp_standing sp_place_standing(const sp_place *place, int teams);
