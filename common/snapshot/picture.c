#include "common/snapshot/picture.h"

#include "common/base/hash.h"
#include "common/base/numbers.h"

#include <stdlib.h>
#include <string.h>

static size_t margin(const sp_picture *picture) {
    return (size_t)SP_PICTURE_TILE * picture->stride;
}

static size_t tiled_size(const sp_picture *picture) {
    return sp_divide_up(picture->height, SP_PICTURE_TILE) * margin(picture);
}

bool sp_picture_create(sp_picture *picture, int map_width, int map_height, int detail) {
    *picture = (sp_picture){.detail = detail,
                            .width = sp_divide_up(map_width, detail),
                            .height = sp_divide_up(map_height, detail)};
    picture->stride = (sp_divide_up(picture->width, SP_PICTURE_TILE) + 1) * SP_PICTURE_TILE;
    uint8_t *memory = calloc(tiled_size(picture) + 2 * margin(picture), 1);
    picture->blocks = memory ? memory + margin(picture) : NULL;
    return memory;
}

void sp_picture_destroy(sp_picture *picture) {
    if (picture->blocks) free(picture->blocks - margin(picture));
    *picture = (sp_picture){0};
}

void sp_picture_copy(sp_picture *to, const sp_picture *from) {
    memcpy(to->blocks, from->blocks, tiled_size(from));
}

void sp_picture_clear(sp_picture *picture) {
    memset(picture->blocks, 0, tiled_size(picture));
}

uint32_t sp_picture_checksum(const sp_picture *picture) {
    uint64_t hash = 0;
    for (size_t y = 0; y < (size_t)picture->height; y++)
        hash = sp_hash(picture->blocks + y * picture->stride, (size_t)picture->width, hash);
    return (uint32_t)hash;
}
