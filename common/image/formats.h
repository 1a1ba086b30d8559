/* One reader for each format. A reader that fails may leave an image for its caller to destroy. */
#pragma once

#include "common/image/image.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
    int max_pixels;
} sp_image_file;

bool sp_png_decode(sp_image *image, const sp_image_file *file, sp_error *error);
bool sp_jpeg_decode(sp_image *image, const sp_image_file *file, sp_error *error);
bool sp_bmp_decode(sp_image *image, const sp_image_file *file, sp_error *error);
bool sp_pcx_decode(sp_image *image, const sp_image_file *file, sp_error *error);
bool sp_pnm_decode(sp_image *image, const sp_image_file *file, sp_error *error);

/* `sp_image_create`, within the file's cap. A reader calls this before it spends any memory. */
bool sp_image_begin(sp_image *image, const sp_image_file *file, int64_t width, int64_t height,
                    sp_error *error);

/* Says that the file ended after `rows` whole rows, and is false. */
bool sp_image_cut_short(const sp_image *image, int rows, sp_error *error);

/* A number of up to four bytes, low byte first. */
static inline uint32_t sp_little_endian(const uint8_t *bytes, int size) {
    uint32_t number = 0;
    while (size--)
        number = number << 8 | bytes[size];
    return number;
}

/* Sample `index` of a row in which each has 1, 2, 4 or 8 bits, high bits first. */
static inline unsigned sp_packed_sample(const uint8_t *row, int bits, int index) {
    return row[index * bits / 8] >> (8 - bits - index * bits % 8) & ((1U << bits) - 1);
}
