/* RGBA images, read from five file formats and written as PNG. A format is told by the file's
 * content, never by its name. */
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

/* "PNG", "JPEG", "BMP", "PCX" or "PNM", or else NULL. The first 32 bytes are enough to tell. */
const char *sp_image_format(const uint8_t *bytes, size_t size);

/* Reads any of those formats, on any thread. On failure there is nothing to destroy. */
bool sp_image_decode(sp_image *image, const uint8_t *bytes, size_t size, sp_error *error);

/* The same, but a header that claims more than `max_pixels` is refused. */
bool sp_image_decode_within(sp_image *image, const uint8_t *bytes, size_t size, int max_pixels,
                            sp_error *error);

/* Reads and decodes a file. Returns its format, or NULL with an error that does not name it. */
const char *sp_image_load(sp_image *image, const char *path, size_t max_bytes, sp_error *error);

/* Returns the bytes of a PNG file, which the caller frees, or NULL when memory runs out. */
uint8_t *sp_image_encode_png(const sp_image *image, size_t *size);
bool sp_image_save_png(const sp_image *image, const char *path, sp_error *error);

static inline uint8_t *sp_image_pixel(const sp_image *image, int x, int y) {
    return image->pixels + 4 * ((size_t)y * image->width + x);
}

/* From 0 to 255, with the pixel laid over white. */
static inline int sp_image_brightness(const sp_image *image, int x, int y) {
    const uint8_t *pixel = sp_image_pixel(image, x, y);
    int grey = (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2]) / 1000;
    return (grey * pixel[3] + 255 * (255 - pixel[3])) / 255;
}
