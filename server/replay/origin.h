/* The chunks that say where a file came from: whether its match was private, whose share of the
 * folder it counts toward, and the name that the recorder gave it. They travel with the file, so
 * neither renaming nor copying changes them. */
#pragma once

#include "server/replay/byte_buffer.h"
#include "server/replay/replay.h"

enum { SP_MAX_ORIGIN_BYTES = 8 };

void sp_origin_write(sp_byte_buffer *body, sp_origin origin);
bool sp_origin_read(sp_bytes body, sp_origin *origin);

/* Appends the valid part of a replay to `copy`, as a public recording called `name`, which must be
 * printable and fit SP_LABEL_BYTES. */
void sp_origin_copy_as_public(const sp_replay *replay, const char *name, sp_byte_buffer *copy);
