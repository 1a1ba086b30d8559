#include "server/stream/picture_encoder.h"

#include "common/base/prefetch.h"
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

/* Leaves `shown` equal to `now`. */
static sp_coded_region encode(sp_region *shown, const sp_region *now, int detail,
                              sp_region_kind kind, uint8_t *output) {
    if (!now->first_owner) {
        sp_region_clear(shown);
        return (sp_coded_region){SP_REGION_EMPTY};
    }
    size_t size = sp_region_encode(shown, now, detail, kind == SP_REGION_KEY, output);
    return (sp_coded_region){kind, now->checksum, (uint32_t)size, output};
}

sp_coded_region sp_picture_encoder_keep(const sp_picture_encoder *encoder, sp_point region) {
    return (sp_coded_region){SP_REGION_SAME,
                             encoder->shown[region.y * encoder->columns + region.x].checksum};
}

size_t sp_picture_encoder_encode(sp_picture_encoder *encoder, const sp_board *board,
                                 sp_point region, uint8_t *output, sp_coded_region *delta,
                                 sp_coded_region *key) {
    sp_region *shown = &encoder->shown[region.y * encoder->columns + region.x];
    /* A frame has passed since it was last used, so it has left the cache. */
    if (shown->first_owner)
        sp_prefetch(shown, shown->has_planes ? sizeof *shown : offsetof(sp_region, owners));
    sp_region now;
    sp_downsample(board, region, encoder->detail, shown, &now);
    bool same = shown->checksum == now.checksum && sp_region_equals(shown, &now);
    size_t size = 0;
    if (delta) {
        *delta = same ? (sp_coded_region){SP_REGION_SAME, now.checksum}
                      : encode(shown, &now, encoder->detail, SP_REGION_DELTA, output);
        size += delta->size;
    }
    if (key) {
        *key = encode(shown, &now, encoder->detail, SP_REGION_KEY, output + size);
        size += key->size;
    }
    return size;
}
