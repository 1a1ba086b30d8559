#include "common/image/image.h"

#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/image/formats.h"

#include <stdlib.h>
#include <string.h>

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

static bool decode(sp_image *image, const uint8_t *bytes, size_t size, sp_error *error) {
    if (size == 0) return sp_fail(error, "the file is empty.");
    if (size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0)
        return sp_png_decode(image, bytes, size, error);
    size_t mark = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (size >= mark + 2 && bytes[mark] == 'P' && bytes[mark + 1] >= '1' && bytes[mark + 1] <= '6')
        return sp_pnm_decode(image, bytes + mark, size - mark, error);
    return sp_fail(error, "this is not a PNG or PGM picture. Save it as one of those.");
}

bool sp_image_decode(sp_image *image, const uint8_t *bytes, size_t size, sp_error *error) {
    *image = (sp_image){0};
    if (decode(image, bytes, size, error)) return true;
    sp_image_destroy(image);
    return false;
}
