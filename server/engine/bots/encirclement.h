/* Measures how far one army has surrounded another. The area round the inner army's centre is cut
 * into slices, and the outer army wins each slice in which it reaches farther out. */
#pragma once

#include "server/engine/bots/perception.h"

enum { SP_SLICES = 8 };

typedef struct {
    sp_point centre;
    bool won[SP_SLICES];
    int won_count;
} sp_encirclement;

/* Both armies must be alive. */
sp_encirclement sp_encirclement_measure(const sp_glimpse *outer, const sp_glimpse *inner);

/* Whether a place lies in a slice that is not won, and whether that is also next to one that is. */
bool sp_encirclement_is_open(const sp_encirclement *ring, sp_point place);
bool sp_encirclement_is_flank(const sp_encirclement *ring, sp_point place);

/* What the outer army gains by being led outward toward a place, in thousandths of a whole front.
 * It is greatest just ahead of a flank, and below zero once the ring is ready to close. */
int sp_encirclement_pull(const sp_encirclement *ring, sp_point place);
