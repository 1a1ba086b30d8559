/* ZSoft's PCX. A row holds its planes one after another: either the bits of an index into a
 * palette, or red, green, blue and perhaps alpha. */
#include "common/image/formats.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER = 128, PALETTE_MARK = 12, PALETTE_BYTES = 3 * 256, RUN = 0xc0 };

typedef struct {
    const uint8_t *next, *end;
    bool coded;
    int bits, planes, stride;
    int repeats; /* a run may go on into the next row */
    uint8_t repeated;
    uint8_t palette[PALETTE_BYTES];
} reader;

static bool read_bytes(reader *in, uint8_t *to, int count) {
    for (int i = 0; i < count; i++, in->repeats--) {
        while (!in->repeats) {
            if (in->next == in->end) return false;
            bool run = in->coded && *in->next >= RUN;
            in->repeats = run ? *in->next++ - RUN : 1;
            if (in->next == in->end) return false;
            in->repeated = *in->next++;
        }
        to[i] = in->repeated;
    }
    return true;
}

/* The sixteen colours of an EGA card, for a file with no palette. */
static void use_ega_colours(reader *in) {
    for (int i = 0; i < 16; i++)
        for (int channel = 0; channel < 3; channel++)
            in->palette[3 * i + channel] = (uint8_t)(170 * (i >> (2 - channel) & 1) + 85 * (i / 8));
    in->palette[3 * 6 + 1] = 85;
}

/* Returns false for a picture that must end with its palette, and does not. */
static bool read_palette(reader *in, const uint8_t *header) {
    static const uint8_t BLANK[48] = {0};
    if (in->bits == 8) {
        if (in->end - in->next > PALETTE_BYTES && in->end[-PALETTE_BYTES - 1] == PALETTE_MARK) {
            memcpy(in->palette, in->end - PALETTE_BYTES, PALETTE_BYTES);
            in->end -= PALETTE_BYTES + 1;
            return true;
        }
        for (int i = 0; i < PALETTE_BYTES; i++)
            in->palette[i] = (uint8_t)(i / 3);
        return false;
    }
    memcpy(in->palette, header + 16, sizeof BLANK);
    bool absent = header[1] == 0 || header[1] == 3 || !memcmp(in->palette, BLANK, sizeof BLANK);
    if (absent) use_ega_colours(in);
    if (in->bits * in->planes == 1 && (absent || !memcmp(in->palette, in->palette + 3, 3)))
        memcpy(in->palette, (const uint8_t[]){0, 0, 0, 255, 255, 255}, 6);
    return true;
}

static void paint_row(const reader *in, const uint8_t *row, uint8_t *pixel, int width) {
    for (int x = 0; x < width; x++, pixel += 4) {
        pixel[3] = 255;
        if (in->bits == 8 && in->planes > 1) {
            for (int plane = 0; plane < in->planes; plane++)
                pixel[plane] = row[plane * in->stride + x];
            continue;
        }
        unsigned index = 0;
        for (int plane = 0; plane < in->planes; plane++)
            index |= sp_packed_sample(row + plane * in->stride, in->bits, x) << plane * in->bits;
        memcpy(pixel, in->palette + 3 * index, 3);
    }
}

/* Some programs pad the file after the palette. A picture that says it is grey needs none. */
static bool find_padded_palette(reader *in, bool grey, sp_image *image, sp_error *error) {
    if (in->end - in->next <= PALETTE_BYTES || *in->next != PALETTE_MARK)
        return grey || sp_fail(error, "the file is cut short at its palette. Save it again.");
    for (int i = 0; i < image->width * image->height; i++) {
        uint8_t *pixel = image->pixels + 4 * (size_t)i;
        memcpy(pixel, in->next + 1 + 3 * pixel[0], 3);
    }
    return true;
}

static bool read_rows(reader *in, sp_image *image, sp_error *error) {
    uint8_t *row = calloc((size_t)in->planes, (size_t)in->stride);
    if (!row) return sp_fail(error, "out of memory.");
    int y = 0;
    for (; y < image->height && read_bytes(in, row, in->planes * in->stride); y++)
        paint_row(in, row, sp_image_pixel(image, 0, y), image->width);
    free(row);
    return y == image->height || sp_image_cut_short(image, y, error);
}

bool sp_pcx_decode(sp_image *image, const sp_image_file *file, sp_error *error) {
    const uint8_t *header = file->bytes;
    if (file->size < HEADER) return sp_fail(error, "the PCX's header is cut short. Save it again.");
    reader in = {.next = header + HEADER,
                 .end = header + file->size,
                 .coded = header[2],
                 .bits = header[3],
                 .planes = header[65],
                 .stride = (int)sp_little_endian(header + 66, 2)};
    int width = (int)sp_little_endian(header + 8, 2) - (int)sp_little_endian(header + 4, 2) + 1;
    int height = (int)sp_little_endian(header + 10, 2) - (int)sp_little_endian(header + 6, 2) + 1;
    if (!sp_image_begin(image, file, width, height, error)) return false;
    bool indexed = in.planes == 1 || (in.planes && in.bits * in.planes <= 4);
    if (!indexed && (in.bits != 8 || in.planes < 3 || in.planes > 4))
        return sp_fail(error, "a PCX of %d planes of %d bits cannot be read. Save it as PNG.",
                       in.planes, in.bits);
    if (in.stride * 8 < width * in.bits || in.stride > width + 64)
        return sp_fail(error, "the PCX is damaged: its rows do not fit its width. Save it again.");
    bool has_colours = !indexed || read_palette(&in, header);
    return read_rows(&in, image, error) &&
           (has_colours || find_padded_palette(&in, header[68] == 2, image, error));
}
