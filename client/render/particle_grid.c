#include "client/render/particle_grid.h"

#include "client/render/pixel.h"
#include "common/base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { FULL = 64, STIR_EVERY = 6 };

void sp_particle_grid_set_map(sp_particle_grid *grid, const uint8_t *floor, int width, int height) {
    free(grid->room);
    free(grid->coarse_floor);
    grid->room = grid->coarse_floor = NULL;
    grid->room_detail = grid->floor_step = 0;
    grid->floor = floor;
    grid->map_width = width;
    grid->map_height = height;
}

int sp_particle_grid_stride(int map_width, int step) {
    return sp_divide_up(map_width, 16 * step) * 16;
}

static void renew_noise(sp_particle_grid *self) {
    int every = self->noise_count ? STIR_EVERY : 1;
    for (int i = (int)(self->noise_count++ % STIR_EVERY); i < SP_NOISE_SIZE; i += every) {
        uint64_t noise = sp_mix(self->noise_count << 16 | (uint64_t)i);
        self->noise_bytes[i] = (uint8_t)noise;
        self->nudges[i] = (uint8_t)(noise >> 8);
    }
}

static int noise_start(int row) {
    return (int)(sp_mix((uint64_t)row) % SP_NOISE_STARTS);
}

static void fill_exact(const sp_particle_grid *self, const sp_picture *picture, int step, int row,
                       uint8_t *particles) {
    const uint16_t *blocks = picture->blocks + row * step * picture->stride;
    const uint8_t *noise_bytes = self->noise_bytes + noise_start(row);
    int columns = sp_divide_up(picture->width, step);
    for (int x = 0; x < columns; x++)
        particles[x] = (uint8_t)blocks[x * step];
    for (int x = 0; x < columns; x += 16) {
        sp_sixteen *some = (sp_sixteen *)&particles[x];
        *some += (sp_sixteen)((*some & 7) == SP_HEALTH_LEVELS) &
                 *(const sp_sixteen *)&noise_bytes[x] & 3;
    }
}

