#include "client/render/wall_shading.h"

#include "common/base/limits.h"
#include "common/base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST = 10, /* cells */
    THIN = 104,   /* a wall that blurs to less than this would all but vanish */
};

typedef struct {
    int width, height;
    int depth; /* the walls' height, in particles */
    uint8_t *wall, *top, *soft, *scratch;
    sp_pixel *shading;
} carver;

/* Walls count half as much again, or thin ones would vanish from afar. */
static void find_walls(carver *self, const uint8_t *floor, int width, int height, int step) {
    for (int row = 0; row < self->height; row++) {
        uint8_t *wall = self->wall + row * self->width;
        int bottom = sp_min((row + 1) * step, height);
        for (int column = 0; column < self->width && step == 1; column++)
            wall[column] = floor[row * width + column] ? 0 : 255;
        for (int column = 0; column < self->width && step > 1; column++) {
            int right = sp_min((column + 1) * step, width);
            int walls = 0;
            for (int y = row * step; y < bottom; y++)
                for (int x = column * step; x < right; x++)
                    walls += !floor[y * width + x];
            wall[column] = (uint8_t)sp_min(
                walls * 382 / ((bottom - row * step) * (right - column * step)), 255);
        }
    }
}

/* The front takes the foot of each upright run of wall, but never most of it. */
static void find_tops(carver *self) {
    int runs[SP_MAX_MAP_SIDE] = {0};
    memcpy(self->top, self->wall, (size_t)self->width * self->height);
    for (int y = 0; y < self->height; y++) {
        for (int x = 0; x < self->width; x++) {
            if (self->wall[y * self->width + x] >= 128) {
                runs[x]++;
                continue;
            }
            for (int up = 1; runs[x] && up <= sp_min(self->depth, runs[x] / 2); up++)
                self->top[(y - up) * self->width + x] = 0;
            runs[x] = 0;
        }
    }
}

/* Running totals may wrap round, since only their differences count. */
static void blur_row(uint8_t *row, int width, int radius, uint16_t share) {
    uint16_t totals[SP_MAX_MAP_SIDE + 4 * DEEPEST + 1];
    uint16_t *next = totals;
    uint16_t total = *next++ = 0;
    for (int i = 0; i < radius; i++)
        *next++ = total += row[0];
    for (int x = 0; x < width; x++)
        *next++ = total += row[x];
    for (int i = 0; i < radius; i++)
        *next++ = total += row[width - 1];
    for (int x = 0; x < width; x++)
        row[x] =
            (uint8_t)((uint32_t)(uint16_t)(totals[x + 2 * radius + 1] - totals[x]) * share >> 16);
}

/* A box, down and then across, with the edges repeated. */
static void blur(carver *self, const uint8_t *from, uint8_t *to, int radius) {
    int width = self->width;
    int height = self->height;
    uint16_t share = (uint16_t)(65536 / (2 * radius + 1) + 1);
    uint16_t sums[SP_MAX_MAP_SIDE] = {0};
    for (int y = -radius - 1; y < radius; y++)
        for (int x = 0; x < width; x++)
            sums[x] += from[sp_clamp(y, 0, height - 1) * width + x];
    for (int y = 0; y < height; y++) {
        const uint8_t *comes = from + sp_min(y + radius, height - 1) * width;
        const uint8_t *goes = from + sp_max(y - radius - 1, 0) * width;
        uint8_t *out = self->scratch + y * width;
        for (int x = 0; x < width; x++) {
            sums[x] += comes[x] - goes[x];
            out[x] = (uint8_t)((uint32_t)sums[x] * share >> 16);
        }
        blur_row(out, width, radius, share);
    }
    memcpy(to, self->scratch, (size_t)width * height);
}

/* Rounds the stairs off an outline, but leaves every particle's middle on its own side of it. */
static void trace(carver *self, const uint8_t *plane, int channel) {
    size_t size = (size_t)self->width * self->height;
    const uint8_t *soft = self->soft;
    sp_pixel *shading = self->shading;
    blur(self, plane, self->soft, 1);
    blur(self, self->soft, self->soft, 1);
    for (size_t i = 0; i < size; i++) {
        int value = soft[i];
        if (plane[i] == 255) value = value < THIN ? 255 - value / 2 : sp_max(value, 146);
        if (plane[i] == 0) value = sp_min(value, 118);
        shading[i] |= (sp_pixel)value << SP_CHANNEL_SHIFT(channel);
    }
}

