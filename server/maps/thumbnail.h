/* A small picture of a map, for choosing one. */
#pragma once

#include "server/engine/map/map.h"

enum { SP_THUMBNAIL_WIDTH = 192, SP_THUMBNAIL_HEIGHT = 128 };

/* Returns a PNG file that fits in that size, which the caller frees, or NULL when memory runs out.
 * Any thread may call it, and its time does not depend on the map's size. */
uint8_t *sp_map_thumbnail(const sp_map *map, size_t *size);

/* 0xRRGGBB, to mark an aura with. */
uint32_t sp_aura_tint(sp_aura aura);

/* `share` 256ths of the way from one 0xRRGGBB to another. */
static inline uint32_t sp_blend(uint32_t from, uint32_t to, uint32_t share) {
    return (((from & 0xff00ff) * (256 - share) + (to & 0xff00ff) * share) >> 8 & 0xff00ff) |
           (((from & 0xff00) * (256 - share) + (to & 0xff00) * share) >> 8 & 0xff00);
}
