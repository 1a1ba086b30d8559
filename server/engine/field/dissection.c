#include "server/engine/field/dissection.h"

#include <stdlib.h>

enum { MAX_UNCUT = 24, TRIED_CUTS = 9 };

typedef struct {
    int place; /* along the axis by which nodes are being sorted */
    uint32_t node;
} entry;

enum { OUTSIDE, BEFORE, IN_CUT, AFTER };

typedef struct {
    const sp_quadtree *tree;
    const sp_contraction *contraction;
    uint8_t *sides; /* by node */
    entry *spare;
    sp_dissected *next;
} dissector;

/* Leaves are small and many along a join, so the cut that a join needs is made a little before it.
 */
static sp_point place_of(const dissector *self, uint32_t node) {
    enum { SHIFT = 2 * SP_LEAF_SIDE };
    const sp_map *map = self->tree->map;
    sp_point place = sp_leaf_middle(
        self->tree->leaves[self->contraction->nodes[self->contraction->core + node].leaf]);
    if (map->joins.joined & SP_AXIS_X) place.x = (place.x + SHIFT) % map->width;
    if (map->joins.joined & SP_AXIS_Y) place.y = (place.y + SHIFT) % map->height;
    return place;
}

static int by_place(const void *first, const void *second) {
    const entry *a = first;
    const entry *b = second;
    return a->place != b->place ? a->place - b->place : (int)a->node - (int)b->node;
}

static void sort(const dissector *self, entry *part, uint32_t count, bool by_x) {
    for (uint32_t i = 0; i < count; i++) {
        sp_point place = place_of(self, part[i].node);
        part[i].place = by_x ? place.x : place.y;
    }
    qsort(part, count, sizeof *part, by_place);
}

static bool is_wide(const dissector *self, const entry *part, uint32_t count) {
    sp_box box = {INT32_MAX, INT32_MAX, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        sp_point place = place_of(self, part[i].node);
        box = (sp_box){sp_min(box.left, place.x), sp_min(box.top, place.y),
                       sp_max(box.right, place.x), sp_max(box.bottom, place.y)};
    }
    return box.right - box.left >= box.bottom - box.top;
}

/* The cut is those of the first `before` nodes that have an edge to or from one of the others.
 * Returns its size. */
static uint32_t cut(const dissector *self, const entry *part, uint32_t count, uint32_t before) {
    const sp_contraction *contraction = self->contraction;
    uint8_t *sides = self->sides;
    uint32_t size = 0;
    for (uint32_t i = 0; i < count; i++)
        sides[part[i].node] = i < before ? BEFORE : AFTER;
    for (uint32_t i = 0; i < count; i++) {
        const sp_contraction_node *node = &contraction->nodes[contraction->core + part[i].node];
        for (uint32_t edge = node->first_edge; edge < node[1].first_edge; edge++) {
            uint32_t other =
                contraction->node_of[contraction->up_edges[edge].to] - contraction->core;
            uint32_t near = i < before ? part[i].node : other;
            if (sides[near] != BEFORE || sides[i < before ? other : part[i].node] != AFTER)
                continue;
            sides[near] = IN_CUT;
            size++;
        }
    }
    return size;
}

/* Tries cuts between three and five eighths of the way. */
static void cut_best(const dissector *self, const entry *part, uint32_t count) {
    uint32_t best = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < TRIED_CUTS; i++) {
        uint32_t before = count * 3 / 8 + count / 4 * i / (TRIED_CUTS - 1);
        for (uint32_t at = before; at < count * 3 / 4; at++)
            if (part[at].place != part[at - 1].place) {
                before = at;
                break;
            }
        uint32_t size = cut(self, part, count, before);
        uint32_t off_centre = (uint32_t)abs((int)(2 * before) - (int)count);
        uint32_t price = size * (count + off_centre / 2);
        if (price >= least) continue;
        least = price;
        best = before;
    }
    cut(self, part, count, best);
}

static void list_part(dissector *self, const entry *part, uint32_t count, uint32_t depth) {
    for (uint32_t i = 0; i < count; i++)
        *self->next++ = (sp_dissected){part[i].node, depth};
}

static void dissect(dissector *self, entry *part, uint32_t count, uint32_t depth) {
    if (count <= MAX_UNCUT) {
        list_part(self, part, count, SP_UNCUT_DEPTH);
        return;
    }
    bool wide = is_wide(self, part, count);
    sort(self, part, count, wide);
    cut_best(self, part, count);
    uint32_t sizes[AFTER + 1] = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *side = &self->sides[part[i].node];
        *(*side == IN_CUT ? &self->spare[sizes[IN_CUT]] : &part[kept++]) = part[i];
        sizes[*side]++;
        *side = OUTSIDE;
    }
    sort(self, self->spare, sizes[IN_CUT], !wide);
    list_part(self, self->spare, sizes[IN_CUT], depth);
    dissect(self, part, sizes[BEFORE], depth + 1);
    dissect(self, part + sizes[BEFORE], sizes[AFTER], depth + 1);
}

bool sp_dissect(const sp_quadtree *tree, const sp_contraction *contraction, sp_dissected *list) {
    uint32_t count = tree->leaf_count - contraction->core;
    dissector self = {tree, contraction, calloc((size_t)count + 1, 1),
                      malloc(((size_t)count + 1) * sizeof(entry)), list};
    entry *all = malloc(((size_t)count + 1) * sizeof *all);
    bool ready = self.sides && self.spare && all;
    for (uint32_t node = 0; ready && node < count; node++)
        all[node].node = node;
    if (ready) dissect(&self, all, count, 0);
    free(self.sides);
    free(self.spare);
    free(all);
    return ready;
}
