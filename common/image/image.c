#include "common/image/image.h"

#include "common/base/grouped.h"
#include "common/base/limits.h"
#include "common/image/formats.h"

#include <stdlib.h>

bool sp_image_create(sp_image *image, int64_t width, int64_t height, sp_error *error) {
    *image = (sp_image){0};
    if (width < 1 || height < 1) return sp_fail(error, "the picture has no pixels.");
    if (width > SP_MAX_MAP_SIDE || height > SP_MAX_MAP_SIDE)
        return sp_fail(error, "the picture is %s by %s; the limit is %d by %d. Scale it down.",
                       sp_grouped(width).text, sp_grouped(height).text, SP_MAX_MAP_SIDE,
                       SP_MAX_MAP_SIDE);
    *image = (sp_image){(int)width, (int)height, calloc((size_t)(width * height), 4)};
    return image->pixels || sp_fail(error, "out of memory.");
}

void sp_image_destroy(sp_image *image) {
    free(image->pixels);
    *image = (sp_image){0};
}

bool sp_image_begin(sp_image *image, const sp_image_file *file, int64_t width, int64_t height,
                    sp_error *error) {
    bool possible =
        width > 0 && width <= SP_MAX_MAP_SIDE && height > 0 && height <= SP_MAX_MAP_SIDE;
    if (possible && width * height > file->max_pixels)
        return sp_fail(error, "the picture is %s by %s; the limit here is %s cells. Scale it down.",
                       sp_grouped(width).text, sp_grouped(height).text,
                       sp_grouped(file->max_pixels).text);
    return sp_image_create(image, width, height, error);
}

bool sp_image_cut_short(const sp_image *image, int rows, sp_error *error) {
    return sp_fail(error, "the file is cut short at row %d of %d. Save it again.", rows + 1,
                   image->height);
}
