#include "common/snapshot/region.h"

#include "common/base/hash.h"

_Static_assert(offsetof(sp_region, shades) == offsetof(sp_region, owners) + SP_REGION_BLOCKS,
               "the planes are hashed as one");

void sp_region_clear(sp_region *region) {
    memset(region, 0, offsetof(sp_region, owners));
}

bool sp_region_equals(const sp_region *a, const sp_region *b) {
    if (a->first_owner != b->first_owner || a->has_planes != b->has_planes) return false;
    if (!a->has_planes) return !a->first_owner || !memcmp(a->filled, b->filled, sizeof a->filled);
    return !memcmp(a->owners, b->owners, sizeof a->owners) &&
           !memcmp(a->shades, b->shades, sizeof a->shades);
}

static uint8_t find_first_owner(const sp_region *region) {
    for (int i = 0; i < SP_REGION_BLOCKS; i += SP_LANES) {
        uint32_t filled = sp_lanes_bits(sp_lanes_nonzero(sp_lanes_load(region->owners + i)));
        if (filled) return region->owners[i + sp_lowest_bit(filled)];
    }
    return 0;
}

void sp_region_finish(sp_region *region) {
    if (region->has_planes) region->first_owner = find_first_owner(region);
    if (!region->first_owner)
        sp_region_clear(region);
    else if (region->has_planes)
        region->checksum = (uint32_t)sp_hash((const uint8_t *)region + offsetof(sp_region, owners),
                                             2 * sizeof region->owners, 0);
    else
        region->checksum =
            (uint32_t)sp_hash(region->filled, sizeof region->filled, 0) + region->first_owner;
}

void sp_region_expand(sp_region *region) {
    if (region->has_planes) return;
    uint8_t owner = region->first_owner;
    for (int y = 0, at = 0; y < SP_REGION_SIDE; y++) {
        sp_row_mask filled;
        sp_quads_unpack_row(region->filled, y, filled);
        for (int i = 0; i < SP_ROW_VECTORS; i++, at += SP_LANES) {
            sp_lanes_store(region->owners + at, filled[i] & owner);
            sp_lanes_store(region->shades + at, filled[i] & SP_HEALTH_LEVELS);
        }
    }
}

SP_LANES_INLINE void draw_plain_row(const sp_region *region, int y, sp_lanes16 *blocks) {
    int16_t block = (int16_t)sp_block(region->first_owner - 1, SP_HEALTH_LEVELS);
    sp_row_mask filled;
    sp_quads_unpack_row(region->filled, y, filled);
    for (int i = 0; i < 2 * SP_ROW_VECTORS; i++)
        blocks[i] = (sp_lanes16)sp_lanes_zip(filled[i / 2], filled[i / 2], i % 2) & block;
}

SP_LANES_INLINE void draw_planes_row(const sp_region *region, int y, sp_lanes16 *blocks) {
    const sp_lanes none = {0};
    for (int i = 0; i < SP_ROW_VECTORS; i++) {
        int at = y * SP_REGION_SIDE + i * SP_LANES;
        sp_lanes owners = sp_lanes_load(region->owners + at);
        sp_lanes teams = owners + sp_lanes_nonzero(owners); /* one less, unless it is 0 */
        sp_lanes shades = sp_lanes_load(region->shades + at);
        for (int half = 0; half < 2; half++)
            *blocks++ = (sp_lanes16)sp_lanes_zip(teams, none, half) * SP_SHADES +
                        (sp_lanes16)sp_lanes_zip(shades, none, half);
    }
}

void sp_region_draw(const sp_region *region, sp_picture *picture, sp_point place) {
    ptrdiff_t left = (ptrdiff_t)place.x * SP_REGION_SIDE;
    ptrdiff_t top = (ptrdiff_t)place.y * SP_REGION_SIDE;
    int width = sp_min(picture->width - (int)left, SP_REGION_SIDE);
    int height = sp_min(picture->height - (int)top, SP_REGION_SIDE);
    for (int y = 0; y < height; y++) {
        uint16_t *row = picture->blocks + (top + y) * picture->stride + left;
        sp_lanes16 too_wide[2 * SP_ROW_VECTORS];
        sp_lanes16 *blocks = width < SP_REGION_SIDE ? too_wide : (sp_lanes16 *)row;
        if (region->has_planes)
            draw_planes_row(region, y, blocks);
        else
            draw_plain_row(region, y, blocks);
        if (width < SP_REGION_SIDE) memcpy(row, too_wide, (size_t)width * sizeof *row);
    }
}
