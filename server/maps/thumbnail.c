#include "server/maps/thumbnail.h"

#include "common/image/image.h"

#include <stdlib.h>

enum { DEFAULT_WALL = 0x56627a, DEFAULT_FLOOR = 0x12161f, SAMPLES = 3 /* a side, in each pixel */ };

uint32_t sp_aura_tint(sp_aura aura) {
    static const uint32_t TINTS[SP_AURA_KINDS] = {[SP_AURA_SLOW] = 0x4a90ff,
                                                  [SP_AURA_HASTE] = 0xffd23c,
                                                  [SP_AURA_HEAL] = 0x3ce07a,
                                                  [SP_AURA_HURT] = 0xff4a2a,
                                                  [SP_AURA_STUN] = 0xc070ff};
    return TINTS[aura];
}

bool sp_is_on_chevron(int direction, int x, int y, int pitch) {
    enum { POSITIVE = 1 << 14 }; /* periods that are added, since % keeps the sign */
    int period = direction % 2 ? pitch * 3 / 2 : pitch;
    int along = x * SP_DX[direction] + y * SP_DY[direction] + POSITIVE * period;
    int aside = x * SP_DY[direction] - y * SP_DX[direction] + POSITIVE * period;
    int from_middle = abs(aside % period - period / 2);
    return 3 * from_middle <= period && (along + from_middle) % period < sp_max(period / 5, 1);
}

uint32_t sp_join_tint(const sp_map *map, sp_point cell) {
    sp_wrap wrap = sp_map_wrap(map);
    sp_point near = sp_box_nearest(wrap.tile, cell);
    sp_point far = sp_wrap_fold(wrap, cell);
    if ((near.x == cell.x) == (near.y == cell.y) || !wrap.joins.joined ||
        !map->floor[near.y * map->width + near.x] || !map->floor[far.y * map->width + far.x])
        return 0;
    return wrap.joins.mirrored & (near.x == cell.x ? SP_AXIS_Y : SP_AXIS_X) ? SP_MIRRORED_JOIN_TINT
                                                                            : SP_JOIN_TINT;
}

static uint32_t colour_at(const sp_map *map, int x, int y, sp_point pixel) {
    const sp_look *look = &map->look;
    int cell = y * map->width + x;
    uint32_t default_colour = map->floor[cell] ? DEFAULT_FLOOR : DEFAULT_WALL;
    uint32_t given = map->floor[cell] ? look->floor_colour : look->wall_colour;
    uint32_t colour = given ? given : default_colour;
    if (look->texture) {
        const uint8_t *texel =
            look->texture + 3 * (y * look->texture_height / map->height * look->texture_width +
                                 x * look->texture_width / map->width);
        colour = sp_blend(colour, (uint32_t)(texel[0] << 16 | texel[1] << 8 | texel[2]),
                          map->floor[cell] ? 40 : 96);
    }
    if (map->auras && map->auras[cell])
        colour = sp_blend(colour, sp_aura_tint(map->auras[cell]), 110);
    int current = sp_map_current(map, x, y);
    if (current != SP_NO_CURRENT)
        colour = sp_blend(colour, SP_CURRENT_TINT,
                          sp_is_on_chevron(current, pixel.x, pixel.y, 6 * SAMPLES) ? 220 : 44);
    return colour;
}

/* The picture's outermost pixels stand for the ring. */
static int cell_under(int pixel, int pixels, int cells) {
    return pixel == pixels - 1 ? cells - 1 : pixel * cells / pixels;
}

static void paint_pixel(const sp_map *map, sp_image *image, int x, int y) {
    uint32_t sums[3] = {0};
    uint32_t join = sp_join_tint(map, (sp_point){cell_under(x, image->width, map->width),
                                                 cell_under(y, image->height, map->height)});
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        sp_point sample = {SAMPLES * x + i % SAMPLES, SAMPLES * y + i / SAMPLES};
        int across = (2 * sample.x + 1) * map->width / (2 * SAMPLES * image->width);
        int down = (2 * sample.y + 1) * map->height / (2 * SAMPLES * image->height);
        uint32_t colour = join ? join : colour_at(map, across, down, sample);
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += colour >> (16 - 8 * channel) & 0xff;
    }
    uint8_t *pixel = sp_image_pixel(image, x, y);
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] = (uint8_t)(sums[channel] / (SAMPLES * SAMPLES));
    pixel[3] = 255;
}

uint8_t *sp_map_thumbnail(const sp_map *map, size_t *size) {
    int width = sp_clamp(map->width * SP_THUMBNAIL_HEIGHT / map->height, 1, SP_THUMBNAIL_WIDTH);
    int height = sp_clamp(map->height * SP_THUMBNAIL_WIDTH / map->width, 1, SP_THUMBNAIL_HEIGHT);
    sp_image image;
    if (!sp_image_create(&image, width, height, &(sp_error){""})) return NULL;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            paint_pixel(map, &image, x, y);
    uint8_t *png = sp_image_encode_png(&image, size);
    sp_image_destroy(&image);
    return png;
}
