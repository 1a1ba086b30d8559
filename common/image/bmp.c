/* Windows and OS/2 bitmaps: 1 to 32 bits a pixel, plain, run-length coded or with bit masks. */
#include "common/base/numbers.h"
#include "common/image/formats.h"

#include <string.h>

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, OS2_HEADER = 64 };
enum { PLAIN, RUNS_OF_8, RUNS_OF_4, MASKS, INNER_JPEG, INNER_PNG, MASKS_WITH_ALPHA };

typedef struct {
    const sp_image_file *file;
    uint32_t header_size, bits, coding;
    bool top_down;
    uint32_t masks[4];
    uint8_t palette[256][4];
    size_t next; /* in the pixels */
} reader;

/* A header says nothing of what lies past its end. */
static uint32_t header_field(const reader *in, uint32_t offset, int size) {
    if (offset + size > in->header_size) return 0;
    return sp_little_endian(in->file->bytes + FILE_HEADER + offset, size);
}

/* Reads what lies between the header and the pixels. What a short palette lacks is black. */
static void read_colours(reader *in) {
    const uint8_t *bytes = in->file->bytes;
    size_t end = FILE_HEADER + in->header_size;
    static const uint32_t DEFAULT_MASKS[2][4] = {{0x7c00, 0x3e0, 0x1f}, {0xff0000, 0xff00, 0xff}};
    memcpy(in->masks, DEFAULT_MASKS[in->bits > 16], sizeof in->masks);
    if (in->coding == MASKS || in->coding == MASKS_WITH_ALPHA) {
        size_t count = in->coding == MASKS && in->header_size < INFO_HEADER + 16 ? 3 : 4;
        size_t at = FILE_HEADER + INFO_HEADER;
        for (size_t i = 0; i < count && at + 4 <= in->file->size; i++, at += 4)
            in->masks[i] = sp_little_endian(bytes + at, 4);
        if (at > end) end = at;
    } else if (in->bits == 32 && header_field(in, 52, 4) == 0xff000000) {
        in->masks[3] = 0xff000000;
    }

    size_t pixels = sp_little_endian(bytes + 10, 4);
    size_t limit = pixels >= end && pixels < in->file->size ? pixels : in->file->size;
    size_t entry = in->header_size == CORE_HEADER ? 3 : 4;
    uint32_t count = header_field(in, 32, 4);
    if (!count && in->bits <= 8) count = 1U << in->bits;
    for (uint32_t i = 0; i < 256; i++) {
        in->palette[i][3] = 255;
        if (i >= count || end + entry > limit) continue;
        for (int channel = 0; channel < 3; channel++)
            in->palette[i][channel] = bytes[end + 2 - channel];
        end += entry;
    }
    in->next = pixels >= end ? pixels : end;
}

static uint8_t *stored_row(const reader *in, const sp_image *image, int row) {
    return sp_image_pixel(image, 0, in->top_down ? row : image->height - 1 - row);
}

static uint8_t unmask(uint32_t value, uint32_t mask, uint8_t absent) {
    if (!mask) return absent;
    uint64_t max = mask >> sp_lowest_bit(mask);
    uint64_t sample = (value & mask) >> sp_lowest_bit(mask);
    return (uint8_t)(max == 255 ? sample : (sample * 255 + max / 2) / max);
}

/* Many programs declare an alpha channel and leave it all zero. */
static void mend_unused_alpha(sp_image *image) {
    size_t size = 4 * (size_t)image->width * image->height;
    for (size_t i = 3; i < size; i += 4)
        if (image->pixels[i]) return;
    for (size_t i = 3; i < size; i += 4)
        image->pixels[i] = 255;
}

