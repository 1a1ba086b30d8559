#include "server/engine/bots/encirclement.h"

#include "server/engine/bots/map_queries.h"

enum {
    ENOUGH_SLICES = 5,
    SHORTFALL_PULL = 110, /* for each slice short of enough */
    OPEN_PULL = 190,      /* toward a slice that is not won */
    FLANK_PULL = 105,     /* more, if it lies next to one that is */
};

static int slice_of(const sp_encirclement *ring, sp_point place) {
    return sp_bearing(ring->centre, place) / (256 / SP_SLICES);
}

static void find_reaches(const sp_encirclement *ring, const sp_glimpse *army, int *reaches) {
    for (int i = 0; i < army->scout_count; i++) {
        int *reach = &reaches[slice_of(ring, army->scouts[i])];
        *reach = sp_max(*reach, sp_distance(ring->centre, army->scouts[i]));
    }
}

sp_encirclement sp_encirclement_measure(const sp_glimpse *outer, const sp_glimpse *inner) {
    sp_point sum = {0, 0};
    for (int i = 0; i < inner->scout_count; i++)
        sum = (sp_point){sum.x + inner->scouts[i].x, sum.y + inner->scouts[i].y};
    int count = sp_max(inner->scout_count, 1);
    sp_encirclement ring = {.centre = {sum.x / count, sum.y / count}};
    int outer_reaches[SP_SLICES] = {0};
    int inner_reaches[SP_SLICES] = {0};
    find_reaches(&ring, outer, outer_reaches);
    find_reaches(&ring, inner, inner_reaches);
    for (int slice = 0; slice < SP_SLICES; slice++) {
        ring.won[slice] = outer_reaches[slice] > inner_reaches[slice];
        ring.won_count += ring.won[slice];
    }
    return ring;
}

bool sp_encirclement_is_open(const sp_encirclement *ring, sp_point place) {
    return !ring->won[slice_of(ring, place)];
}

bool sp_encirclement_is_flank(const sp_encirclement *ring, sp_point place) {
    int slice = slice_of(ring, place);
    return !ring->won[slice] &&
           (ring->won[(slice + 1) % SP_SLICES] || ring->won[(slice + SP_SLICES - 1) % SP_SLICES]);
}

int sp_encirclement_pull(const sp_encirclement *ring, sp_point place) {
    int pull = SHORTFALL_PULL * (ENOUGH_SLICES - ring->won_count);
    if (!sp_encirclement_is_open(ring, place)) return pull;
    return pull + OPEN_PULL + sp_encirclement_is_flank(ring, place) * FLANK_PULL;
}
