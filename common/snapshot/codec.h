/* Codes a region against what it showed before, or as a key, against nothing. Nothing else carries
 * over from frame to frame or from region to region. docs/snapshots.md gives the format.
 * No function allocates. */
#pragma once

#include "common/snapshot/region.h"

/* Each block may take four symbols, each quad two, and each tile less than four. */
enum { SP_MAX_REGION_SYMBOLS = 4 * SP_REGION_BLOCKS + 2 * SP_QUADS + 4 * SP_TILES };

/* The encoder's working memory. */
typedef struct {
    sp_region guess;
    uint16_t entries[SP_MAX_REGION_SYMBOLS]; /* as `sp_ans_encode` takes them */
} sp_codec_scratch;

/* `now` must not be empty. With `before` NULL it makes a key. `output` must have room for
 * SP_MAX_REGION_BYTES. Returns the size. */
size_t sp_region_encode(const sp_region *before, const sp_region *now, int detail,
                        sp_codec_scratch *scratch, uint8_t *output);

/* The first half of that, which the model is trained on. Returns how many entries it made. */
size_t sp_region_to_entries(const sp_region *before, const sp_region *now, int detail,
                            sp_codec_scratch *scratch);

/* Turns the region into what follows it. Returns how much of the input was its own; or 0 if that is
 * no region, and then the region is fit only to be cleared. */
size_t sp_region_decode(sp_region *region, int detail, bool key, const uint8_t *input, size_t size);
