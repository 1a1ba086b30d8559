/* Inputs and frames are nearly all of the traffic, and nanopb spends microseconds on each. These
 * read and write their usual forms directly, with nanopb's results. They decline every other
 * message, and all that is malformed, which is then left to nanopb.
 * Only message.c should need them. */
#pragma once

#include "proto/spate.pb.h"

/* Each returns the size of the message, without a prefix, or 0 to decline it. The message is
 * written only if it fits `capacity`. */
size_t sp_fast_encode_input(const spate_ClientMessage *message, uint8_t *output, size_t capacity);
size_t sp_fast_encode_frame(const spate_ServerMessage *message, uint8_t *output, size_t capacity);

/* Each returns false to decline. A frame's projectiles and ground effects are empty lists, whose
 * items are left as they were. */
bool sp_fast_decode_input(spate_ClientMessage *message, sp_bytes body);
bool sp_fast_decode_frame(spate_ServerMessage *message, sp_bytes body);
