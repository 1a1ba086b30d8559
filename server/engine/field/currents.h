/* Where one-way ground lets a particle go, from leaf to leaf. All cells of a leaf have one current.
 */
#pragma once

#include "server/engine/field/quadtree.h"

/* A direction, or SP_NO_CURRENT. */
static inline int sp_leaf_current(const sp_quadtree *tree, sp_leaf_id leaf) {
    return sp_map_current(tree->map, tree->leaves[leaf].x, tree->leaves[leaf].y);
}

/* Whether a particle with nobody in its way can get from a leaf to this neighbour of it. */
bool sp_current_allows(const sp_quadtree *tree, sp_leaf_id from, sp_leaf_id to);
