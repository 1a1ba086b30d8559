#include "common/snapshot/picture.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static size_t margin(const sp_picture *picture) {
    return (size_t)SP_PICTURE_MARGIN * picture->stride;
}

bool sp_picture_create(sp_picture *picture, int map_width, int map_height, int detail) {
    int width = sp_divide_up(map_width, detail);
    int height = sp_divide_up(map_height, detail);
    *picture =
        (sp_picture){.detail = detail,
                     .width = width,
                     .height = height,
                     .stride = (sp_divide_up(width, SP_PICTURE_MARGIN) + 1) * SP_PICTURE_MARGIN,
                     .area = {0, 0, width, height}};
    uint16_t *memory =
        calloc((size_t)height * picture->stride + 2 * margin(picture), sizeof *memory);
    picture->blocks = memory ? memory + margin(picture) : NULL;
    return memory;
}

void sp_picture_destroy(sp_picture *picture) {
    if (picture->blocks) free(picture->blocks - margin(picture));
    *picture = (sp_picture){0};
}

static size_t row_bytes(const sp_picture *picture) {
    return (size_t)(picture->area.right - picture->area.left) * sizeof *picture->blocks;
}

void sp_picture_copy(sp_picture *to, const sp_picture *from) {
    if (!sp_box_equals(to->area, from->area)) sp_picture_clear(to);
    to->area = from->area;
    for (ptrdiff_t y = from->area.top; y < from->area.bottom; y++) {
        ptrdiff_t start = y * from->stride + from->area.left;
        memcpy(to->blocks + start, from->blocks + start, row_bytes(from));
    }
}

void sp_picture_clear(sp_picture *picture) {
    for (ptrdiff_t y = picture->area.top; y < picture->area.bottom; y++)
        memset(picture->blocks + y * picture->stride + picture->area.left, 0, row_bytes(picture));
}
