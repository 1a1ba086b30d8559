#include "common/snapshot/hints.h"

SP_LANES_CLONED void sp_hint_crowds(const uint8_t *filled, uint8_t *contexts) {
    uint8_t counts[SP_QUADS];
    for (int i = 0; i < SP_QUADS; i += SP_LANES) {
        sp_lanes16 quads = (sp_lanes16)sp_lanes_load(filled + i);
        sp_lanes16 pairs = quads - (quads >> 1 & 0x0505);
        sp_lanes_store(counts + i, (sp_lanes)((pairs & 0x0303) + (pairs >> 2 & 0x0303)));
    }
    for (int y = 0, at = 0; y < SP_QUADS_ACROSS; y++) {
        for (int x = 0; x < SP_QUADS_ACROSS; x += SP_LANES, at += SP_LANES) {
            sp_lanes near[4];
            sp_lanes_neighbours(counts, SP_QUADS_ACROSS, x, y, near);
            sp_lanes crowd = (near[0] + near[1] + near[2] + near[3] + 1) / 2;
            sp_lanes_store(contexts + at,
                           (sp_lanes)((sp_lanes16)sp_lanes_load(filled + at) * 9) + crowd);
        }
    }
}

void sp_hint_edges(const uint8_t *filled, uint8_t *edges) {
    for (int i = 0; i < SP_QUADS; i += SP_LANES)
        sp_lanes_store(edges + i, (sp_lanes_load(filled + i) + 1) & 14);
}

SP_LANES_INLINE sp_lanes exact_front(const sp_region *region, int x, int y) {
    int at = y * SP_REGION_SIDE + x;
    sp_lanes owners = sp_lanes_load(region->owners + at);
    sp_lanes near[4];
    sp_lanes_neighbours(region->owners, SP_REGION_SIDE, x, y, near);
    sp_lanes calm = (sp_lanes)(sp_lanes_load(region->shades + at) == SP_HEALTH_LEVELS);
    for (int i = 0; i < 4; i++)
        calm &= (sp_lanes)((near[i] == owners) | (near[i] == 0));
    return ~(calm | (sp_lanes)(owners == 0));
}

SP_LANES_INLINE sp_lanes coarse_front(const sp_region *region, int x, int y) {
    int at = y * SP_REGION_SIDE + x;
    sp_lanes owners[4];
    sp_lanes shades[4];
    sp_lanes_neighbours(region->owners, SP_REGION_SIDE, x, y, owners);
    sp_lanes_neighbours(region->shades, SP_REGION_SIDE, x, y, shades);
    sp_lanes alike = {0};
    for (int i = 0; i < 4; i++)
        alike -= (sp_lanes)((owners[i] == sp_lanes_load(region->owners + at)) &
                            (shades[i] == sp_lanes_load(region->shades + at)));
    return (sp_lanes)(alike < 3);
}

SP_LANES_CLONED void sp_hint_fronts(const sp_region *region, int detail, uint8_t *fronts) {
    for (int y = 0; y < SP_REGION_SIDE; y += 2) {
        sp_row_mask rows[2];
        for (int down = 0; down < 2; down++) {
#pragma GCC unroll 4
            for (int i = 0; i < SP_ROW_VECTORS; i++)
                rows[down][i] = detail == 1 ? exact_front(region, i * SP_LANES, y + down)
                                            : coarse_front(region, i * SP_LANES, y + down);
        }
        sp_quads_pack(fronts, y, rows[0], rows[1]);
    }
}

SP_LANES_CLONED void sp_find_differences(const sp_region *a, const sp_region *b,
                                         uint8_t *differences) {
    for (int y = 0, at = 0; y < SP_REGION_SIDE; y += 2) {
        sp_row_mask rows[2];
        for (int i = 0; i < 2 * SP_ROW_VECTORS; i++, at += SP_LANES)
            rows[i / SP_ROW_VECTORS][i % SP_ROW_VECTORS] =
                sp_lanes_nonzero((sp_lanes_load(a->owners + at) ^ sp_lanes_load(b->owners + at)) |
                                 (sp_lanes_load(a->shades + at) ^ sp_lanes_load(b->shades + at)));
        sp_quads_pack(differences, y, rows[0], rows[1]);
    }
}
