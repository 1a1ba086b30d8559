/* Hands one team's goal and tiles to a worker, and partial fields back, with no lock. */
#pragma once

#include "server/engine/step/partial_field.h"
#include "server/live/triple_buffer.h"

typedef struct {
    const sp_terrain *terrain;
    sp_partial_field fields[3];
    sp_triple_buffer turns;
    /* The newest request. A worker that reads the tiles while they change may get some of each
     * request. Its field is right for the tiles that it has, and it is asked again. */
    atomic_uint goal;
    atomic_uint_least64_t *tiles;
    atomic_bool pending;
} sp_partial_triple_buffer;

/* Destroy it even if this fails for lack of memory. */
bool sp_partial_triple_buffer_create(sp_partial_triple_buffer *buffer, const sp_terrain *terrain,
                                     sp_leaf_id goal);
void sp_partial_triple_buffer_destroy(sp_partial_triple_buffer *buffer);

/* For the tick. The field will also have the tiles round these, for the army to move into. */
void sp_partial_triple_buffer_ask(sp_partial_triple_buffer *buffer, sp_leaf_id goal,
                                  const uint64_t *tiles);

/* For the tick: whether the last request had all these tiles. */
bool sp_partial_triple_buffer_asked_for(const sp_partial_triple_buffer *buffer,
                                        const uint64_t *tiles);

/* For the tick: the newest field, or NULL if it has had that one. It lasts until the next. */
const sp_partial_field *sp_partial_triple_buffer_take(sp_partial_triple_buffer *buffer);

/* For one worker at a time. Solves and publishes the newest request. */
void sp_partial_triple_buffer_serve(sp_partial_triple_buffer *buffer, sp_partial_solver *solver);
