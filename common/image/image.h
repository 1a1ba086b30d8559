/* Pictures in files. Formats are told apart by content, never by the file's name. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Rows of red, green, blue and alpha bytes, from the top left. */
typedef struct {
    int width, height;
    uint8_t *pixels;
} sp_image;

/* Makes a transparent image. A size past the limit for maps is refused before memory is spent. */
bool sp_image_create(sp_image *image, int64_t width, int64_t height, sp_error *error);
void sp_image_destroy(sp_image *image);

/* Reads PNG and PNM (PBM, PGM and PPM, binary or plain). On failure there is nothing to destroy. */
bool sp_image_decode(sp_image *image, const uint8_t *bytes, size_t size, sp_error *error);

bool sp_image_save_png(const sp_image *image, const char *path, sp_error *error);

/* From 0 to 255, with the pixel laid over white. */
static inline int sp_image_brightness(const sp_image *image, int x, int y) {
    const uint8_t *pixel = image->pixels + 4 * ((size_t)y * image->width + x);
    int grey = (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2]) / 1000;
    return (grey * pixel[3] + 255 * (255 - pixel[3])) / 255;
}
