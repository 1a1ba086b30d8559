/* Decodes a message whose lists or strings are longer than its struct has room for, which nanopb
 * alone refuses. Only `sp_message_decode` should need this. */
#pragma once

#include <pb_decode.h>

/* Keeps the first items of each list, and the first whole characters of each string. `message` must
 * be zeroed, and `stream` made by `pb_istream_from_buffer`. Allocates nothing. */
bool sp_decode_truncating(pb_istream_t *stream, const pb_msgdesc_t *type, void *message);
