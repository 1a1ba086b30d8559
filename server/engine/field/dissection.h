/* Nested dissection of a hierarchy's core: a line of its nodes cuts it in two, and so each half. */
#pragma once

#include "server/engine/field/contraction.h"

typedef struct {
    uint32_t node;  /* counted from the core's first */
    uint32_t depth; /* how many cuts come before its own; the most for one in no cut */
} sp_dissected;

enum { SP_UNCUT_DEPTH = 64 };

/* Lists every node of the core: the nodes of each cut together, and in order along it.
 * Returns false when memory runs out. */
bool sp_dissect(const sp_quadtree *tree, const sp_contraction *contraction, sp_dissected *list);
