/* Joins regions that are coded already into one viewer's snapshot. It only copies bytes.
 *
 * With `overview` NULL, `view` must be the whole map. Otherwise `view` is any part of it, and
 * `overview` is the whole map at SP_OVERVIEW_DETAIL. */
#pragma once

#include "common/snapshot/layer.h"

#include <stddef.h>

size_t sp_snapshot_size(const sp_layer *view, const sp_layer *overview);

/* Writes that many bytes, and returns `Frame.checksum`. */
uint32_t sp_snapshot_write(const sp_layer *view, const sp_layer *overview, uint8_t *output);