static bool read_rows(const reader *in, sp_image *image, sp_error *error) {
    int bits = (int)in->bits;
    size_t used = ((size_t)image->width * bits + 7) / 8;
    size_t stride = (used + 3) / 4 * 4;
    size_t left = in->next < in->file->size ? in->file->size - in->next : 0;
    if (left < stride * (image->height - 1) + used)
        return sp_image_cut_short(image, (int)(left / stride), error);
    for (int row = 0; row < image->height; row++) {
        const uint8_t *from = in->file->bytes + in->next + row * stride;
        uint8_t *pixel = stored_row(in, image, row);
        for (int x = 0; x < image->width; x++, pixel += 4) {
            if (bits <= 8) {
                memcpy(pixel, in->palette[sp_packed_sample(from, bits, x)], 4);
                continue;
            }
            uint32_t value = sp_little_endian(from + x * bits / 8, bits / 8);
            for (int channel = 0; channel < 4; channel++)
                pixel[channel] = unmask(value, in->masks[channel], channel == 3 ? 255 : 0);
        }
    }
    mend_unused_alpha(image);
    return true;
}

/* Pixels that the runs pass over take the palette's first colour. */
static bool read_runs(reader *in, sp_image *image, sp_error *error) {
    enum { END_OF_ROW, END_OF_PICTURE, JUMP };
    for (int i = 0; i < image->width * image->height; i++)
        memcpy(image->pixels + 4 * (size_t)i, in->palette[0], 4);
    int bits = (int)in->bits;
    for (int x = 0, row = 0; row < image->height; x = sp_min(x, image->width)) {
        if (in->next + 2 > in->file->size)
            return (row == image->height - 1 && x == image->width) ||
                   sp_image_cut_short(image, row, error);
        const uint8_t *code = in->file->bytes + in->next;
        bool literal = !code[0] && code[1] > JUMP;
        int count = literal ? code[1] : code[0];
        in->next += literal ? 2 + 2 * sp_divide_up(count * bits, 16) : 2;
        if (!count && code[1] == JUMP) in->next += 2;
        if (in->next > in->file->size) return sp_image_cut_short(image, row, error);

        for (int i = 0; i < count && x < image->width; i++, x++) {
            unsigned index = literal ? sp_packed_sample(code + 2, bits, i)
                                     : sp_packed_sample(code + 1, bits, i % (8 / bits));
            memcpy(stored_row(in, image, row) + 4 * x, in->palette[index], 4);
        }
        if (count) continue;
        if (code[1] == END_OF_PICTURE) break;
        x = code[1] == JUMP ? x + code[2] : 0;
        row += code[1] == JUMP ? code[3] : 1;
    }
    return true;
}

static bool is_known_kind(const reader *in) {
    uint32_t bits = in->bits;
    switch (in->coding) {
    case PLAIN: return bits == 24 || (bits && bits <= 32 && !(bits & (bits - 1)));
    case RUNS_OF_8: return bits == 8;
    case RUNS_OF_4: return bits == 4;
    case MASKS:
    case MASKS_WITH_ALPHA: return (bits == 16 || bits == 32) && in->header_size != OS2_HEADER;
    default: return false;
    }
}

bool sp_bmp_decode(sp_image *image, const sp_image_file *file, sp_error *error) {
    reader in = {.file = file};
    if (file->size >= FILE_HEADER + 4) in.header_size = sp_little_endian(file->bytes + 14, 4);
    if (in.header_size < CORE_HEADER || in.header_size > file->size - FILE_HEADER)
        return sp_fail(error, "the BMP's header is damaged or cut short. Save it again.");
    bool core = in.header_size == CORE_HEADER;
    int64_t width = core ? (int64_t)header_field(&in, 4, 2) : (int32_t)header_field(&in, 4, 4);
    int64_t height = core ? (int64_t)header_field(&in, 6, 2) : (int32_t)header_field(&in, 8, 4);
    in.top_down = height < 0;
    in.bits = header_field(&in, core ? 10 : 14, 2);
    in.coding = header_field(&in, 16, 4);
    if (!sp_image_begin(image, file, width, in.top_down ? -height : height, error)) return false;
    if (!is_known_kind(&in))
        return sp_fail(error,
                       "a BMP of %u bits with compression %u cannot be read. Save it as PNG.",
                       in.bits, in.coding);
    read_colours(&in);
    if (in.coding == RUNS_OF_8 || in.coding == RUNS_OF_4) return read_runs(&in, image, error);
    return read_rows(&in, image, error);
}
