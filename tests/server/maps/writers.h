/* Writes one test pattern in every kind of picture file. The pattern is of numbered colours. */
#pragma once

#include "tests/support/test.h"

#include <jpeglib.h>
#include <png.h>

/* Odd, so that rows are padded. */
enum { WIDTH = 37, HEIGHT = 21 };

typedef struct {
    char name[64];
    int colours;   /* how many the pattern has */
    bool grey;     /* so it holds the green channel three times */
    int tolerance; /* for a channel */
    size_t size;
    uint8_t bytes[1 << 14];
} sample;

/* Runs at the left, and noise at the right. */
static inline unsigned index_at(const sample *file, int x, int y) {
    return (unsigned)(sp_mix((uint64_t)(y * 100 + (x < 12 ? 0 : x))) %
                      (unsigned)sp_max(file->colours, 1));
}

static inline uint8_t channel_of(const sample *file, unsigned index, int channel) {
    unsigned level = index * 255 / (unsigned)sp_max(file->colours - 1, 1);
    if (file->grey || channel == 1) return (uint8_t)level;
    return (uint8_t)(channel ? level / 2 : 255 - level);
}

static inline uint8_t channel_at(const sample *file, int x, int y, int channel) {
    return channel == 3 ? 255 : channel_of(file, index_at(file, x, y), channel);
}

static inline void put(sample *file, uint64_t number, int size) {
    for (; size--; number >>= 8)
        file->bytes[file->size++] = (uint8_t)number;
}

static inline void put_at(sample *file, size_t offset, uint64_t number, int size) {
    for (; size--; number >>= 8)
        file->bytes[offset++] = (uint8_t)number;
}

static inline void pack(uint8_t *row, int index, int bits, unsigned value) {
    row[index * bits / 8] |= (uint8_t)(value << (8 - bits - index * bits % 8));
}

typedef struct {
    int header, bits, coding, colours;
    bool top_down;
} bmp_kind;

static inline void put_bmp_row(sample *file, bmp_kind kind, int y) {
    uint8_t *row = file->bytes + file->size;
    size_t end = file->size + (size_t)(WIDTH * kind.bits + 31) / 32 * 4;
    for (int x = 0; x < WIDTH; x++) {
        uint32_t r = channel_at(file, x, y, 0);
        uint32_t g = channel_at(file, x, y, 1);
        uint32_t b = channel_at(file, x, y, 2);
        if (kind.bits <= 8)
            pack(row, x, kind.bits, index_at(file, x, y));
        else if (kind.bits > 16)
            put(file, r << 16 | g << 8 | b, kind.bits / 8); /* any alpha is left zero */
        else
            put(file,
                kind.coding ? r / 8 << 11 | g / 4 << 5 | b / 8 : r / 8 << 10 | g / 8 << 5 | b / 8,
                2);
    }
    file->size = end;
}

/* A run, which is jumped over if it is of the first colour, and then literal pixels. */
static inline void put_bmp_runs(sample *file, int bits, int y) {
    unsigned first = index_at(file, 0, y);
    if (first)
        put(file, 12 | first * (bits == 4 ? 17 : 1) << 8, 2);
    else
        put(file, 0x000c0200, 4);
    put(file, (WIDTH - 12) << 8, 2);
    for (int x = 12; x < WIDTH; x++)
        pack(file->bytes + file->size, x - 12, bits, index_at(file, x, y));
    file->size += (size_t)((WIDTH - 12) * bits + 15) / 16 * 2;
    put(file, y ? 0 : 0x100, 2);
}

static inline void write_bmp(sample *file, bmp_kind kind) {
    *file = (sample){.colours = kind.colours, .tolerance = kind.bits == 16 ? 7 : 0, .bytes = "BM"};
    snprintf(file->name, sizeof file->name, "BMP %d, %d bits, coding %d", kind.header, kind.bits,
             kind.coding);
    bool core = kind.header == 12;
    file->size = 14;
    put(file, (uint64_t)kind.header, 4);
    put(file, WIDTH, core ? 2 : 4);
    put(file, (uint64_t)(kind.top_down ? -HEIGHT : HEIGHT), core ? 2 : 4);
    put(file, 1 | (uint64_t)kind.bits << 16, 4);
    if (!core) put(file, (uint64_t)kind.coding, 4);
    if (!core && kind.bits <= 8) put_at(file, 46, (uint64_t)kind.colours, 4);
    file->size = 14 + (size_t)kind.header;
    if (kind.coding == 3) {
        static const uint32_t MASKS[2][4] = {{0xf800, 0x7e0, 0x1f},
                                             {0xff0000, 0xff00, 0xff, 0xff000000}};
        for (size_t i = 0; i < (kind.header > 40 ? 4U : 3U); i++)
            put_at(file, 54 + 4 * i, MASKS[kind.bits == 32][i], 4);
        if (kind.header == 40) file->size += 12;
    }
    for (int i = 0; kind.bits <= 8 && i < kind.colours; i++, file->size += !core)
        for (int channel = 2; channel >= 0; channel--)
            put(file, channel_of(file, (unsigned)i, channel), 1);
    put_at(file, 10, file->size, 4);
    for (int row = 0; row < HEIGHT; row++) {
        int y = kind.top_down ? row : HEIGHT - 1 - row;
        if (kind.coding == 1 || kind.coding == 2)
            put_bmp_runs(file, kind.bits, y);
        else
            put_bmp_row(file, kind, y);
    }
}

