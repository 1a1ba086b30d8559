/* What the codec works out for a whole region at once, with vectors: the contexts of its symbols,
 * and where two regions differ. Each function fills in a byte for each quad. */
#pragma once

#include "common/snapshot/region.h"

/* Each quad's context in SP_MODEL_FILLED: the quad itself, and how full those round it are. */
void sp_hint_crowds(const uint8_t *filled, uint8_t *contexts);

/* Not 0 for the quads that are neither full nor empty. */
void sp_hint_edges(const uint8_t *filled, uint8_t *edges);

/* The blocks that are likely to change. At detail 1 those are the hurt, and those beside another
 * team. At other details they are those that differ from at least two of their four neighbours. */
void sp_hint_fronts(const sp_region *region, int detail, uint8_t *fronts);

/* The blocks whose owners or shades differ. */
void sp_find_differences(const sp_region *a, const sp_region *b, uint8_t *differences);
