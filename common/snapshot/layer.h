/* A picture is cut into square regions, each of which is coded alone. A layer is a rectangle of
 * them. A snapshot is one layer of the whole map, or else a layer of a part and an overview of the
 * whole. docs/snapshots.md gives the format. */
#pragma once

#include "common/base/box.h"
#include "common/base/limits.h"

enum {
    SP_REGION_SIDE = 64, /* blocks */
    SP_MAX_REGIONS_ACROSS = SP_MAX_MAP_SIDE / SP_REGION_SIDE,
    SP_MAX_REGION_BYTES = 20 << 10,
    SP_OVERVIEW_DETAIL = 8,
};

/* The first two need the reader to have the region from the frame before. Only a delta and a key
 * have bytes. */
typedef enum { SP_REGION_SAME, SP_REGION_DELTA, SP_REGION_KEY, SP_REGION_EMPTY } sp_region_kind;

typedef struct {
    sp_region_kind kind;
    uint32_t checksum; /* of what the region then shows */
    uint32_t size;
    const uint8_t *bytes;
} sp_coded_region;

typedef struct {
    sp_box area;                    /* in regions */
    const sp_coded_region *regions; /* those of the area, row by row */
} sp_layer;

/* The regions that hold these cells. */
static inline sp_box sp_regions_of(sp_box cells, int detail) {
    int side = SP_REGION_SIDE * detail;
    return (sp_box){cells.left / side, cells.top / side, sp_divide_up(cells.right, side),
                    sp_divide_up(cells.bottom, side)};
}

static inline sp_box sp_map_regions(int map_width, int map_height, int detail) {
    return sp_regions_of((sp_box){0, 0, map_width, map_height}, detail);
}

/* A snapshot's checksum starts at 0, and takes in that of each of its regions in turn. */
static inline uint32_t sp_add_checksum(uint32_t so_far, uint32_t of_region) {
    return so_far * 0x01000193U + of_region;
}
