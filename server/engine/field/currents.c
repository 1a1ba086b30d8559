#include "server/engine/field/currents.h"

/* The exits nearest to the current, within a right angle of it. */
static unsigned exits_taken(unsigned exits, int current) {
    for (int turn = 0; turn <= 2; turn++) {
        unsigned taken = exits & (1U << ((current + turn) & 7) | 1U << ((current - turn) & 7));
        if (taken) return taken;
    }
    return 0;
}

bool sp_current_allows(const sp_quadtree *tree, sp_leaf_id from, sp_leaf_id to) {
    int current = sp_leaf_current(tree, from);
    if (current == SP_NO_CURRENT) return true;
    sp_leaf leaf = tree->leaves[from];
    if (leaf.side > 1) { /* it is clear of walls and joins */
        leaf.x = (int16_t)(leaf.x + SP_DX[current]);
        leaf.y = (int16_t)(leaf.y + SP_DY[current]);
        return !sp_box_is_empty(sp_box_overlap(sp_leaf_box(leaf), sp_leaf_box(tree->leaves[to])));
    }
    for (unsigned exits = exits_taken(sp_map_exits(tree->map, leaf.x, leaf.y), current); exits;
         exits &= exits - 1) {
        sp_point next =
            sp_map_neighbour(tree->map, (sp_point){leaf.x, leaf.y}, sp_lowest_bit(exits));
        if (sp_quadtree_leaf_at(tree, next) == to) return true;
    }
    return false;
}
