#include "server/stream/picture_encoder.h"

#include "common/snapshot/region.h"
#include "server/stream/downsample.h"

#include <stdlib.h>
#include <string.h>

struct sp_picture_encoder {
    int detail, columns;
    uint8_t owners[512 * 512], wounds[512 * 512];
    sp_region regions[];
};

sp_picture_encoder *sp_picture_encoder_create(int map_width, int map_height, int detail) {
    sp_box all = sp_map_regions(map_width, map_height, detail);
    sp_picture_encoder *encoder = calloc(1, sizeof *encoder + sp_box_size(all) * sizeof(sp_region));
    if (!encoder) return NULL;
    encoder->detail = detail;
    encoder->columns = all.right;
    return encoder;
}

void sp_picture_encoder_destroy(sp_picture_encoder *encoder) {
    free(encoder);
}

static size_t code(const sp_region *old, const sp_region *now, int detail, uint8_t *output,
                   sp_coded_region *coded) {
    *coded = (sp_coded_region){old ? SP_REGION_DELTA : SP_REGION_KEY, now->checksum, 0, output};
    if (old && old->checksum == now->checksum) return coded->kind = SP_REGION_SAME, 0;
    if (!now->checksum) return coded->kind = SP_REGION_EMPTY, 0;
    sp_byte_picture before = sp_region_picture(old ? old : now, detail);
    sp_byte_picture after = sp_region_picture(now, detail);
    size_t size = sp_byte_encode(old ? &before : NULL, &after, output + 2, SP_MAX_REGION_BYTES - 2);
    output[0] = (uint8_t)size;
    output[1] = (uint8_t)(size >> 8);
    return coded->size = (uint32_t)size + 2;
}

size_t sp_picture_encoder_encode(sp_picture_encoder *encoder, const sp_board *board,
                                 sp_point region, uint8_t *output, sp_coded_region *delta,
                                 sp_coded_region *key) {
    int detail = encoder->detail;
    int side = SP_REGION_SIDE * detail;
    sp_region *old = &encoder->regions[region.y * encoder->columns + region.x];
    sp_region now = {0};
    uint64_t occupied[512] = {0};
    sp_board part = {.width = side,
                     .height = side,
                     .stride = side,
                     .owners = encoder->owners,
                     .wounds = encoder->wounds,
                     .occupied = occupied};
    memset(part.owners, 0, (size_t)side * side);
    memset(part.wounds, 0, (size_t)side * side);
    for (int y = 0; y < side && region.y * side + y < board->height; y++) {
        int row = region.y * side + y;
        occupied[y] = board->occupied[row] >> region.x * detail & ((1U << detail) - 1);
        for (int span = 0; span < detail; span++) {
            int from = row * board->stride + region.x * side + span * 64;
            if (!(occupied[y] >> span & 1)) continue;
            memcpy(part.owners + y * side + span * 64, board->owners + from, 64);
            if (board->wounded[row] >> (region.x * detail + span) & 1)
                memcpy(part.wounds + y * side + span * 64, board->wounds + from, 64);
        }
    }
    sp_byte_picture before = sp_region_picture(old, detail);
    sp_byte_picture after = sp_region_picture(&now, detail);
    sp_downsample(&part, &before, &after);
    now.checksum = sp_region_checksum(&now);
    size_t size = delta ? code(old, &now, detail, output, delta) : 0;
    if (key) size += code(NULL, &now, detail, output + size, key);
    *old = now;
    return size;
}
