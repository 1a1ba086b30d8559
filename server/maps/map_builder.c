#include "server/maps/map_builder.h"

#include "common/options/declare.h"
#include "common/text/text.h"

#include <stdlib.h>
#include <string.h>

const sp_option SP_MAP_OPTIONS[] = {
    SP_FLAG("invert", sp_map_options, invert,
            "swap the map's walls and floor, for one drawn light on dark"),
    SP_OPTION(FACTOR, "scale", "FACTOR", sp_map_options, scale,
              "make the map larger or smaller, such as 2, 0.5 or 50%", .min = SP_FULL_SCALE / 20,
              .max = SP_FULL_SCALE * 32),
    {0},
};

void sp_map_builder_note(sp_map_builder *builder, const char *format, ...) {
    if (builder->report.note_count == SP_MAX_NOTES) return;
    sp_error *note = &builder->report.notes[builder->report.note_count++];
    SP_FORMAT_ARGUMENTS(note->text, sizeof note->text, format);
    sp_text_clean(note->text, false);
}

void sp_map_builder_set_title(sp_map_builder *builder, const char *text) {
    char *title = builder->named->map.look.title;
    sp_text_copy(title, SP_TITLE_BYTES, text + strspn(text, " \t\r\n"));
    title[strcspn(title, "\r\n")] = '\0';
    for (char *tab = title; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    sp_text_trim(title);
    sp_text_clean(title, false);
}

uint32_t sp_map_colour_of(const char *text) {
    text += strspn(text, " #");
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if ((digits != 3 && digits != 6) || text[digits + strspn(text + digits, " ")]) return 0;
    uint32_t code = (uint32_t)strtoul(text, NULL, 16);
    if (digits == 3) code = ((code & 0xf00) << 8 | (code & 0xf0) << 4 | (code & 0xf)) * 0x11;
    return SP_COLOUR_GIVEN | code;
}

static void average(const sp_image *image, sp_box box, uint8_t *colour) {
    int sums[3] = {0};
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++)
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += sp_image_pixel(image, x, y)[channel];
    int count = sp_max((box.right - box.left) * (box.bottom - box.top), 1);
    for (int channel = 0; channel < 3; channel++)
        colour[channel] = (uint8_t)(sums[channel] / count);
}

bool sp_map_builder_take_texture(sp_map_builder *builder, sp_image *texture, sp_error *error) {
    int width = sp_min(texture->width, SP_MAX_TEXTURE_SIDE);
    int height = sp_min(texture->height, SP_MAX_TEXTURE_SIDE);
    uint8_t *colours = malloc((size_t)3 * width * height);
    for (int y = 0; colours && y < height; y++) {
        for (int x = 0; x < width; x++) {
            sp_box box = {x * texture->width / width, y * texture->height / height,
                          (x + 1) * texture->width / width, (y + 1) * texture->height / height};
            average(texture, box, colours + 3 * (y * width + x));
        }
    }
    sp_image_destroy(texture);
    if (!colours) return sp_fail(error, "out of memory.");
    sp_look *look = &builder->named->map.look;
    free(look->texture);
    look->texture = colours;
    look->texture_width = width;
    look->texture_height = height;
    return true;
}

bool sp_map_builder_read_extra(sp_map_builder *builder, const char *path, sp_image *image) {
    sp_error error;
    if (!*path) return false;
    sp_inputs_add(builder->options.inputs, path);
    if (sp_image_load(image, path, SP_MAX_MAP_FILE_BYTES, &error)) return true;
    sp_map_builder_note(builder, "ignored %s: %s", path, error.text);
    return false;
}
