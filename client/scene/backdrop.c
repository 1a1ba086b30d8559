#include "client/scene/backdrop.h"

#include "client/scene/palette.h"
#include "client/scene/relief.h"
#include "common/base/numbers.h"
#include "common/snapshot/auras.h"

#include <stdlib.h>
#include <string.h>

/* A floor is dimmed to this, so that armies stand out on any map. */
enum { BRIGHTEST_FLOOR = 64 };

void sp_backdrop_destroy(sp_backdrop *backdrop) {
    sp_backdrop_set_floor(backdrop, NULL);
    free(backdrop->pixels);
}

void sp_backdrop_set_floor(sp_backdrop *backdrop, uint8_t *floor) {
    free(backdrop->floor);
    free(backdrop->auras);
    backdrop->floor = floor;
    backdrop->auras = NULL;
    for (int level = 0; level < SP_RELIEF_LEVELS; level++) {
        free(backdrop->reliefs[level]);
        backdrop->reliefs[level] = NULL;
    }
    sp_backdrop_set_look(backdrop, 0, 0, 0, 0, NULL);
}

void sp_backdrop_set_look(sp_backdrop *backdrop, uint32_t wall_colour, uint32_t floor_colour,
                          int width, int height, const uint8_t *texture) {
    sp_pixel floor = sp_opaque(floor_colour ? floor_colour : SP_FLOOR_RGB);
    int brightest = BRIGHTEST_FLOOR;
    for (int channel = SP_RED; channel <= SP_BLUE; channel++)
        brightest = sp_max(brightest, sp_channel(floor, channel));
    backdrop->floor_colour = sp_fade(floor, 256 * BRIGHTEST_FLOOR / brightest);
    backdrop->wall_colour = sp_opaque(wall_colour ? wall_colour : SP_WALL_RGB);
    backdrop->texture_width = width;
    backdrop->texture_height = height;
    for (int i = 0; i < width * height; i++, texture += 3)
        backdrop->texture[i] = sp_pixel_of(texture[0], texture[1], texture[2], 255);
    backdrop->drawn.scale = 0;
}

bool sp_backdrop_read_auras(sp_backdrop *backdrop, size_t cells, const uint8_t *runs, size_t size) {
    uint8_t *auras = size ? malloc(cells) : NULL;
    if (size && (!auras || !sp_auras_decode(runs, size, auras, cells))) {
        free(auras);
        return false;
    }
    free(backdrop->auras);
    backdrop->auras = auras;
    backdrop->drawn.scale = 0;
    return true;
}

bool sp_backdrop_resize(sp_backdrop *backdrop, int width, int height) {
    sp_pixel *pixels = calloc((size_t)width * height + SP_CHUNK, sizeof *pixels);
    if (!pixels) return false;
    free(backdrop->pixels);
    backdrop->pixels = pixels;
    backdrop->drawn.scale = 0;
    return true;
}

typedef struct {
    const sp_pixel *pixels;
    int width;
} image;

static const sp_pixel *image_row(const void *context, int row, int first, int last,
                                 sp_pixel *room) { // NOLINT(readability-non-const-parameter)
    (void)first, (void)last, (void)room;
    const image *self = context;
    return self->pixels + row * self->width;
}

/* Stripes, so that an aura is never taken for an army. */
static const sp_pixel *aura_row(const void *context, int row, int first, int last, sp_pixel *room) {
    const sp_backdrop *self = context;
    int step = self->drawn.step;
    size_t start = (size_t)row * step * self->drawn.map_width;
    for (int x = first; x <= last; x++) {
        int aura = self->floor[start + x * step] ? self->auras[start + x * step] : 0;
        room[x] = aura ? sp_fade(sp_opaque(sp_aura_rgb(aura)), (x + row) % 8 < 3 ? 44 : 26) : 0;
    }
    return room;
}

/* How much of a pixel is inside an outline. `sharpness` keeps the edge about a pixel wide. */
static int inside(sp_pixel shape, int channel, int sharpness) {
    return sp_clamp(128 + (sp_channel(shape, channel) - 128) * sharpness / 16, 0, 256);
}

static sp_pixel shade(const sp_backdrop *self, sp_pixel shape, sp_pixel paint, int sharpness) {
    sp_pixel floor = paint ? sp_weigh(paint, 44, self->floor_colour, 150) : self->floor_colour;
    floor = sp_fade(floor, sp_channel(shape, SP_RELIEF_FLOOR_LIGHT) + 1);
    int wall = inside(shape, SP_RELIEF_WALL, sharpness);
    if (!wall) return floor | sp_opaque(0);
    sp_pixel stone = paint ? sp_blend(self->wall_colour, paint, 140) : self->wall_colour;
    int light = sp_channel(shape, SP_RELIEF_WALL_LIGHT);
    int rim = sp_clamp(256 - (sp_channel(shape, SP_RELIEF_TOP) - 128) * sharpness / 52, 0, 256);
    sp_pixel top = sp_blend(sp_fade(stone, light + 1), sp_opaque(0xdce8ff), rim * light / 640);
    sp_pixel front = sp_fade(stone, 84 + sp_channel(shape, SP_RELIEF_TOP) / 4);
    sp_pixel face = sp_blend(front, top, inside(shape, SP_RELIEF_TOP, sharpness));
    return sp_blend(floor, face, wall) | sp_opaque(0);
}

