#include "common/image/image.h"
#include "tests/server/maps/writers.h"

#include <zlib.h>

static void for_every_kind(void (*check)(sample *file)) {
    static sample file;
    static const bmp_kind BMPS[] = {
        {40, 1, 0, 2, false},   {40, 2, 0, 4, false},    {40, 4, 0, 16, true},
        {40, 8, 0, 256, false}, {40, 8, 0, 3, false},    {12, 4, 0, 16, false},
        {12, 24, 0, 9, false},  {40, 8, 1, 5, false},    {108, 4, 2, 5, false},
        {40, 16, 0, 99, false}, {40, 16, 3, 99, true},   {40, 24, 0, 99, true},
        {40, 32, 0, 99, false}, {124, 32, 3, 99, false}, {64, 8, 0, 7, false}};
    for (int i = 0; i < SP_COUNT(BMPS); i++)
        write_bmp(&file, BMPS[i]), check(&file);
    static const int PCXS[][2] = {{1, 1}, {2, 1}, {4, 1}, {1, 3}, {1, 4}, {8, 1}, {8, 3}, {8, 4}};
    for (int i = 0; i < SP_COUNT(PCXS); i++)
        write_pcx(&file, PCXS[i][0], PCXS[i][1]), check(&file);
    static const int PNMS[][2] = {{1, 1},   {2, 15},    {3, 255}, {4, 1},
                                  {5, 255}, {5, 65535}, {6, 255}};
    for (int i = 0; i < SP_COUNT(PNMS); i++)
        write_pnm(&file, PNMS[i][0], PNMS[i][1]), check(&file);
    static const int PNGS[][2] = {{0, 1}, {0, 2}, {0, 4}, {0, 8}, {0, 16}, {2, 8}, {2, 16}, {3, 1},
                                  {3, 2}, {3, 4}, {3, 8}, {4, 8}, {4, 16}, {6, 8}, {6, 16}};
    for (int i = 0; i < 2 * SP_COUNT(PNGS); i++)
        write_png(&file, PNGS[i / 2][0], PNGS[i / 2][1], i % 2), check(&file);
    static const J_COLOR_SPACE SPACES[] = {JCS_GRAYSCALE, JCS_RGB, JCS_CMYK};
    for (int i = 0; i < 2 * SP_COUNT(SPACES); i++)
        write_jpeg(&file, SPACES[i / 2], i % 2, i % 2), check(&file);
}

/* From a copy of exactly that size, so that a sanitizer sees any overrun. */
static bool decode(const sample *file, size_t size, sp_image *image, sp_error *error) {
    uint8_t *copy = malloc(size ? size : 1);
    require(copy);
    memcpy(copy, file->bytes, size);
    bool decoded = sp_image_decode_within(image, copy, size, 1 << 16, error);
    free(copy);
    return decoded;
}

static bool shows_pattern(const sample *file, const sp_image *image) {
    if (image->width != WIDTH || image->height != HEIGHT) return false;
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i++)
        if (abs(image->pixels[i] - channel_at(file, i / 4 % WIDTH, i / 4 / WIDTH, i % 4)) >
            file->tolerance)
            return false;
    return true;
}

static void check_pixels(sample *file) {
    sp_image image;
    sp_error error;
    if (!decode(file, file->size, &image, &error)) fail_msg("%s: %s", file->name, error.text);
    if (!shows_pattern(file, &image)) fail_msg("%s: the pixels are wrong", file->name);
    sp_image_destroy(&image);
}

TEST(every_kind_of_picture_gives_its_pixels) {
    for_every_kind(check_pixels);
}

/* The last number of a plain PNM cannot be told from a shorter one, so the cuts stop before it. */
static void check_cuts(sample *file) {
    for (size_t size = 0; size + 4 < file->size; size += size < 140 ? 1 : 53) {
        sp_image image;
        sp_error error = {""};
        if (decode(file, size, &image, &error) ? !shows_pattern(file, &image)
                                               : !strstr(error.text, "Save"))
            fail_msg("%s, cut to %zu bytes: %s", file->name, size, error.text);
        sp_image_destroy(&image);
    }
}

TEST(a_file_that_is_cut_short_is_refused_with_a_cure_unless_no_pixel_is_lost) {
    for_every_kind(check_cuts);
}

static void check_damage(sample *file) {
    uint64_t random_state = file->size;
    for (int i = 0; i < samples(200, 20000); i++) {
        uint8_t *victim = &file->bytes[sp_random(&random_state, i % 2 ? 80 : (uint32_t)file->size)];
        uint8_t kept = *victim;
        *victim = (uint8_t)(i % 3 ? sp_random(&random_state, 256) : 255);
        sp_image image;
        sp_error error = {""};
        assert_true(decode(file, file->size, &image, &error) ? image.width * image.height <= 1 << 16
                                                             : error.text[0] && !image.pixels);
        sp_image_destroy(&image);
        *victim = kept;
    }
}

