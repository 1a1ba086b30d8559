/* The board of a crowd's checkpoint, in about half the bytes that zstd needs. Each cell is coded by
 * what its neighbours hold. docs/replay-format.md gives the model.
 *
 * `planes` is the owner of every cell and then the health of every cell, as a checkpoint ends. */
#pragma once

#include "server/replay/byte_buffer.h"

/* It appends to `body`, and does not change the planes. */
void sp_board_encode(sp_byte_buffer *body, uint8_t *planes, int width, int height);

/* Any bytes give some planes, which need not be a lawful board. Allocates nothing. */
void sp_board_decode(sp_bytes bytes, uint8_t *planes, int width, int height);