static void shade_row(const sp_backdrop *self, sp_pixel *pixels, int width) {
    int sharpness = (int)sp_limit(self->drawn.scale * (float)self->drawn.step * 40, 24, 1400);
    for (int x = 0; x < width;) {
        sp_pixel shape = self->shapes[x];
        sp_pixel paint = self->paints[x];
        sp_pixel colour = shade(self, shape, paint, sharpness);
        /* Most of a map is flat. */
        for (; x + 4 <= width && !sp_quad_any((*(const sp_quad *)&self->shapes[x] ^ shape) |
                                              (*(const sp_quad *)&self->paints[x] ^ paint));
             x += 4)
            *(sp_quad *)&pixels[x] = (sp_quad){0} + colour;
        for (; x < width && self->shapes[x] == shape && self->paints[x] == paint; x++)
            pixels[x] = colour;
    }
}

/* The outer wall goes on past the map's edge, and sinks into the dark. */
static sp_area with_fringe(const sp_view *view, int *fringe) {
    *fringe = 1 + (int)((float)(view->map_width + view->map_height) * view->scale / 24);
    return (sp_area){view->left - *fringe, view->top - *fringe,
                     view->left + (int)((float)view->map_width * view->scale) + *fringe,
                     view->top + (int)((float)view->map_height * view->scale) + *fringe};
}

static int fringe_light(int place, int from, int to, int fringe) {
    int light = sp_min(sp_min(place - from, to - 1 - place), fringe) * 256 / fringe;
    return light * light / 256;
}

static void sink_fringe(const sp_view *view, sp_pixel *row, int y, int left, int right) {
    int fringe;
    sp_area whole = with_fringe(view, &fringe);
    int light = fringe_light(y, whole.top, whole.bottom, fringe);
    for (int x = left; x < right; x++) {
        if (light == 256 && x >= whole.left + fringe) x = sp_max(x, whole.right - fringe - 1);
        if (x < right)
            row[x] = sp_blend(sp_opaque(SP_VOID_RGB), row[x],
                              light * fringe_light(x, whole.left, whole.right, fringe) / 256);
    }
}

static void draw_area(sp_backdrop *self, sp_area area, sp_stretcher stretchers[2]) {
    const sp_view *view = &self->drawn;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left, width = view->width; x < area.right; x++)
            self->pixels[y * width + x] = sp_opaque(SP_VOID_RGB);
    int fringe;
    area = sp_area_overlap(area, with_fringe(view, &fringe));
    if (!self->floor || area.left == area.right || area.top == area.bottom) return;
    sp_pixel **relief = &self->reliefs[sp_lowest_bit((uint64_t)view->step)];
    if (!*relief)
        *relief = sp_relief_create(self->floor, view->map_width, view->map_height, view->step);
    if (!*relief) return;

    image shapes = {*relief, sp_divide_up(view->map_width, view->step)};
    sp_grid grid = {shapes.width,
                    sp_divide_up(view->map_height, view->step),
                    (float)view->step,
                    (float)view->step,
                    false,
                    image_row,
                    &shapes};
    sp_stretch_begin(&stretchers[0], &grid, view, area.left, area.right);
    image paints = {self->texture, self->texture_width};
    memset(self->paints, 0, sizeof self->paints);
    if (paints.width) {
        sp_grid texture = {paints.width,
                           self->texture_height,
                           (float)view->map_width / (float)paints.width,
                           (float)view->map_height / (float)self->texture_height,
                           false,
                           image_row,
                           &paints};
        sp_stretch_begin(&stretchers[1], &texture, view, area.left, area.right);
    }
    for (int y = area.top; y < area.bottom; y++) {
        sp_stretch_get(&stretchers[0], y, self->shapes);
        if (paints.width) sp_stretch_get(&stretchers[1], y, self->paints);
        shade_row(self, self->pixels + y * view->width + area.left, area.right - area.left);
        sink_fringe(view, self->pixels + y * view->width, y, area.left, area.right);
    }
    if (!self->auras) return;
    grid.row = aura_row;
    grid.context = self;
    sp_stretch_begin(&stretchers[0], &grid, view, area.left, area.right);
    for (int y = area.top; y < area.bottom; y++)
        sp_stretch_over(&stretchers[0], y, self->pixels + y * view->width + area.left);
}

void sp_backdrop_update(sp_backdrop *backdrop, const sp_view *view, sp_stretcher stretchers[2]) {
    int width = view->width;
    int height = view->height;
    int right = view->left - backdrop->drawn.left;
    int down = view->top - backdrop->drawn.top;
    bool shifted = view->scale == backdrop->drawn.scale && abs(right) < width && abs(down) < height;
    backdrop->drawn = *view;
    if (!shifted) {
        draw_area(backdrop, (sp_area){0, 0, width, height}, stretchers);
    } else if (right || down) {
        /* What wraps round from one row to the next lands in the strip that is drawn anew. */
        int shift = down * width + right;
        memmove(backdrop->pixels + sp_max(shift, 0), backdrop->pixels + sp_max(-shift, 0),
                (size_t)(width * height - abs(shift)) * sizeof(sp_pixel));
        draw_area(backdrop,
                  right < 0 ? (sp_area){width + right, 0, width, height}
                            : (sp_area){0, 0, right, height},
                  stretchers);
        draw_area(backdrop,
                  down < 0 ? (sp_area){0, height + down, width, height}
                           : (sp_area){0, 0, width, down},
                  stretchers);
    }
}