TEST(a_damaged_file_gives_a_picture_or_an_error) {
    for_every_kind(check_damage);
}

static void assert_refused(const sample *file, int max_pixels, const char *words) {
    sp_image image;
    sp_error error;
    assert_false(sp_image_decode_within(&image, file->bytes, file->size, max_pixels, &error));
    assert_contains(error.text, words);
}

static void check_cap(sample *file) {
    assert_refused(file, WIDTH * HEIGHT - 1, "37 by 21; the limit here is 776 cells");
}

TEST(a_header_that_claims_too_much_is_refused) {
    for_every_kind(check_cap);
    static sample file;
    write_bmp(&file, (bmp_kind){40, 8, 1, 5, false});
    put_at(&file, 18, INT32_MAX | (uint64_t)1 << 63, 8);
    assert_refused(&file, INT32_MAX, "2,147,483,647 by 2,147,483,648; the limit is 4096");
    write_pcx(&file, 8, 1);
    put_at(&file, 8, UINT32_MAX, 4);
    assert_refused(&file, INT32_MAX, "65,533 by 65,531; the limit is 4096");
    write_png(&file, 0, 8, false);
    put_at(&file, 16, __builtin_bswap32(1000000000), 4);
    put_at(&file, 29, __builtin_bswap32((uint32_t)crc32(0, file.bytes + 12, 17)), 4);
    assert_refused(&file, INT32_MAX, "1,000,000,000 by 21; the limit is 4096");
    write_jpeg(&file, JCS_RGB, true, 0);
    memset((uint8_t *)memmem(file.bytes, file.size, "\xff\xc2", 2) + 5, 0xf0, 4);
    assert_refused(&file, INT32_MAX, "61,680 by 61,680; the limit is 4096");
    file.size = (size_t)sprintf((char *)file.bytes, "P5 4097 99999999999 255\n");
    assert_refused(&file, INT32_MAX, "4,097 by 99,999,999,999; the limit is 4096");
}

TEST(a_photograph_is_turned_as_viewers_show_it) {
    static sample file;
    /* For each orientation, where the stored row 0's last pixel is shown: 1 is right or bottom. */
    static const int CORNERS[][2] = {{1, 0}, {0, 0}, {0, 1}, {1, 1},
                                     {0, 1}, {1, 1}, {1, 0}, {0, 0}};
    for (int orientation = 1; orientation <= 8; orientation++) {
        write_jpeg(&file, JCS_GRAYSCALE, false, orientation);
        sp_image image;
        require(decode(&file, file.size, &image, &(sp_error){""}));
        assert_int_equal(image.width, orientation < 5 ? WIDTH : HEIGHT);
        const int *corner = CORNERS[orientation - 1];
        for (int i = 0; i < WIDTH; i++) {
            int x = orientation < 5 ? i : 0;
            int y = i - x;
            const uint8_t *pixel = sp_image_pixel(&image, corner[0] ? image.width - 1 - x : x,
                                                  corner[1] ? image.height - 1 - y : y);
            assert_true(abs(*pixel - channel_at(&file, WIDTH - 1 - i, 0, 0)) <= file.tolerance);
        }
        sp_image_destroy(&image);
    }
}

TEST(a_bitmaps_alpha_counts_once_it_is_used) {
    static sample file;
    write_bmp(&file, (bmp_kind){124, 32, 3, 2, true});
    file.bytes[14 + 124 + 3] = 200;
    sp_image image;
    require(decode(&file, file.size, &image, &(sp_error){""}));
    assert_int_equal(image.pixels[3], 200);
    assert_int_equal(sp_image_brightness(&image, 1, 0), 255);
    sp_image_destroy(&image);
}

TEST(other_files_are_named_for_what_they_are) {
    assert_refused(&(sample){.size = 6, .bytes = "GIF89a"}, 1, "this is a GIF");
    assert_refused(&(sample){.size = 6, .bytes = "<html>"}, 1, "a web page");
    assert_refused(&(sample){.size = 24, .bytes = "BMX bikes are not a map."}, 1, "not a PNG");
    assert_refused(&(sample){.size = 0}, 1, "empty");
}

RUN_TESTS(CASE(every_kind_of_picture_gives_its_pixels),
          CASE(a_file_that_is_cut_short_is_refused_with_a_cure_unless_no_pixel_is_lost),
          CASE(a_damaged_file_gives_a_picture_or_an_error),
          CASE(a_header_that_claims_too_much_is_refused),
          CASE(a_photograph_is_turned_as_viewers_show_it),
          CASE(a_bitmaps_alpha_counts_once_it_is_used),
          CASE(other_files_are_named_for_what_they_are))
