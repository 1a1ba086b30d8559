/* Tells a picture's format from its first bytes, and calls that format's reader. */
#include "common/base/numbers.h"
#include "common/image/formats.h"
#include "common/os/file.h"

#include <stdlib.h>
#include <string.h>

static bool has_at(const sp_image_file *file, size_t offset, const char *mark) {
    return file->size >= offset + strlen(mark) && !memcmp(file->bytes + offset, mark, strlen(mark));
}

static bool byte_is_one_of(const sp_image_file *file, size_t offset, const char *set, size_t size) {
    return offset < file->size && memchr(set, file->bytes[offset], size);
}

typedef struct {
    const char *name; /* NULL if the file has none of the formats */
    bool (*decode)(sp_image *image, const sp_image_file *file, sp_error *error);
} format;

static format format_of(const sp_image_file *file) {
    if (has_at(file, 0, "\x89PNG")) return (format){"PNG", sp_png_decode};
    if (has_at(file, 0, "\xff\xd8\xff")) return (format){"JPEG", sp_jpeg_decode};
    /* Text may start with BM too, but has no zero where the header's size is. */
    if (has_at(file, 0, "BM") && (file->size < 18 || !file->bytes[17]))
        return (format){"BMP", sp_bmp_decode};
    if (has_at(file, 0, "\n") && byte_is_one_of(file, 1, "\0\2\3\4\5", 5) &&
        byte_is_one_of(file, 2, "\0\1", 2) && byte_is_one_of(file, 3, "\1\2\4\10", 4))
        return (format){"PCX", sp_pcx_decode};
    size_t mark = has_at(file, 0, "\xef\xbb\xbf") ? 3 : 0;
    if (has_at(file, mark, "P") && byte_is_one_of(file, mark + 1, "123456", 6) &&
        byte_is_one_of(file, mark + 2, " \t\r\n#", 5))
        return (format){"PNM", sp_pnm_decode};
    return (format){0};
}

const char *sp_image_format(const uint8_t *bytes, size_t size) {
    return format_of(&(sp_image_file){.bytes = bytes, .size = size}).name;
}

static bool refuse_format(const sp_image_file *file, sp_error *error) {
    static const struct {
        size_t offset;
        const char *mark, *what;
    } OTHERS[] = {{0, "GIF8", "a GIF"},
                  {8, "WEBP", "a WebP picture"},
                  {0, "II*", "a TIFF"},
                  {4, "ftyp", "a HEIC or AVIF picture"},
                  {0, "gimp xcf", "GIMP's own format"},
                  {0, "8BPS", "Photoshop's own format"},
                  {0, "PK\3\4", "a zip archive"},
                  {0, "<", "a web page or an SVG drawing"}};
    if (file->size == 0) return sp_fail(error, "the file is empty. Save the picture again.");
    for (int i = 0; i < SP_COUNT(OTHERS); i++)
        if (has_at(file, OTHERS[i].offset, OTHERS[i].mark))
            return sp_fail(error, "this is %s. Save the picture as PNG, JPEG, BMP, PCX or PNM.",
                           OTHERS[i].what);
    return sp_fail(error, "this is not a PNG, JPEG, BMP, PCX or PNM picture. Save it as one.");
}

bool sp_image_decode_within(sp_image *image, const uint8_t *bytes, size_t size, int max_pixels,
                            sp_error *error) {
    *image = (sp_image){0};
    sp_image_file file = {bytes, size, max_pixels};
    format found = format_of(&file);
    if (found.decode ? found.decode(image, &file, error) : refuse_format(&file, error)) return true;
    sp_image_destroy(image);
    return false;
}

bool sp_image_decode(sp_image *image, const uint8_t *bytes, size_t size, sp_error *error) {
    return sp_image_decode_within(image, bytes, size, INT32_MAX, error);
}

const char *sp_image_load(sp_image *image, const char *path, size_t max_bytes, sp_error *error) {
    size_t size;
    uint8_t *bytes = sp_file_read(path, max_bytes, &size, error);
    bool read = bytes && sp_image_decode(image, bytes, size, error);
    const char *name = read ? sp_image_format(bytes, size) : NULL;
    free(bytes);
    return name;
}
