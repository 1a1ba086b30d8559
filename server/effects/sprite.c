#include "server/effects/reader.h"

#include "common/base/numbers.h"
#include "common/image/image.h"
#include "common/os/path.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 8 << 20 };

static const char *const SHAPES[SP_SHAPES] = {
    [SP_SHAPE_DOT] = "dot",       [SP_SHAPE_GLOW] = "glow",     [SP_SHAPE_RING] = "ring",
    [SP_SHAPE_BUBBLE] = "bubble", [SP_SHAPE_SQUARE] = "square", [SP_SHAPE_CROSS] = "cross",
    [SP_SHAPE_STAR] = "star",     [SP_SHAPE_FLAKE] = "flake",   [SP_SHAPE_CLOUD] = "cloud"};
static const char *const KEYS[] = {"file", "columns", "rows", "frames", "fps", NULL};

/* 0 where the file does not say. */
typedef struct {
    int columns, rows, frames;
} grid;

static bool load(const sp_effect_reader *reader, const char *name, sp_image *image,
                 sp_error *error) {
    sp_path path = sp_path_named_in(reader->path, name);
    sp_inputs_add(reader->inputs, path.text);
    if (!path.text[0]) return sp_fail(error, "there is no such file beside this one.");
    return sp_image_load(image, path.text, MAX_FILE_BYTES, error);
}

/* With no grid given, a picture that is a whole number of squares wide is a strip of them. */
static bool cut(const sp_image *sheet, grid layout, sp_effect_sprite *sprite, sp_error *error) {
    bool strip = !layout.rows && sheet->width % sheet->height == 0;
    int columns = strip ? sheet->width / sheet->height : 1;
    if (layout.columns) columns = layout.columns;
    int rows = sp_max(layout.rows, 1);
    if (sheet->width % columns || sheet->height % rows)
        return sp_fail(error, "%d by %d pixels do not divide into %d columns and %d rows.",
                       sheet->width, sheet->height, columns, rows);
    *sprite = (sp_effect_sprite){sheet->width / columns, sheet->height / rows,
                                 layout.frames ? layout.frames : columns * rows, NULL};
    if (sprite->frames > sp_min(columns * rows, SP_MAX_SPRITE_FRAMES))
        return sp_fail(error, "%d frames are too many: the sheet has %d, and the limit is %d.",
                       sprite->frames, columns * rows, SP_MAX_SPRITE_FRAMES);
    if (sp_max(sprite->width, sprite->height) > SP_MAX_SPRITE_SIDE)
        return sp_fail(error, "a frame of %d by %d pixels is past the limit of %d a side.",
                       sprite->width, sprite->height, SP_MAX_SPRITE_SIDE);
    if (sp_effect_sprite_bytes(sprite) > SP_MAX_EFFECT_SET_BYTES)
        return sp_fail(error,
                       "at 4 bytes a pixel, this is past the limit of 1 MiB for all effects.");
    sprite->pixels = malloc(sp_effect_sprite_bytes(sprite));
    if (!sprite->pixels) return sp_fail(error, "out of memory.");
    size_t line = (size_t)4 * sprite->width;
    for (int row = 0; row < sprite->frames * sprite->height; row++) {
        int frame = row / sprite->height;
        size_t y = (size_t)frame / columns * sprite->height + row % sprite->height;
        memcpy(sprite->pixels + row * line, sheet->pixels + (y * columns + frame % columns) * line,
               line);
    }
    return true;
}

/* Takes over the sprite's pixels. Layers that use the same picture share it. */
static bool keep(sp_effect_set *set, sp_effect_sprite sprite, int *index, sp_error *error) {
    for (*index = 0; *index < set->sprite_count; ++*index) {
        const sp_effect_sprite *other = &set->sprites[*index];
        if (other->width == sprite.width && other->height == sprite.height &&
            other->frames == sprite.frames &&
            memcmp(other->pixels, sprite.pixels, sp_effect_sprite_bytes(other)) == 0)
            break;
    }
    if (*index == set->sprite_count && *index < SP_MAX_SPRITES)
        set->sprites[set->sprite_count++] = sprite;
    else
        free(sprite.pixels);
    return *index < SP_MAX_SPRITES ||
           sp_fail(error, "there are more than %d sprites.", SP_MAX_SPRITES);
}

static bool read_count(sp_json entry, const char *key, int *count, sp_error *error) {
    sp_json member = sp_json_member(entry, key);
    return !member.value || sp_json_whole(member, 1, SP_MAX_SPRITE_FRAMES, count, error);
}

bool sp_effect_read_sprite(const sp_effect_reader *reader, sp_json entry,
                           sp_effect_appearance *appearance) {
    sp_error *error = reader->error;
    sp_json file = entry;
    grid layout = {0};
    double rate = 0;
    if (json_is_object(entry.value)) {
        file = sp_json_member(entry, "file");
        sp_json fps = sp_json_member(entry, "fps");
        if (!sp_json_object(entry, KEYS, error) ||
            !read_count(entry, "columns", &layout.columns, error) ||
            !read_count(entry, "rows", &layout.rows, error) ||
            !read_count(entry, "frames", &layout.frames, error) ||
            (fps.value && !sp_json_number(fps, 0, 1000, &rate, error)))
            return false;
    }
    const char *name;
    if (!sp_json_text(file, &name, error)) return false;
    if (file.value == entry.value && !strpbrk(name, "./\\"))
        return sp_json_choice(entry, "shape", SHAPES, &appearance->shape, error);

    appearance->shape = SP_SHAPE_SPRITE;
    appearance->frame_rate = (float)rate;
    sp_error cause;
    sp_image sheet = {0};
    sp_effect_sprite sprite;
    bool done = load(reader, name, &sheet, &cause) && cut(&sheet, layout, &sprite, &cause) &&
                keep(reader->set, sprite, &appearance->sprite, &cause);
    sp_image_destroy(&sheet);
    return done || sp_json_fail(file, error, "%.100s: %s", name, cause.text);
}
