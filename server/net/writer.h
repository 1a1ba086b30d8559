/* Writes to a socket, and queues only what it would not take. */
#pragma once

#include "common/wire/packet.h"

#include <uv.h>

typedef void sp_written(uv_stream_t *stream, int status);

/* Sends `head` and then `body`, and returns true if both went at once. Otherwise it copies the
 * head, holds `owner`, and calls `done` when they have gone or failed. The body must lie in `owner`
 * or last for ever. `owner` and `done` may be NULL. */
bool sp_write(uv_stream_t *stream, sp_bytes head, sp_bytes body, sp_packet *owner,
              sp_written *done);
