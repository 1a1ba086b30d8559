#include "client/render/pictures.h"

#include <stddef.h>

static bool is_of_map(const sp_picture *picture, int map_width, int map_height) {
    int detail = picture->detail;
    return (detail == 1 || detail == 2 || detail == 4 || detail == 8) &&
           picture->width == sp_divide_up(map_width, detail) &&
           picture->height == sp_divide_up(map_height, detail) &&
           sp_box_contains((sp_box){0, 0, picture->width, picture->height}, picture->area) &&
           !sp_box_is_empty(picture->area);
}

static bool copy_picture(sp_picture *to, int map_width, int map_height, const sp_picture *from) {
    if (!from || !from->blocks) {
        sp_picture_destroy(to);
        return true;
    }
    if (!is_of_map(from, map_width, map_height)) return false;
    if (to->detail != from->detail) {
        sp_picture_destroy(to);
        if (!sp_picture_create(to, map_width, map_height, from->detail)) return false;
        to->area = from->area; /* it is empty, so the copy has nothing to clear */
    }
    sp_picture_copy(to, from);
    return true;
}

bool sp_pictures_copy(sp_pictures *to, int map_width, int map_height, const sp_picture *fine,
                      const sp_picture *overview) {
    if (copy_picture(&to->fine, map_width, map_height, fine) &&
        copy_picture(&to->overview, map_width, map_height, overview))
        return true;
    sp_pictures_destroy(to);
    return false;
}

void sp_pictures_destroy(sp_pictures *pictures) {
    sp_picture_destroy(&pictures->fine);
    sp_picture_destroy(&pictures->overview);
}

static const uint16_t *block_in(const sp_picture *picture, int x, int y) {
    if (!picture->blocks || x < 0 || y < 0) return NULL;
    x /= picture->detail;
    y /= picture->detail;
    return sp_box_holds(picture->area, x, y) ? &picture->blocks[y * picture->stride + x] : NULL;
}

uint16_t sp_pictures_block(const sp_pictures *pictures, int x, int y) {
    const uint16_t *block = block_in(&pictures->fine, x, y);
    if (!block) block = block_in(&pictures->overview, x, y);
    return block ? *block : 0;
}
