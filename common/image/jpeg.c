/* JPEG through libjpeg, turned as its Exif orientation says, which is how viewers show it. */
#include "common/image/formats.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>
/* This needs what jpeglib.h defines. */
#include <jerror.h>

/* Each scan of a progressive file costs a pass over the picture. Encoders write about ten. */
enum { MAX_SCANS = 100 };

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    sp_error *error;
} reader;

static void give_up(j_common_ptr jpeg, const char *cause) {
    reader *in = jpeg->client_data;
    sp_error_set(in->error, "the JPEG cannot be read: %s. Save it again.", cause);
    longjmp(in->escape, 1);
}

static void on_error(j_common_ptr jpeg) {
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    give_up(jpeg, cause);
}

/* Left alone, libjpeg would paint what is missing grey. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && code == JWRN_JPEG_EOF) give_up(jpeg, "the file is cut short");
    if (level < 0 &&
        (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg) {
    const reader *in = jpeg->client_data;
    if (in->jpeg.input_scan_number > MAX_SCANS) give_up(jpeg, "it has more than 100 scans");
}

static uint32_t tiff_number(const uint8_t *tiff, size_t offset, int size) {
    uint32_t number = sp_little_endian(tiff + offset, size);
    return tiff[0] == 'I' ? number : __builtin_bswap32(number) >> (32 - 8 * size);
}

/* From 1, upright, to 8. From 5 on, rows are columns. */
static int read_orientation(jpeg_saved_marker_ptr marker) {
    enum { PREFIX = 6, ENTRY = 12, ORIENTATION = 0x112 };
    while (marker && (marker->data_length < PREFIX + 8 || memcmp(marker->data, "Exif", 5) != 0))
        marker = marker->next;
    if (!marker) return 1;
    const uint8_t *tiff = marker->data + PREFIX;
    size_t size = marker->data_length - PREFIX;
    size_t entry = (size_t)tiff_number(tiff, 4, 4) + 2;
    uint32_t count = entry <= size ? tiff_number(tiff, entry - 2, 2) : 0;
    for (; count && entry + ENTRY <= size; count--, entry += ENTRY) {
        uint32_t value = tiff_number(tiff, entry + 8, 2);
        if (tiff_number(tiff, entry, 2) == ORIENTATION && value >= 1 && value <= 8)
            return (int)value;
    }
    return 1;
}

static void paint_row(const reader *in, const uint8_t *from, int row, int orientation,
                      sp_image *image) {
    bool from_right = orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
    bool from_bottom = orientation == 3 || orientation == 4 || orientation >= 7;
    int channels = in->jpeg.output_components;
    int flip = in->jpeg.saw_Adobe_marker ? 0 : 255; /* Adobe stores inks inverted */
    for (int column = 0; column < (int)in->jpeg.output_width; column++, from += channels) {
        int x = orientation < 5 ? column : row;
        int y = orientation < 5 ? row : column;
        uint8_t *pixel = sp_image_pixel(image, from_right ? image->width - 1 - x : x,
                                        from_bottom ? image->height - 1 - y : y);
        for (int i = 0; i < 3; i++)
            pixel[i] = channels == 4 ? (from[i] ^ flip) * (from[3] ^ flip) / 255 : from[i];
        pixel[3] = 255;
    }
}

static bool read_pixels(reader *in, const sp_image_file *file, sp_image *image) {
    if (setjmp(in->escape)) return false;
    struct jpeg_decompress_struct *jpeg = &in->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &in->progress;
    jpeg_mem_src(jpeg, file->bytes, file->size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 4096);
    jpeg_read_header(jpeg, TRUE);
    int orientation = read_orientation(jpeg->marker_list);
    if (!sp_image_begin(image, file, orientation < 5 ? jpeg->image_width : jpeg->image_height,
                        orientation < 5 ? jpeg->image_height : jpeg->image_width, in->error))
        return false;
    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_RGB;
    jpeg_start_decompress(jpeg);
    JSAMPARRAY rows =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    for (int row = 0; row < (int)jpeg->output_height; row++) {
        jpeg_read_scanlines(jpeg, rows, 1);
        paint_row(in, rows[0], row, orientation, image);
    }
    return true;
}

bool sp_jpeg_decode(sp_image *image, const sp_image_file *file, sp_error *error) {
    reader in = {.progress.progress_monitor = on_progress, .error = error};
    in.jpeg.err = jpeg_std_error(&in.errors);
    in.jpeg.client_data = &in;
    in.errors.error_exit = on_error;
    in.errors.emit_message = on_message;
    bool done = read_pixels(&in, file, image);
    jpeg_destroy_decompress(&in.jpeg);
    return done;
}
