/* Dijkstra over the leaves, from all those that hold an enemy at once. */
#include "server/engine/world/safe_place.h"

#include <stdlib.h>
#include <string.h>

#define FAR UINT32_MAX

struct sp_place_finder {
    const sp_quadtree *tree;
    uint32_t *distances;
    sp_leaf_id *heap; /* from index 1, nearest first */
    uint32_t *places; /* of each leaf in the heap */
    uint32_t count;
};

sp_place_finder *sp_place_finder_create(const sp_quadtree *tree) {
    sp_place_finder *finder = malloc(sizeof *finder);
    if (!finder) return NULL;
    size_t leaves = (size_t)tree->leaf_count + 1;
    *finder = (sp_place_finder){.tree = tree,
                                .distances = malloc(leaves * sizeof *finder->distances),
                                .heap = malloc(leaves * sizeof *finder->heap),
                                .places = malloc(leaves * sizeof *finder->places)};
    if (finder->distances && finder->heap && finder->places) return finder;
    sp_place_finder_destroy(finder);
    return NULL;
}

void sp_place_finder_destroy(sp_place_finder *finder) {
    if (!finder) return;
    free(finder->distances);
    free(finder->heap);
    free(finder->places);
    free(finder);
}

static void put(sp_place_finder *self, uint32_t place, sp_leaf_id leaf) {
    self->heap[place] = leaf;
    self->places[leaf] = place;
}

static uint32_t distance_at(const sp_place_finder *self, uint32_t place) {
    return self->distances[self->heap[place]];
}

static void offer(sp_place_finder *self, sp_leaf_id leaf, uint32_t distance) {
    if (distance >= self->distances[leaf]) return;
    uint32_t place = self->distances[leaf] == FAR ? ++self->count : self->places[leaf];
    self->distances[leaf] = distance;
    for (; place > 1 && distance_at(self, place / 2) > distance; place /= 2)
        put(self, place, self->heap[place / 2]);
    put(self, place, leaf);
}

static sp_leaf_id take_nearest(sp_place_finder *self) {
    sp_leaf_id nearest = self->heap[1];
    sp_leaf_id last = self->heap[self->count--];
    uint32_t place = 1;
    for (uint32_t child = 2; child <= self->count; place = child, child *= 2) {
        child += child < self->count && distance_at(self, child + 1) < distance_at(self, child);
        if (distance_at(self, child) >= self->distances[last]) break;
        put(self, place, self->heap[child]);
    }
    put(self, place, last);
    return nearest;
}

static void measure(sp_place_finder *self, const sp_board *board, uint32_t enemies) {
    const sp_quadtree *tree = self->tree;
    memset(self->distances, 0xff, tree->leaf_count * sizeof *self->distances);
    for (sp_point cell = {0, 0}; sp_board_next_particle(board, &cell);)
        if (enemies >> (sp_board_owner(board, cell.x, cell.y) - 1) & 1)
            offer(self, sp_quadtree_leaf_at(tree, cell), 0);
    while (self->count) {
        sp_leaf_id leaf = take_nearest(self);
        const sp_edge *end = tree->edges + tree->first_edge[leaf + 1];
        for (const sp_edge *edge = tree->edges + tree->first_edge[leaf]; edge < end; edge++)
            offer(self, edge->to, self->distances[leaf] + (edge->weight >> 8));
    }
}

static bool is_harmless(const sp_map *map, sp_point cell) {
    sp_aura aura = map->auras ? map->auras[cell.y * map->width + cell.x] : SP_AURA_NONE;
    return !sp_aura_harms(aura) && sp_map_current(map, cell.x, cell.y) == SP_NO_CURRENT;
}

sp_point sp_safe_place(sp_place_finder *finder, const sp_board *board, uint32_t enemies,
                       uint64_t chance) {
    const sp_quadtree *tree = finder->tree;
    measure(finder, board, enemies);
    sp_point safest = {0, 0};
    uint64_t best = 0;
    for (sp_leaf_id id = 0; id < tree->leaf_count; id++) {
        sp_point cell = sp_leaf_middle(tree->leaves[id]);
        uint64_t distance = finder->distances[id];
        bool preferred = distance && is_harmless(tree->map, cell);
        uint64_t merit = (uint64_t)preferred << 63 | distance << 31 | sp_mix(chance + id) >> 33;
        if (merit < best) continue;
        best = merit;
        safest = cell;
    }
    return safest;
}
