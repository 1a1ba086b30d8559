/* PNG through libpng. Reading uses the full interface, because the simple one corrects gamma,
 * which would move the line between wall and floor. */
#include "common/image/formats.h"
#include "common/os/file.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const uint8_t *bytes;
    size_t left;
} source;

static void read_bytes(png_structp png, png_bytep to, size_t size) {
    source *from = png_get_io_ptr(png);
    if (size > from->left) png_error(png, "the file is cut short");
    memcpy(to, from->bytes, size);
    from->bytes += size;
    from->left -= size;
}

static void on_error(png_structp png, png_const_charp cause) {
    sp_error_set(png_get_error_ptr(png), "the PNG is damaged: %s. Save it again.", cause);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp cause) {
    (void)png, (void)cause;
}

static bool read_pixels(png_structp png, png_infop info, const sp_image_file *file, sp_image *image,
                        sp_error *error) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    if (!sp_image_begin(image, file, png_get_image_width(png, info),
                        png_get_image_height(png, info), error))
        return false;
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < image->height; y++)
            png_read_row(png, sp_image_pixel(image, 0, y), NULL);
    return true;
}

bool sp_png_decode(sp_image *image, const sp_image_file *file, sp_error *error) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    source from = {file->bytes, file->size};
    png_set_read_fn(png, &from, read_bytes);
    bool done =
        info ? read_pixels(png, info, file, image, error) : sp_fail(error, "out of memory.");
    png_destroy_read_struct(&png, &info, NULL);
    return done;
}

uint8_t *sp_image_encode_png(const sp_image *image, size_t *size) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)image->width,
                     .height = (png_uint_32)image->height,
                     .format = PNG_FORMAT_RGBA};
    png_alloc_size_t room = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *bytes = malloc(room);
    uint8_t *fitted = NULL;
    if (bytes && png_image_write_to_memory(&png, bytes, &room, 0, image->pixels, 0, NULL))
        fitted = realloc(bytes, room);
    if (!fitted) free(bytes);
    *size = room;
    return fitted;
}

bool sp_image_save_png(const sp_image *image, const char *path, sp_error *error) {
    size_t size;
    uint8_t *bytes = sp_image_encode_png(image, &size);
    bool saved = bytes ? sp_file_write(path, bytes, size, error) : sp_fail(error, "out of memory.");
    free(bytes);
    return saved;
}
