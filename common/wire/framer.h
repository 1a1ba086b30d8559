/* Cuts a stream of bytes into messages, however it was split on the way. */
#pragma once

#include "common/wire/message.h"

/* Starts zeroed but for `limit`. It holds memory only while a message is in pieces. */
typedef struct {
    size_t limit;    /* the largest body allowed */
    size_t received; /* bytes of the current message so far, with its prefix */
    size_t size;     /* of its body, once the prefix is whole */
    uint8_t *pieces;
} sp_framer;

typedef enum { SP_FRAMER_MESSAGE, SP_FRAMER_WAITING, SP_FRAMER_TOO_LARGE } sp_framer_status;

/* Takes bytes from the front of `input` until it has a message. `body` lasts until the next call.
 * A message is TOO_LARGE as soon as its prefix says so, or if there is no memory for it. */
sp_framer_status sp_framer_next(sp_framer *framer, sp_bytes *input, sp_bytes *body);

void sp_framer_destroy(sp_framer *framer);