/* The light comes from the top left. */
static void shine(carver *self) {
    int width = self->width;
    int depth = self->depth;
    blur(self, self->wall, self->wall, depth);
    blur(self, self->wall, self->wall, (depth + 1) / 2);
    blur(self, self->top, self->top, (depth + 2) / 3);
    blur(self, self->top, self->soft, 2 * depth);
    for (int y = 0; y < self->height; y++) {
        const uint8_t *caster = self->wall + sp_max(y - depth, 0) * width;
        const uint8_t *above = self->top + sp_max(y - 1, 0) * width;
        const uint8_t *below = self->top + sp_min(y + 1, self->height - 1) * width;
        const uint8_t *inland = self->soft + y * width;
        sp_pixel *shading = self->shading + y * width;
        int bevel = (depth + 2) / 3 * 2 + 1;
        for (int x = 0; x < width; x++) {
            int shadow = caster[sp_max(x - (depth + 1) / 2, 0)];
            int slope = below[sp_min(x + 1, width - 1)] - above[sp_max(x - 1, 0)];
            int light = 128 + (255 - inland[x]) / 3 + slope * bevel / 12;
            shading[x] |= (sp_pixel)(255 - sp_min(shadow, 170))
                              << SP_CHANNEL_SHIFT(SP_WALL_SHADING_FLOOR_LIGHT) |
                          (sp_pixel)sp_clamp(light, 0, 255)
                              << SP_CHANNEL_SHIFT(SP_WALL_SHADING_WALL_LIGHT);
        }
    }
}

/* At a join the ring of wall is not shown, so it takes after the particles just inside it. */
static void open_rim(carver *self, sp_joins joins) {
    int width = self->width;
    uint8_t *wall = self->wall;
    if (width < 3 || self->height < 3) return;
    for (int y = 0; joins.joined & SP_AXIS_X && y < self->height; y++) {
        wall[y * width] = wall[y * width + 1];
        wall[(y + 1) * width - 1] = wall[(y + 1) * width - 2];
    }
    if (!(joins.joined & SP_AXIS_Y)) return;
    memcpy(wall, wall + width, (size_t)width);
    memcpy(wall + (self->height - 1) * width, wall + (self->height - 2) * width, (size_t)width);
}

/* Elsewhere the rim is drawn on outwards, so it must be plain wall. */
static void level_rim(carver *self, sp_joins joins) {
    sp_pixel plain = sp_pixel_of(200, 200, 85, 128);
    for (int x = 0; !(joins.joined & SP_AXIS_Y) && x < self->width; x++)
        self->shading[x] = self->shading[(self->height - 1) * self->width + x] = plain;
    for (int y = 0; !(joins.joined & SP_AXIS_X) && y < self->height; y++)
        self->shading[y * self->width] = self->shading[(y + 1) * self->width - 1] = plain;
}

sp_pixel *sp_wall_shading_create(const uint8_t *floor, int map_width, int map_height,
                                 sp_joins joins, int step) {
    carver self = {.width = sp_divide_up(map_width, step),
                   .height = sp_divide_up(map_height, step)};
    self.depth = sp_max(sp_clamp(2 + (map_width + map_height) / 400, 2, DEEPEST) / step, 1);
    size_t size = (size_t)self.width * self.height;
    uint8_t *planes = calloc(size, 4);
    self.shading = planes ? calloc(size + 1, sizeof(sp_pixel)) : NULL;
    if (self.shading) {
        self.wall = planes;
        self.top = planes + size;
        self.soft = planes + 2 * size;
        self.scratch = planes + 3 * size;
        find_walls(&self, floor, map_width, map_height, step);
        open_rim(&self, joins);
        find_tops(&self);
        trace(&self, self.wall, SP_WALL_SHADING_WALL);
        trace(&self, self.top, SP_WALL_SHADING_TOP);
        shine(&self);
        level_rim(&self, joins);
    }
    free(planes);
    return self.shading;
}
