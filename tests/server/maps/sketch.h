/* Small pictures and trees of files for the tests of maps. */
#pragma once

#include "common/image/image.h"
#include "common/os/file.h"
#include "server/engine/map/map.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

#include <ftw.h>
#include <sys/stat.h>

enum { BLACK = 0x000000, WHITE = 0xffffff };

static inline void paint(sp_image *image, sp_box box, uint32_t colour) {
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++)
            memcpy(sp_image_pixel(image, x, y),
                   (const uint8_t[]){colour >> 16 & 255, colour >> 8 & 255, colour & 255, 255}, 4);
}

static inline sp_image plain_picture(int width, int height, uint32_t colour) {
    sp_image image;
    require(sp_image_create(&image, width, height, &(sp_error){""}));
    paint(&image, (sp_box){0, 0, width, height}, colour);
    return image;
}

/* 64 by 48, with a wall from the top down to row 30. */
enum { YARD_FLOOR = 60 * 44 - 2 * 28 };
static inline sp_image yard_picture(void) {
    sp_image image = plain_picture(64, 48, BLACK);
    paint(&image, (sp_box){2, 2, 62, 46}, WHITE);
    paint(&image, (sp_box){30, 0, 32, 30}, BLACK);
    return image;
}

/* Like `scratch_path`, but it makes the folders on the way. */
static inline const char *tree_path(scratch *tree, const char *name) {
    scratch_path(tree, name);
    for (char *slash = tree->path + strlen(tree->folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(tree->path, 0700);
        *slash = '/';
    }
    return tree->path;
}

static inline const char *put_text(scratch *tree, const char *name, const char *text) {
    require(sp_file_write(tree_path(tree, name), text, strlen(text), &(sp_error){""}));
    return tree->path;
}

/* Destroys the picture. */
static inline const char *put_picture(scratch *tree, const char *name, sp_image image) {
    require(sp_image_save_png(&image, tree_path(tree, name), &(sp_error){""}));
    sp_image_destroy(&image);
    return tree->path;
}

static inline int remove_one(const char *path, const struct stat *status, int kind,
                             struct FTW *where) {
    (void)status, (void)kind, (void)where;
    return remove(path);
}

static inline void remove_tree(const scratch *tree) {
    assert_int_equal(nftw(tree->folder, remove_one, 16, FTW_DEPTH | FTW_PHYS), 0);
}
