#pragma once
#include "common/snapshot/byte_picture.h"
#include "common/snapshot/layer.h"
typedef struct sp_region {
    uint32_t checksum;
    uint8_t cells[80 * 72];
} sp_region;
static inline sp_byte_picture sp_region_picture(const sp_region *region, int detail) {
    return (sp_byte_picture){detail, 64, 64, 72, (uint8_t *)region->cells + 8 * 72};
}
uint32_t sp_region_checksum(const sp_region *region);
