#include "common/snapshot/region.h"
#include "common/base/hash.h"
#include <string.h>
uint32_t sp_region_checksum(const sp_region *region) {
    static const sp_region EMPTY;
    return memcmp(region->cells, EMPTY.cells, sizeof EMPTY.cells)
               ? (uint32_t)sp_hash(region->cells, sizeof region->cells, 0)
               : 0;
}
