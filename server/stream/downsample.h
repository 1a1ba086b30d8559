/* Turns one region of the board into what viewers see of it, at one level of detail. */
#pragma once

#include "common/snapshot/region.h"
#include "server/engine/step/board.h"

/* Fills `now` with the region in this column and row. A coarse block keeps what it showed in
 * `before` for as long as that is nearly true: if it followed every flicker, noise would cost most
 * of the bytes. It reads only the spans that the board marks as occupied, or as wounded too. */
void sp_downsample(const sp_board *board, sp_point place, int detail, const sp_region *before,
                   sp_region *now);
