#include "client/scene/grains.h"

#include "client/scene/pixel.h"
#include "common/base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { FULL = 64, STIR_EVERY = 6 };

void sp_sifter_set_map(sp_sifter *sifter, const uint8_t *floor, int width, int height) {
    free(sifter->room);
    sifter->room = NULL;
    sifter->room_detail = 0;
    sifter->floor = floor;
    sifter->map_width = width;
    sifter->map_height = height;
}

int sp_grains_stride(int map_width, int step) {
    return sp_divide_up(map_width, 16 * step) * 16;
}

static void stir(sp_sifter *self) {
    int every = self->stirs ? STIR_EVERY : 1;
    for (int i = (int)(self->stirs++ % STIR_EVERY); i < SP_NOISE_SIZE; i += every) {
        uint64_t noise = sp_mix(self->stirs << 16 | (uint64_t)i);
        self->chances[i] = (uint8_t)noise;
        self->nudges[i] = (uint8_t)(noise >> 8);
    }
}

static int noise_start(int row) {
    return (int)(sp_mix((uint64_t)row) % SP_NOISE_STARTS);
}

static void sift_exact(const sp_sifter *self, const sp_picture *picture, int step, int row,
                       uint8_t *grains) {
    const uint8_t *blocks = picture->blocks + row * step * picture->stride;
    const uint8_t *chances = self->chances + noise_start(row);
    int columns = sp_divide_up(picture->width, step);
    if (step == 1) memcpy(grains, blocks, (size_t)columns);
    for (int x = 0; x < columns && step > 1; x++)
        grains[x] = blocks[x * step];
    for (int x = 0; x < columns; x += 16) {
        sp_sixteen *some = (sp_sixteen *)&grains[x];
        *some +=
            (sp_sixteen)((*some & 7) == SP_HEALTH_LEVELS) & *(const sp_sixteen *)&chances[x] & 3;
    }
}

static bool measure_room(sp_sifter *self, const sp_picture *picture) {
    int detail = picture->detail;
    if (self->room_detail == detail) return true;
    free(self->room);
    self->room = calloc((size_t)picture->stride, (size_t)picture->height);
    self->room_detail = self->room ? detail : 0;
    int shift = sp_lowest_bit((uint64_t)detail);
    for (int y = 0; self->room && y < self->map_height; y++)
        for (int x = 0; x < self->map_width; x++)
            if (self->floor[y * self->map_width + x])
                self->room[(y >> shift) * picture->stride + (x >> shift)] += FULL >> 2 * shift;
    return self->room;
}

/* A block's density counts its walls as empty cells. This is the share of its floor that is
 * taken, in 64ths: all of it, if a full floor would have been given this density. */
static int fill_of(uint8_t block, int room) {
    int density = sp_block_density(block);
    int fill = SP_DENSITY_FILL[density];
    if (room == FULL || !density) return fill;
    if (density == SP_DENSITIES - 1 || 2 * room <= fill + SP_DENSITY_FILL[density + 1]) return FULL;
    return fill * FULL / room;
}

static uint8_t grain_of(uint8_t block, int fill, int chance) {
    if (chance / 4 >= fill) return 0;
    return sp_block(sp_block_team(block), (sp_block_hurt(block) ? 1 : 4) + chance % 4);
}

static bool all_alike(const uint8_t *block, int stride) {
    int differ = 0;
    for (int y = -1; y <= 1; y++)
        differ |= (block[y * stride - 1] ^ *block) | (block[y * stride] ^ *block) |
                  (block[y * stride + 1] ^ *block);
    return !differ;
}

/* Each grain takes the block of a cell near it, picked by chance. That keeps the count and hides
 * the blocks' edges. It does not look through a wall. */
static void sift_block(const sp_sifter *self, const sp_picture *picture, int step, int column,
                       int row, uint8_t *grains) {
    int detail = picture->detail;
    int own = row * picture->stride + column;
    bool alike = all_alike(&picture->blocks[own], picture->stride);
    if (alike && !picture->blocks[own]) return;
    int shift = sp_lowest_bit((uint64_t)detail);
    int step_shift = sp_lowest_bit((uint64_t)step);
    int width = self->map_width;
    int stride = sp_grains_stride(width, step);
    int right = sp_min((column + 1) * detail, width);
    int bottom = sp_min((row + 1) * detail, self->map_height);
    uint8_t own_block = picture->blocks[own];
    int own_fill = fill_of(own_block, self->room[own]);
    for (int y = row * detail; y < bottom; y += step) {
        const uint8_t *floor = self->floor + y * width;
        const uint8_t *chances = self->chances + noise_start(y);
        const uint8_t *nudges = self->nudges + (chances - self->chances);
        uint8_t *out = grains + (y >> step_shift) * stride;
        for (int x = column * detail; x < right; x += step) {
            if (!floor[x]) continue;
            uint8_t block = own_block;
            int fill = own_fill;
            if (!alike) {
                int near_x =
                    sp_clamp(x + ((nudges[x] % 16 * detail + 8) >> 4) - detail / 2, 0, width - 1);
                int near_y = sp_clamp(y + ((nudges[x] / 16 * detail + 8) >> 4) - detail / 2, 0,
                                      self->map_height - 1);
                int near = (near_y >> shift) * picture->stride + (near_x >> shift);
                if (near != own && self->floor[near_y * width + near_x] &&
                    self->floor[(y + near_y) / 2 * width + (x + near_x) / 2]) {
                    block = picture->blocks[near];
                    fill = fill_of(block, self->room[near]);
                }
            }
            out[x >> step_shift] = grain_of(block, fill, chances[x]);
        }
    }
}

/* Whether eight blocks in a row, and all round them, are empty. */
static bool deserted(const uint8_t *blocks, int stride) {
    uint64_t seen = 0;
    for (int y = -1; y <= 1; y++) {
        uint64_t words[2];
        memcpy(&words[0], blocks + y * stride - 1, sizeof words[0]);
        memcpy(&words[1], blocks + y * stride + 1, sizeof words[1]);
        seen |= words[0] | words[1];
    }
    return !seen;
}

void sp_sift(sp_sifter *sifter, const sp_picture *picture, int step, uint8_t *grains) {
    int stride = sp_grains_stride(sifter->map_width, step);
    int rows = sp_divide_up(sifter->map_height, step);
    stir(sifter);
    if (picture->detail == 1) {
        for (int row = 0; row < rows; row++)
            sift_exact(sifter, picture, step, row, grains + row * stride);
        return;
    }
    memset(grains, 0, (size_t)stride * rows);
    if (!picture->blocks || !measure_room(sifter, picture)) return;
    int skip = sp_max(step / picture->detail, 1);
    for (int row = 0; row < picture->height; row += skip) {
        const uint8_t *blocks = picture->blocks + row * picture->stride;
        for (int column = 0; column < picture->width;) {
            if (column % 8 == 0 && deserted(blocks + column, picture->stride)) {
                column += sp_max(skip, 8);
                continue;
            }
            sift_block(sifter, picture, step, column, row, grains);
            column += skip;
        }
    }
}
