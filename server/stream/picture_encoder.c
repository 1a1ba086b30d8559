#include "server/stream/picture_encoder.h"

#include "common/snapshot/codec.h"
#include "server/stream/downsample.h"

#include <stdlib.h>

struct sp_picture_encoder {
    int detail, columns;
    sp_region shown[]; /* row by row */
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

/* With `before` NULL it makes a key. */
static sp_coded_region encode(const sp_region *before, const sp_region *now, int detail,
                              uint8_t *output) {
    if (!now->first_owner) return (sp_coded_region){SP_REGION_EMPTY};
    /* On the stack, so that all of a thread's matches share it in cache. */
    sp_codec_scratch scratch;
    size_t size = sp_region_encode(before, now, detail, &scratch, output);
    return (sp_coded_region){before ? SP_REGION_DELTA : SP_REGION_KEY, now->checksum,
                             (uint32_t)size, output};
}

size_t sp_picture_encoder_encode(sp_picture_encoder *encoder, const sp_board *board,
                                 sp_point region, uint8_t *output, sp_coded_region *delta,
                                 sp_coded_region *key) {
    sp_region *shown = &encoder->shown[region.y * encoder->columns + region.x];
    sp_region now;
    sp_downsample(board, region, encoder->detail, shown, &now);
    bool same = shown->checksum == now.checksum && sp_region_equals(shown, &now);
    size_t size = 0;
    if (delta) {
        *delta = same ? (sp_coded_region){SP_REGION_SAME, now.checksum}
                      : encode(shown, &now, encoder->detail, output);
        size += delta->size;
    }
    if (key) {
        *key = encode(NULL, &now, encoder->detail, output + size);
        size += key->size;
    }
    if (!same) sp_region_copy(shown, &now);
    return size;
}
