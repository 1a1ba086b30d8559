/* Hands one team's goal to the field workers and its whole fields back, with no lock. */
#pragma once

#include "server/live/field_cache.h"
#include "server/live/triple_buffer.h"

typedef struct {
    sp_field fields[3];
    sp_triple_buffer turns;
    atomic_uint goal;    /* the newest that the tick has asked for */
    atomic_bool claimed; /* a worker is at work; the back field and `solved` are that worker's */
    sp_leaf_id solved;
} sp_field_triple_buffer;

/* Starts with the field to `goal` taken. Destroy it even if this fails for lack of memory. */
bool sp_field_triple_buffer_create(sp_field_triple_buffer *buffer, const sp_quadtree *tree,
                                   sp_solver *solver, sp_leaf_id goal);
void sp_field_triple_buffer_destroy(sp_field_triple_buffer *buffer);

/* For the tick. Returns whether the goal is new, and so whether a worker should be woken. */
bool sp_field_triple_buffer_ask(sp_field_triple_buffer *buffer, sp_leaf_id goal);

/* For the tick. Takes the newest field, and returns false if it had that one already. */
bool sp_field_triple_buffer_take(sp_field_triple_buffer *buffer);

/* For the tick: the field that it last took. */
static inline const sp_field *sp_field_triple_buffer_field(const sp_field_triple_buffer *buffer) {
    return &buffer->fields[buffer->turns.front];
}

/* For any worker. Solves and publishes, unless the field is up to date or another worker has it.
 * After true, call it again: the goal may have moved meanwhile. */
bool sp_field_triple_buffer_serve(sp_field_triple_buffer *buffer, sp_field_cache *cache);
