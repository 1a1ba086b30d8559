#include "server/engine/world/safe_place.h"

#include <stdlib.h>

struct sp_place_finder {
    const sp_quadtree *tree;
    sp_solver *solver;
    sp_leaf_id *held; /* the leaves that hold an enemy */
};

sp_place_finder *sp_place_finder_create(const sp_quadtree *tree, sp_solver *solver) {
    sp_place_finder *finder = malloc(sizeof *finder);
    if (!finder) return NULL;
    *finder = (sp_place_finder){
        .tree = tree, .solver = solver, .held = malloc(tree->leaf_count * sizeof *finder->held)};
    if (finder->held) return finder;
    sp_place_finder_destroy(finder);
    return NULL;
}

void sp_place_finder_destroy(sp_place_finder *finder) {
    if (!finder) return;
    free(finder->held);
    free(finder);
}

/* `counts` says of each owner whether it counts. A leaf lies within one span. */
static bool holds_any(const sp_board *board, sp_leaf leaf, const bool *counts) {
    bool found = false;
    for (int y = leaf.y; y < leaf.y + leaf.side && !found; y++) {
        if (!(board->occupied[y] >> leaf.x / SP_SPAN & 1)) continue;
        for (int x = leaf.x; x < leaf.x + leaf.side; x++)
            found |= counts[sp_board_owner(board, x, y)];
    }
    return found;
}

static const uint32_t *measure(sp_place_finder *self, const sp_board *board, sp_team_set enemies) {
    bool counts[SP_MAX_TEAMS + 1] = {0};
    SP_EACH_TEAM(team, enemies)
        counts[team + 1] = true;
    size_t count = 0;
    for (sp_leaf_id id = 0; id < self->tree->leaf_count; id++)
        if (holds_any(board, self->tree->leaves[id], counts)) self->held[count++] = id;
    return sp_solver_distances(self->solver, self->held, count);
}

sp_point sp_safe_place(sp_place_finder *finder, const sp_board *board, sp_team_set enemies,
                       uint64_t chance) {
    const sp_quadtree *tree = finder->tree;
    const uint32_t *distances = measure(finder, board, enemies);
    sp_point safest = {0, 0};
    uint64_t best = 0;
    for (sp_leaf_id id = 0; id < tree->leaf_count; id++) {
        uint64_t distance = distances[id] >> 8;
        if ((UINT64_C(1) << 32 | distance) < best >> 31) continue; /* it cannot win */
        sp_point cell = sp_leaf_middle(tree->leaves[id]);
        bool preferred = distance && sp_map_is_harmless(tree->map, cell);
        uint64_t merit = (uint64_t)preferred << 63 | distance << 31 | sp_mix(chance + id) >> 33;
        if (merit < best) continue;
        best = merit;
        safest = cell;
    }
    return safest;
}
