/* Turns the board into a picture at one level of detail. */
#pragma once

#include "common/snapshot/byte_picture.h"
#include "server/engine/step/board.h"

/* Fills `picture`, at its detail. A coarse block keeps what it showed in `before` for as long as
 * that is nearly true: if it followed every flicker, noise would cost most of the bytes. */
void sp_downsample(const sp_board *board, const sp_byte_picture *before, sp_byte_picture *picture);
