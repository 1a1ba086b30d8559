/* Codes a picture against the one before it. Nothing else carries over from frame to frame, so a
 * viewer who has the picture can follow the stream. A keyframe is coded against an empty picture.
 * docs/snapshots.md gives the format. Neither function allocates. */
#pragma once

#include "common/snapshot/picture.h"

#include <stddef.h>

/* Room enough for any frame of this picture. */
size_t sp_snapshot_bound(const sp_picture *picture);

/* With `before` NULL it makes a keyframe. Returns the size, or 0 if it does not fit. */
size_t sp_snapshot_encode(const sp_picture *before, const sp_picture *now, uint8_t *output,
                          size_t capacity);

/* Any bytes at all decode to some picture: the checksum tells whether it is the right one. */
void sp_snapshot_decode(const sp_picture *before, sp_picture *now, const uint8_t *input,
                        size_t size);
