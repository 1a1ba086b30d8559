#include "server/engine/step/partial_field.h"

#include "common/base/prefetch.h"
#include "server/engine/field/headings.h"

#include <stdlib.h>
#include <string.h>

enum { PER_ENTRY = sizeof(unsigned) / sizeof(sp_heading) };

_Static_assert((int)PER_ENTRY <= (int)SP_CELL_GROUP, "the last entry may run into the spare runs");

bool sp_partial_field_create(sp_partial_field *field, const sp_terrain *terrain) {
    sp_tiles tiles = terrain->tiles;
    size_t entries = terrain->run_count / PER_ENTRY + (size_t)tiles.columns * tiles.rows;
    *field = (sp_partial_field){.tiles = calloc((size_t)tiles.words, sizeof *field->tiles),
                                .entries = malloc(entries * sizeof *field->entries)};
    return field->tiles && field->entries;
}

void sp_partial_field_destroy(sp_partial_field *field) {
    free(field->tiles);
    free(field->entries);
    *field = (sp_partial_field){0};
}

static const sp_heading *solve(const sp_terrain *terrain, sp_partial_solver *solver,
                               sp_leaf_id goal, const uint64_t *tiles) {
    SP_EACH_STRETCH(stretch, terrain->tiles, tiles) {
        uint32_t first = terrain->tile_runs[stretch.first];
        sp_prefetch(terrain->run_nodes + first,
                    (terrain->tile_runs[stretch.end] - first) * sizeof *terrain->run_nodes);
    }
    return sp_partial_solver_run(solver, goal, tiles);
}

void sp_partial_field_solve(sp_partial_field *field, const sp_terrain *terrain,
                            sp_partial_solver *solver, sp_leaf_id goal) {
    const sp_heading *by_node = solve(terrain, solver, goal, field->tiles);
    const uint32_t *nodes = terrain->run_nodes;
    atomic_uint *next = field->entries;
    SP_EACH_STRETCH(stretch, terrain->tiles, field->tiles) {
        uint32_t end = terrain->tile_runs[stretch.end];
        for (uint32_t run = terrain->tile_runs[stretch.first]; run < end; run += PER_ENTRY) {
            sp_heading headings[PER_ENTRY];
            for (int i = 0; i < PER_ENTRY; i++)
                headings[i] = by_node[nodes[run + i]];
            unsigned entry;
            memcpy(&entry, headings, sizeof entry);
            atomic_store_explicit(next++, entry, memory_order_relaxed);
        }
    }
    field->goal = goal;
    field->goal_box = sp_goal_box(terrain->map, terrain->partial_index->tree->leaves[goal]);
}

void sp_partial_field_copy(const sp_partial_field *field, const sp_terrain *terrain,
                           sp_heading *headings) {
    const atomic_uint *next = field->entries;
    SP_EACH_STRETCH(stretch, terrain->tiles, field->tiles) {
        uint32_t end = terrain->tile_runs[stretch.end];
        for (uint32_t run = terrain->tile_runs[stretch.first]; run < end; run += PER_ENTRY) {
            unsigned entry = atomic_load_explicit(next++, memory_order_relaxed);
            memcpy(headings + run, &entry, sizeof entry);
        }
    }
}

void sp_solve_tiles(const sp_terrain *terrain, sp_partial_solver *solver, sp_leaf_id goal,
                    const uint64_t *tiles, sp_heading *headings) {
    const sp_heading *by_node = solve(terrain, solver, goal, tiles);
    const uint32_t *nodes = terrain->run_nodes;
    SP_EACH_STRETCH(stretch, terrain->tiles, tiles) {
        uint32_t end = terrain->tile_runs[stretch.end];
        for (uint32_t run = terrain->tile_runs[stretch.first]; run < end; run++)
            headings[run] = by_node[nodes[run]];
    }
}