/* Its runs go on from row to row, as some programs' do. */
static inline void write_pcx(sample *file, int bits, int planes) {
    *file = (sample){.colours = 1 << sp_min(bits * planes, 8), .bytes = {10, 5, 1, (uint8_t)bits}};
    snprintf(file->name, sizeof file->name, "PCX, %d planes of %d bits", planes, bits);
    int stride = (WIDTH * bits + 15) / 16 * 2;
    put_at(file, 4, 3 | 5 << 16 | (uint64_t)(WIDTH + 2) << 32 | (uint64_t)(HEIGHT + 4) << 48, 8);
    put_at(file, 65, (uint64_t)(planes | stride << 8), 3);
    for (int i = 0; bits < 8 && i < 3 * file->colours; i++)
        file->bytes[16 + i] = channel_of(file, (unsigned)i / 3, i % 3);
    uint8_t raw[HEIGHT * 4 * (WIDTH + 1)] = {0};
    for (int i = 0; i < HEIGHT * planes * WIDTH; i++) {
        int x = i % WIDTH;
        int plane = i / WIDTH % planes;
        int y = i / WIDTH / planes;
        pack(raw + (y * planes + plane) * stride, x, bits,
             bits * planes > 8 ? channel_at(file, x, y, plane)
                               : index_at(file, x, y) >> plane * bits & ((1U << bits) - 1));
    }
    file->size = 128;
    for (int i = 0, run; i < HEIGHT * planes * stride; i += run) {
        for (run = 1; run < 63 && i + run < HEIGHT * planes * stride && raw[i + run] == raw[i];)
            run++;
        if (run > 1 || raw[i] >= 0xc0) put(file, 0xc0 + (uint64_t)run, 1);
        put(file, raw[i], 1);
    }
    if (bits != 8 || planes != 1) return;
    put(file, 12, 1);
    for (int i = 0; i < 768; i++)
        put(file, channel_of(file, (unsigned)i / 3, i % 3), 1);
}

static inline void write_pnm(sample *file, int kind, int white) {
    *file = (sample){.colours = kind % 3 == 1 ? 2 : 16, .grey = kind % 3 != 0};
    snprintf(file->name, sizeof file->name, "P%d up to %d", kind, white);
    char *text = (char *)file->bytes;
    file->size =
        (size_t)sprintf(text, "P%d\r\n# by a paint program\r\n%d %d\r\n", kind, WIDTH, HEIGHT);
    if (kind % 3 != 1) file->size += (size_t)sprintf(text + file->size, "%d\n", white);
    for (int y = 0; y < HEIGHT; y++, file->size += kind == 4 ? (WIDTH + 7) / 8 : 0) {
        for (int i = 0, channels = file->grey ? 1 : 3; i < WIDTH * channels; i++) {
            unsigned value =
                channel_at(file, i / channels, y, i % channels) * (unsigned)white / 255;
            if (kind % 3 == 1) value = !value;
            if (kind <= 3) file->size += (size_t)sprintf(text + file->size, "%u ", value);
            if (kind == 4) pack(file->bytes + file->size, i, 1, value);
            if (kind > 4 && white > 255) put(file, value >> 8, 1);
            if (kind > 4) put(file, value, 1);
        }
    }
}

static inline void take_png_bytes(png_structp png, png_bytep bytes, size_t size) {
    sample *file = png_get_io_ptr(png);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static inline void write_png(sample *file, int type, int bits, bool interlaced) {
    *file = (sample){.colours = 1 << sp_min(bits, 8), .grey = !(type & PNG_COLOR_MASK_COLOR)};
    snprintf(file->name, sizeof file->name, "PNG type %d, %d bits, %d", type, bits, interlaced);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, file, take_png_bytes, NULL);
    png_set_IHDR(png, info, WIDTH, HEIGHT, bits, type, interlaced, 0, 0);
    png_set_gAMA(png, info, 1.0); /* which must not move the line between wall and floor */
    png_color palette[256];
    for (unsigned i = 0; i < (unsigned)file->colours; i++)
        palette[i] =
            (png_color){channel_of(file, i, 0), channel_of(file, i, 1), channel_of(file, i, 2)};
    if (type == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette, file->colours);
    png_write_info(png, info);
    int channels = png_get_channels(png, info);
    int bytes = bits == 16 ? 2 : 1;
    for (int row = 0, rows = png_set_interlace_handling(png) * HEIGHT; row < rows; row++) {
        uint8_t line[8 * WIDTH] = {0};
        for (int i = 0; i < WIDTH * channels * bytes; i++) {
            int x = i / bytes / channels;
            int channel = i / bytes % channels * (channels == 2 ? 3 : 1);
            pack(line, i, bits / bytes,
                 channels == 1 ? index_at(file, x, row % HEIGHT)
                               : channel_at(file, x, row % HEIGHT, channel));
        }
        png_write_row(png, line);
    }
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
}

static inline void write_jpeg(sample *file, J_COLOR_SPACE space, bool progressive,
                              int orientation) {
    *file = (sample){.colours = 16, .grey = space == JCS_GRAYSCALE, .tolerance = 6};
    snprintf(file->name, sizeof file->name, "JPEG in space %d, %d", space, progressive);
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    uint8_t *bytes = file->bytes;
    unsigned long size = sizeof file->bytes;
    jpeg_mem_dest(&jpeg, &bytes, &size);
    int channels = file->grey ? 1 : 3 + (space == JCS_CMYK);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = channels;
    jpeg.in_color_space = space;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
    if (progressive) jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    uint8_t exif[] = "Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0?\0\0\0\0\0";
    exif[25] = (uint8_t)orientation;
    if (orientation) jpeg_write_marker(&jpeg, JPEG_APP0 + 1, exif, sizeof exif);
    for (int y = 0; y < HEIGHT; y++) {
        uint8_t line[4 * WIDTH];
        for (int i = 0; i < WIDTH * channels; i++)
            line[i] = channel_at(file, i / channels, y, i % channels);
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){line}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    require(bytes == file->bytes);
    file->size = size;
}
