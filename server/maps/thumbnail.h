/* A small picture of a map, for choosing one. */
#pragma once

#include "server/engine/map/map.h"

enum { SP_THUMBNAIL_WIDTH = 192, SP_THUMBNAIL_HEIGHT = 128 };

/* Returns a PNG file that fits in that size, which the caller frees, or NULL when memory runs out.
 * Any thread may call it, and its time does not depend on the map's size. */
uint8_t *sp_map_thumbnail(const sp_map *map, size_t *size);

/* 0xRRGGBB, to mark an aura with. */
uint32_t sp_aura_tint(sp_aura aura);

enum { SP_CURRENT_TINT = 0x58c8f0, SP_JOIN_TINT = 0xe8ecf4, SP_MIRRORED_JOIN_TINT = 0xff70d0 };

/* Whether a pixel lies on the chevrons that mark a current. They are `pitch` pixels apart. */
bool sp_is_on_chevron(int direction, int x, int y, int pitch);

/* The tint of the join that a cell of the ring stands for, if floor meets floor there; or else 0.
 */
uint32_t sp_join_tint(const sp_map *map, sp_point cell);

/* `share` 256ths of the way from one 0xRRGGBB to another. */
static inline uint32_t sp_blend(uint32_t from, uint32_t to, uint32_t share) {
    return (((from & 0xff00ff) * (256 - share) + (to & 0xff00ff) * share) >> 8 & 0xff00ff) |
           (((from & 0xff00) * (256 - share) + (to & 0xff00) * share) >> 8 & 0xff00);
}
