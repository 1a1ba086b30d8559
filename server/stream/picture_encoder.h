/* Turns the board into coded regions, at one detail. It remembers what each region last showed, so
 * one encoder serves one stream of frames. Each region belongs to one thread at a time. */
#pragma once

#include "common/snapshot/writer.h"
#include "server/engine/step/board.h"

typedef struct sp_picture_encoder sp_picture_encoder;

/* Returns NULL when memory runs out. A region's memory is not touched until it is encoded. */
sp_picture_encoder *sp_picture_encoder_create(int map_width, int map_height, int detail);
void sp_picture_encoder_destroy(sp_picture_encoder *encoder); /* accepts NULL */

/* A delta that leaves a region as it was last shown, whatever the board has there now. */
sp_coded_region sp_picture_encoder_keep(const sp_picture_encoder *encoder, sp_point region);

/* Looks at one region of the board. It codes that as a `delta`, for viewers who have what the last
 * call for this region gave, and as a `key`, for those who do not; one may be NULL. Their bytes
 * go to `output`, which must have SP_MAX_REGION_BYTES for each. Returns how many that were.
 *
 * It reads owners only in the spans that the board marks as occupied, and wounds only in those that
 * it marks as both occupied and wounded, so a copy of a board needs no others. Allocates nothing.
 */
size_t sp_picture_encoder_encode(sp_picture_encoder *encoder, const sp_board *board,
                                 sp_point region, uint8_t *output, sp_coded_region *delta,
                                 sp_coded_region *key);
