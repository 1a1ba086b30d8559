/* Codes a region against what it showed before, or as a key, against nothing. Nothing else carries
 * over from frame to frame or from region to region. docs/snapshots.md gives the format.
 * No function allocates. */
#pragma once

#include "common/snapshot/region.h"

/* Each block may take four symbols, each quad two, and each tile less than four. */
enum { SP_MAX_REGION_SYMBOLS = 4 * SP_REGION_BLOCKS + 2 * SP_QUADS + 4 * SP_TILES };

/* Turns the region into `now`, which must not be empty, and writes how. `output` must have room for
 * SP_MAX_REGION_BYTES. Returns the size. */
size_t sp_region_encode(sp_region *region, const sp_region *now, int detail, bool key,
                        uint8_t *output);

/* The first half of that, which the model is trained on. Returns how many entries it made, as
 * `sp_ans_encode` takes them. */
size_t sp_region_to_entries(sp_region *region, const sp_region *now, int detail, bool key,
                            uint16_t entries[SP_MAX_REGION_SYMBOLS]);

/* Turns the region into what follows it. Returns how much of the input was its own; or 0 if that is
 * no region, and then the region is fit only to be cleared. */
size_t sp_region_decode(sp_region *region, int detail, bool key, const uint8_t *input, size_t size);
