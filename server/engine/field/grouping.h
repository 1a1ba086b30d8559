/* Sorts leaves by their number of edges, so that the processor can predict loops over them. */
#pragma once

#include <stdint.h>

/* Fills `order` with the numbers below `count`, sorted by their keys within batches that are small
 * enough to stay in the cache. Equal keys keep their order. */
void sp_group_by_key(const uint8_t *keys, uint32_t count, uint32_t *order);