static bool measure_room(sp_particle_grid *self, const sp_picture *picture) {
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

static uint8_t particle_of(uint8_t block, int fill, int random) {
    if (random / 4 >= fill) return 0;
    return sp_block(sp_block_team(block), (sp_block_hurt(block) ? 1 : 4) + random % 4);
}

static bool all_alike(const uint16_t *block, int stride) {
    int differ = 0;
    for (int y = -1; y <= 1; y++)
        differ |= (block[y * stride - 1] ^ *block) | (block[y * stride] ^ *block) |
                  (block[y * stride + 1] ^ *block);
    return !differ;
}

/* The four blocks round a corner. The first is the one that is being sifted. */
typedef struct {
    uint8_t blocks[4];
    int rooms[4], fills[4];
    int contrast; /* between their fills */
    bool mixed;   /* they are not all of one team and health */
} corner;

static corner corner_at(const sp_particle_grid *self, const sp_picture *picture, int column,
                        int row, int across, int down) {
    corner near = {0};
    int min = FULL;
    int max = 0;
    int kind = -1;
    for (int i = 0; i < 4; i++) {
        int place = sp_clamp(row + i / 2 * down, 0, picture->height - 1) * picture->stride +
                    sp_clamp(column + i % 2 * across, 0, picture->width - 1);
        near.rooms[i] = self->room[place];
        if (!near.rooms[i]) continue;
        uint8_t block = near.blocks[i] = picture->blocks[place];
        near.fills[i] = fill_of(block, near.rooms[i]);
        min = sp_min(min, near.fills[i]);
        max = sp_max(max, near.fills[i]);
        if (!near.fills[i]) continue;
        int own_kind = 2 * sp_block_team(block) + sp_block_hurt(block);
        near.mixed |= kind >= 0 && kind != own_kind;
        kind = own_kind;
    }
    near.contrast = sp_clamp(max - min, 0, 40);
    return near;
}

/* The team that weighs most, and wounded if most of its weight is; with some noise. */
static uint8_t settle_mix(const corner *near, const int shares[4], int nudge) {
    int best = 0;
    int best_weight = -1;
    int hurt_weight = 0;
    for (int i = 0; i < 4; i++) {
        int weight = 0;
        int hurt = 0;
        for (int j = 0; j < 4 && shares[i]; j++) {
            int share = shares[j] * (4 + (nudge >> 2 * j & 3));
            if (sp_block_team(near->blocks[j]) != sp_block_team(near->blocks[i])) continue;
            weight += share;
            hurt += sp_block_hurt(near->blocks[j]) ? share : 0;
        }
        if (weight <= best_weight) continue;
        best = i;
        best_weight = weight;
        hurt_weight = hurt;
    }
    return sp_block(sp_block_team(near->blocks[best]),
                    sp_coarse_shade(2, 2 * hurt_weight > best_weight));
}

/* Blends the blocks, by nearness and by floor, which hides their edges. Where full meets empty the
 * slope is made steep again, as an army's edge is. `across` and `down` are in 16ths of a block. */
static uint8_t blend_particle(const corner *near, int across, int down, int random, int nudge) {
    int weights[4] = {(16 - across) * (16 - down), across * (16 - down), (16 - across) * down,
                      across * down};
    int shares[4];
    int room = 0;
    int taken = 0;
    int heaviest = 0;
    for (int i = 0; i < 4; i++) {
        room += weights[i] * near->rooms[i];
        taken += shares[i] = weights[i] * near->rooms[i] * near->fills[i];
        if (shares[i] > shares[heaviest]) heaviest = i;
    }
    if (!taken) return 0;
    int fill = taken / room;
    fill += (sp_clamp(4 * fill - 3 * FULL / 2, fill / 4, FULL) - fill) * near->contrast / 40;
    if (random / 4 >= fill) return 0;
    return particle_of(near->mixed ? settle_mix(near, shares, nudge) : near->blocks[heaviest], fill,
                       random);
}

typedef struct {
    const sp_picture *picture;
    int step_shift, stride;
    uint8_t *particles;
    int starts[8]; /* of the noise, for each row of cells in this row of blocks */
} sieve;

/* Gives each particle its own block's fill, sixteen at a time. */
static void fill_plain(sp_particle_grid *self, const sieve *into, int row) {
    const sp_picture *picture = into->picture;
    const uint16_t *blocks = picture->blocks + row * picture->stride;
    const uint8_t *rooms = self->room + row * picture->stride;
    int shift = into->step_shift;
    int detail = picture->detail;
    int across = sp_max(detail >> shift, 1);
    int skip = sp_max((1 << shift) / detail, 1);
    memset(self->fills, 0, (size_t)into->stride);
    for (int column = 0, x = 0; column < picture->width; column += skip, x += across) {
        if (!blocks[column]) continue;
        /* Eight are written, as that is quickest: the next block's own then replace the rest. */
        memset(&self->darkest[x], particle_of(blocks[column], FULL, 0), 8);
        memset(&self->fills[x], fill_of(blocks[column], rooms[column]), 8);
        memset(&self->fills[x + across], 0, 8);
    }
    for (int y = row * detail; y < sp_min((row + 1) * detail, self->map_height); y += 1 << shift) {
        const uint8_t *noise_bytes = self->noise_bytes + into->starts[y - row * detail];
        const uint8_t *floor = self->coarse_floor + (y >> shift) * into->stride;
        uint8_t *out = into->particles + (y >> shift) * into->stride;
        for (int x = 0; x < into->stride; x += 16) {
            sp_sixteen random = *(const sp_sixteen *)&noise_bytes[x];
            *(sp_sixteen *)&out[x] =
                (sp_sixteen)(random / 4 < *(const sp_sixteen *)&self->fills[x]) &
                *(const sp_sixteen *)&floor[x] &
                (*(const sp_sixteen *)&self->darkest[x] + random % 4);
        }
    }
}

static void fill_edge(const sp_particle_grid *self, const sieve *into, int column, int row) {
    int detail = into->picture->detail;
    int half = detail / 2;
    int shift = into->step_shift;
    for (int quarter = 0; quarter < 4; quarter++) {
        corner near =
            corner_at(self, into->picture, column, row, quarter % 2 * 2 - 1, quarter / 2 * 2 - 1);
        int left = quarter % 2 * half;
        int top = quarter / 2 * half;
        for (int down = top; down < top + half; down += 1 << shift) {
            for (int across = left; across < left + half; across += 1 << shift) {
                int x = column * detail + across;
                int y = row * detail + down;
                int noise = into->starts[down] + x;
                if (x < self->map_width && y < self->map_height &&
                    self->floor[y * self->map_width + x])
                    into->particles[(y >> shift) * into->stride + (x >> shift)] =
                        blend_particle(&near, abs(2 * across + 1 - detail) * (8 / detail),
                                       abs(2 * down + 1 - detail) * (8 / detail),
                                       self->noise_bytes[noise], self->nudges[noise]);
            }
        }
    }
}

static bool sample_floor(sp_particle_grid *self, int step) {
    int stride = sp_particle_grid_stride(self->map_width, step);
    if (self->floor_step == step) return true;
    free(self->coarse_floor);
    self->coarse_floor = calloc((size_t)stride, (size_t)sp_divide_up(self->map_height, step));
    self->floor_step = self->coarse_floor ? step : 0;
    for (int y = 0; self->coarse_floor && y * step < self->map_height; y++)
        for (int x = 0; x * step < self->map_width; x++)
            self->coarse_floor[y * stride + x] =
                self->floor[(y * self->map_width + x) * step] ? 255 : 0;
    return self->coarse_floor;
}

void sp_particle_grid_fill(sp_particle_grid *grid, const sp_picture *picture, int step, bool blend,
                           uint8_t *particles) {
    int stride = sp_particle_grid_stride(grid->map_width, step);
    int rows = sp_divide_up(grid->map_height, step);
    int detail = picture->detail;
    renew_noise(grid);
    for (int row = 0; detail == 1 && row < rows; row++)
        fill_exact(grid, picture, step, row, particles + row * stride);
    if (detail == 1 || !measure_room(grid, picture) || !sample_floor(grid, step)) return;
    sieve into = {picture, sp_lowest_bit((uint64_t)step), stride, particles, {0}};
    for (int row = 0; row < picture->height; row += sp_max(step / detail, 1)) {
        for (int y = 0; y < detail; y++)
            into.starts[y] = noise_start(row * detail + y);
        fill_plain(grid, &into, row);
        for (int column = 0; blend && detail >= 4 * step && column < picture->width; column++)
            if (!all_alike(picture->blocks + row * picture->stride + column, picture->stride))
                fill_edge(grid, &into, column, row);
    }
}
