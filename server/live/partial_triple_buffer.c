/* The tiles are relaxed. The store to `pending` that follows them pairs with the worker's exchange.
 */
#include "server/live/partial_triple_buffer.h"

#include <stdlib.h>

bool sp_partial_triple_buffer_create(sp_partial_triple_buffer *buffer, const sp_terrain *terrain,
                                     sp_leaf_id goal) {
    *buffer = (sp_partial_triple_buffer){
        .terrain = terrain,
        .turns = SP_TRIPLE_BUFFER_START,
        .goal = goal,
        .tiles = calloc((size_t)terrain->tiles.words, sizeof *buffer->tiles)};
    for (int i = 0; i < SP_COUNT(buffer->fields); i++)
        if (!sp_partial_field_create(&buffer->fields[i], terrain)) return false;
    return buffer->tiles;
}

void sp_partial_triple_buffer_destroy(sp_partial_triple_buffer *buffer) {
    for (int i = 0; i < SP_COUNT(buffer->fields); i++)
        sp_partial_field_destroy(&buffer->fields[i]);
    free(buffer->tiles);
}

void sp_partial_triple_buffer_ask(sp_partial_triple_buffer *buffer, sp_leaf_id goal,
                                  const uint64_t *tiles) {
    atomic_uint_least64_t *asked = buffer->tiles;
    for (int word = 0, words = buffer->terrain->tiles.words; word < words; word++)
        atomic_store_explicit(&asked[word], tiles[word], memory_order_relaxed);
    buffer->goal = goal;
    buffer->pending = true;
}

static void read_tiles(const sp_partial_triple_buffer *buffer, uint64_t *tiles) {
    const atomic_uint_least64_t *asked = buffer->tiles;
    for (int word = 0, words = buffer->terrain->tiles.words; word < words; word++)
        tiles[word] = atomic_load_explicit(&asked[word], memory_order_relaxed);
}

bool sp_partial_triple_buffer_asked_for(const sp_partial_triple_buffer *buffer,
                                        const uint64_t *tiles) {
    uint64_t asked[SP_MAX_TILE_WORDS];
    read_tiles(buffer, asked);
    return sp_tiles_contain(buffer->terrain->tiles, asked, tiles);
}

const sp_partial_field *sp_partial_triple_buffer_take(sp_partial_triple_buffer *buffer) {
    return sp_triple_buffer_take(&buffer->turns) ? &buffer->fields[buffer->turns.front] : NULL;
}

void sp_partial_triple_buffer_serve(sp_partial_triple_buffer *buffer, sp_partial_solver *solver) {
    if (!atomic_exchange(&buffer->pending, false)) return;
    sp_partial_field *field = &buffer->fields[buffer->turns.back];
    uint64_t asked[SP_MAX_TILE_WORDS];
    read_tiles(buffer, asked);
    sp_tiles_widen(buffer->terrain->tiles, asked, field->tiles);
    sp_partial_field_solve(field, buffer->terrain, solver, buffer->goal);
    sp_triple_buffer_publish(&buffer->turns);
}
