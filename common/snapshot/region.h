/* What one region shows, in the form that the codec works on.
 *
 * At detail 1 most regions hold only healthy particles of one team. Such a region is plain: its
 * `filled` and `first_owner` say everything, and its two large planes are never touched. */
#pragma once

#include "common/snapshot/picture.h"
#include "common/snapshot/quads.h"

/* Zeroed, it is empty. An owner is a team plus one, or 0 for an empty block. */
typedef struct sp_region {
    uint32_t checksum;
    uint8_t first_owner;      /* of the first block that is not empty; 0 if the region is */
    bool has_planes;          /* it is neither plain nor empty */
    uint8_t filled[SP_QUADS]; /* only at detail 1 */
    uint8_t owners[SP_REGION_BLOCKS], shades[SP_REGION_BLOCKS];
} sp_region;

void sp_region_clear(sp_region *region);
bool sp_region_equals(const sp_region *a, const sp_region *b);

/* Once the rest is filled in, sets the checksum, and `first_owner` if it has planes. */
void sp_region_finish(sp_region *region);

/* Writes the planes of a region that has none. It stays plain, or empty. */
void sp_region_expand(sp_region *region);

/* Draws it at this column and row of regions, as far as the picture reaches. */
void sp_region_draw(const sp_region *region, sp_picture *picture, sp_point place);
