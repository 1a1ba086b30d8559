/* The Netpbm family: P1 and P4 are bitmaps, P2 and P5 grey, P3 and P6 colour. The first three
 * are plain text, and the last three binary. */
#include "common/image/formats.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const uint8_t *next, *end;
    bool plain, bitmap;
    int channels;
    int64_t white;
} reader;

static void skip_blanks_and_comments(reader *in) {
    for (bool comment = false; in->next < in->end; in->next++) {
        comment = *in->next == '#' || (comment && *in->next != '\n' && *in->next != '\r');
        if (!comment && !isspace(*in->next)) return;
    }
}

/* Returns -1 if no number comes next. */
static int64_t read_number(reader *in, int max_digits) {
    skip_blanks_and_comments(in);
    int64_t number = -1;
    for (int i = 0; i < max_digits && in->next < in->end && isdigit(*in->next); i++)
        number = (i ? number * 10 : 0) + (*in->next++ - '0');
    return number;
}

static size_t row_bytes(const reader *in, int width) {
    return in->bitmap ? ((size_t)width + 7) / 8 : (size_t)width * in->channels << (in->white > 255);
}

/* Sample `index` of the current row, or -1 if it is missing. */
static int64_t read_sample(reader *in, size_t index) {
    if (in->plain) return read_number(in, in->bitmap ? 1 : 18);
    if (in->bitmap) return in->next[index / 8] >> (7 - index % 8) & 1;
    return in->white > 255 ? in->next[2 * index] << 8 | in->next[2 * index + 1] : in->next[index];
}

static bool read_row(reader *in, sp_image *image, int y, sp_error *error) {
    size_t size = in->plain ? 0 : row_bytes(in, image->width);
    if ((size_t)(in->end - in->next) < size) return sp_image_cut_short(image, y, error);
    uint8_t *pixel = sp_image_pixel(image, 0, y);
    for (int x = 0; x < image->width; x++, pixel += 4) {
        for (int channel = 0; channel < in->channels; channel++) {
            int64_t sample = read_sample(in, (size_t)x * in->channels + channel);
            if (sample < 0 && in->next == in->end) return sp_image_cut_short(image, y, error);
            if (sample < 0 || sample > in->white)
                return sp_fail(error, "row %d, column %d is not a number from 0 to %d.", y + 1,
                               x + 1, (int)in->white);
            if (in->bitmap) sample = !sample;
            pixel[channel] = (uint8_t)((sample * 255 + in->white / 2) / in->white);
        }
        if (in->channels == 1) pixel[1] = pixel[2] = pixel[0];
        pixel[3] = 255;
    }
    in->next += size;
    return true;
}

/* One blank ends a binary header. Windows tools write CR LF, which the file's size gives away. */
static void end_binary_header(reader *in, const sp_image *image) {
    size_t left = (size_t)(in->end - in->next);
    size_t raster = row_bytes(in, image->width) * (size_t)image->height;
    bool windows = left >= raster + 2 && memcmp(in->next, "\r\n", 2) == 0;
    if (left) in->next += 1 + windows;
}

bool sp_pnm_decode(sp_image *image, const sp_image_file *file, sp_error *error) {
    const uint8_t *bytes = file->bytes + (file->bytes[0] == 'P' ? 0 : 3); /* a byte-order mark */
    int kind = bytes[1] - '0';
    reader in = {.next = bytes + 2,
                 .end = file->bytes + file->size,
                 .plain = kind <= 3,
                 .bitmap = kind % 3 == 1,
                 .channels = kind % 3 == 0 ? 3 : 1};
    int64_t width = read_number(&in, 18);
    int64_t height = read_number(&in, 18);
    in.white = in.bitmap ? 1 : read_number(&in, 18);
    if (width < 0 || height < 0 || in.white < 1 || in.white > 65535)
        return sp_fail(error, "the header needs a width, a height and a largest value from 1 to "
                              "65,535. Save the picture again.");
    if (!sp_image_begin(image, file, width, height, error)) return false;
    if (!in.plain) end_binary_header(&in, image);
    for (int y = 0; y < image->height; y++)
        if (!read_row(&in, image, y, error)) return false;
    return true;
}
