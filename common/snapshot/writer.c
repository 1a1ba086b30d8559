#include "common/snapshot/writer.h"

#include <string.h>

enum { KINDS_IN_A_BYTE = 4, AREA_BYTES = 4 };

static size_t layer_size(const sp_layer *layer) {
    int count = sp_box_size(layer->area);
    size_t size = (size_t)sp_divide_up(count, KINDS_IN_A_BYTE);
    for (int i = 0; i < count; i++)
        size += layer->regions[i].size;
    return size;
}

size_t sp_snapshot_size(const sp_layer *view, const sp_layer *overview) {
    return 1 + layer_size(view) + (overview ? AREA_BYTES + layer_size(overview) : 0);
}

static uint8_t *write_layer(const sp_layer *layer, uint8_t *output, uint32_t *checksum) {
    int count = sp_box_size(layer->area);
    uint8_t *kinds = output;
    output += sp_divide_up(count, KINDS_IN_A_BYTE);
    memset(kinds, 0, (size_t)(output - kinds));
    for (int i = 0; i < count; i++) {
        const sp_coded_region *region = &layer->regions[i];
        kinds[i / KINDS_IN_A_BYTE] |= (uint8_t)(region->kind << 2 * (i % KINDS_IN_A_BYTE));
        if (region->size) memcpy(output, region->bytes, region->size);
        output += region->size;
        *checksum = sp_add_checksum(*checksum, region->checksum);
    }
    return output;
}

uint32_t sp_snapshot_write(const sp_layer *view, const sp_layer *overview, uint8_t *output) {
    *output++ = overview ? 2 : 1;
    if (overview) {
        *output++ = (uint8_t)view->area.left;
        *output++ = (uint8_t)view->area.top;
        *output++ = (uint8_t)view->area.right;
        *output++ = (uint8_t)view->area.bottom;
    }
    uint32_t checksum = 0;
    output = write_layer(view, output, &checksum);
    if (overview) write_layer(overview, output, &checksum);
    return checksum;
}
