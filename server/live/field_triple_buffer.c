#include "server/live/field_triple_buffer.h"

bool sp_field_triple_buffer_create(sp_field_triple_buffer *buffer, const sp_quadtree *tree,
                                   sp_solver *solver, sp_leaf_id goal) {
    *buffer =
        (sp_field_triple_buffer){.goal = goal, .solved = goal, .turns = SP_TRIPLE_BUFFER_START};
    for (int i = 0; i < SP_COUNT(buffer->fields); i++)
        if (!sp_field_create(&buffer->fields[i], tree)) return false;
    sp_solver_run(solver, goal, &buffer->fields[buffer->turns.front]);
    return true;
}

void sp_field_triple_buffer_destroy(sp_field_triple_buffer *buffer) {
    for (int i = 0; i < SP_COUNT(buffer->fields); i++)
        sp_field_destroy(&buffer->fields[i]);
}

bool sp_field_triple_buffer_ask(sp_field_triple_buffer *buffer, sp_leaf_id goal) {
    return atomic_exchange(&buffer->goal, goal) != goal;
}

bool sp_field_triple_buffer_take(sp_field_triple_buffer *buffer) {
    return sp_triple_buffer_take(&buffer->turns);
}

bool sp_field_triple_buffer_serve(sp_field_triple_buffer *buffer, sp_field_cache *cache) {
    if (atomic_exchange(&buffer->claimed, true)) return false;
    sp_leaf_id goal = atomic_load(&buffer->goal);
    bool stale = goal != buffer->solved;
    if (stale) {
        sp_field_cache_get(cache, goal, &buffer->fields[buffer->turns.back]);
        buffer->solved = goal;
        sp_triple_buffer_publish(&buffer->turns);
    }
    atomic_store(&buffer->claimed, false);
    /* A worker woken for a newer goal may have found the claim taken, and gone back to sleep. */
    return stale || atomic_load(&buffer->goal) != goal;
}
