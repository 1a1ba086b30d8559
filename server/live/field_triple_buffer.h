/* Hands one team's goal to the field workers and its fields back, with no lock.
 *
 * It is a triple buffer. The tick owns one field and the worker another, and each swaps its own
 * with the third in one atomic step. So neither ever waits, and no field is read half written. */
#pragma once

#include "server/live/field_cache.h"

typedef struct {
    sp_field fields[3];
    atomic_uint goal;    /* the newest that the tick has asked for */
    atomic_uint middle;  /* the index of the field that nobody owns, and whether it is new */
    atomic_bool claimed; /* a worker is at work; the two below are that worker's */
    unsigned back;
    sp_leaf_id solved;
    unsigned front; /* the tick's */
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
    return &buffer->fields[buffer->front];
}

/* For any worker. Solves and publishes, unless the field is up to date or another worker has it.
 * After true, call it again: the goal may have moved meanwhile. */
bool sp_field_triple_buffer_serve(sp_field_triple_buffer *buffer, sp_field_cache *cache);
