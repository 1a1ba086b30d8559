#include "client/render/particle_grid.h"

#include "client/render/pixel.h"
#include "common/base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { FULL = 64, STIR_EVERY = 6, RUN = SP_PARTICLE_RUN, SMALLEST_BLENDED_BLOCK = 7 /* pixels */ };

typedef uint16_t sixteen_words __attribute__((vector_size(32), aligned(1), may_alias));

/* One picture on its way into one box of particles. */
typedef struct {
    const sp_particle_grid *grid;
    const sp_picture *picture;
    const uint8_t *rooms;
    int step_shift, stride;
    sp_box box;
    uint8_t *particles;
    int starts[8]; /* of the noise, for each row of cells in this row of blocks */
} sieve;

static void renew_noise(sp_particle_grid *self, int first, int every) {
    self->noise_count++;
    for (int i = first; i < SP_NOISE_SIZE; i += every) {
        uint64_t noise = sp_mix(self->noise_count << 16 | (uint64_t)i);
        self->noise_bytes[i] = (uint8_t)noise;
        self->nudges[i] = (uint8_t)(noise >> 8);
    }
}

void sp_particle_grid_set_map(sp_particle_grid *grid, const uint8_t *floor, int width, int height) {
    for (int i = 0; i < SP_COUNT(grid->rooms); i++) {
        free(grid->rooms[i]);
        grid->rooms[i] = NULL;
    }
    free(grid->coarse_floor);
    grid->coarse_floor = NULL;
    grid->floor_step = 0;
    grid->floor = floor;
    grid->map_width = width;
    grid->map_height = height;
    if (!grid->noise_count) renew_noise(grid, 0, 1);
}

void sp_particle_grid_set_colours(sp_particle_grid *grid, const uint8_t colours[SP_MAX_TEAMS]) {
    grid->recoloured = colours;
    for (int team = 0; colours && team < SP_MAX_TEAMS; team++)
        for (int shade = 1; shade < SP_SHADES; shade++)
            grid->recolouring[sp_block(team, shade)] = (uint8_t)sp_block(colours[team], shade);
}

int sp_particle_grid_stride(int map_width, int step) {
    return sp_divide_up(map_width, RUN * step) * RUN;
}

void sp_particle_grid_stir(sp_particle_grid *grid) {
    renew_noise(grid, (int)(grid->noise_count % STIR_EVERY), STIR_EVERY);
}

static int noise_start(int row) {
    return (int)(sp_mix((uint64_t)row) % SP_NOISE_STARTS);
}

static sp_sixteen gather_blocks(const sp_particle_grid *grid, const uint16_t *row, int count,
                                int skip) {
    uint8_t run[RUN] = {0};
    if (grid->recoloured) {
        for (int i = 0; i < count; i++)
            run[i] = sp_particle_grid_recolour(grid, row[i * skip]);
    } else {
        for (int i = 0; i < count; i++)
            run[i] = (uint8_t)row[i * skip];
    }
    return *(const sp_sixteen *)run;
}

/* A run of every `skip`th block of a row, each as its colour and its shade. Unless the teams are
 * recoloured, that is a block's low byte. */
static inline sp_sixteen run_of_blocks(const sp_particle_grid *grid, const uint16_t *row, int width,
                                       int first, int skip) {
    if (skip > 1)
        return gather_blocks(grid, row + first * skip,
                             sp_min(sp_divide_up(width, skip) - first, RUN), skip);
    sp_sixteen run = __builtin_convertvector(*(const sixteen_words *)&row[first], sp_sixteen);
    return grid->recoloured && sp_quad_any((sp_quad)run) ? gather_blocks(grid, row + first, RUN, 1)
                                                         : run;
}

static void fill_exact(const sp_particle_grid *self, const sieve *into, int row) {
    const sp_picture *picture = into->picture;
    int step = 1 << into->step_shift;
    int width = picture->width;
    const uint16_t *blocks = picture->blocks + row * step * picture->stride;
    const uint8_t *noise_bytes = self->noise_bytes + noise_start(row);
    uint8_t *out = into->particles + row * into->stride;
    for (int x = into->box.left, right = into->box.right; x < right; x += RUN) {
        sp_sixteen run = run_of_blocks(self, blocks, width, x, step);
        *(sp_sixteen *)&out[x] = run + ((sp_sixteen)((run & 7) == SP_HEALTH_LEVELS) &
                                        *(const sp_sixteen *)&noise_bytes[x] & 3);
    }
}

/* Returns NULL when memory runs out. */
static const uint8_t *measure_rooms(sp_particle_grid *self, const sp_picture *picture) {
    int shift = sp_lowest_bit((uint64_t)picture->detail);
    if (self->rooms[shift]) return self->rooms[shift];
    uint8_t *rooms = self->rooms[shift] =
        calloc((size_t)picture->stride * picture->height + RUN, 1);
    for (int y = 0; rooms && y < self->map_height; y++)
        for (int x = 0; x < self->map_width; x++)
            if (self->floor[y * self->map_width + x])
                rooms[(y >> shift) * picture->stride + (x >> shift)] += FULL >> 2 * shift;
    return rooms;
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

/* The picture is taken to go on past its area as it is at the edge, or a seam would show there. */
static corner corner_at(const sieve *into, int column, int row, int across, int down) {
    const sp_picture *picture = into->picture;
    corner near = {0};
    int min = FULL;
    int max = 0;
    int kind = -1;
    for (int i = 0; i < 4; i++) {
        sp_point at =
            sp_box_nearest(picture->area, (sp_point){column + i % 2 * across, row + i / 2 * down});
        int place = at.y * picture->stride + at.x;
        near.rooms[i] = into->rooms[place];
        if (!near.rooms[i]) continue;
        uint8_t block = near.blocks[i] =
            sp_particle_grid_recolour(into->grid, picture->blocks[place]);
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

/* Works out the fills and the darkest particles of a run of blocks, from `first` in the row. */
static void describe_run(const sieve *into, int row, int first, uint8_t *fills, uint8_t *darkest) {
    const sp_picture *picture = into->picture;
    int skip = sp_max((1 << into->step_shift) / picture->detail, 1);
    sp_sixteen run = run_of_blocks(into->grid, picture->blocks + row * picture->stride,
                                   picture->width, first, skip);
    sp_sixteen hurt = (sp_sixteen)((run & 7) >= SP_DENSITIES);
    sp_sixteen density = (run & 7) - (hurt & 3);
    sp_sixteen fill = {0};
    for (int each = 1; each < SP_DENSITIES; each++)
        fill |= (sp_sixteen)(density == (uint8_t)each) & SP_DENSITY_FILL[each];
    *(sp_sixteen *)fills = fill;
    *(sp_sixteen *)darkest = (run & 0xf8) + 4 - (hurt & 3);

    /* Walls matter only to a block that is neither empty nor full. */
    const uint8_t *rooms = into->rooms + row * picture->stride + first * skip;
    sp_sixteen walled = fill & (FULL - 1);
    if (skip == 1) walled &= (sp_sixteen)(*(const sp_sixteen *)rooms != FULL);
    if (!sp_quad_any((sp_quad)walled)) return;
    for (int i = 0; i < RUN; i++)
        if (walled[i]) fills[i] = (uint8_t)fill_of(run[i], rooms[i * skip]);
}

/* Repeats each of the first `count` bytes, in place. */
static void double_bytes(uint8_t *bytes, int count) {
    for (int i = (count - 1) / RUN * RUN; i >= 0; i -= RUN) {
        sixteen_words wide = __builtin_convertvector(*(sp_sixteen *)&bytes[i], sixteen_words);
        *(sixteen_words *)&bytes[2 * i] = wide | wide << 8;
    }
}

/* Gives each particle its own block's fill. */
static void fill_plain(sp_particle_grid *self, const sieve *into, int row) {
    int shift = into->step_shift;
    int detail = into->picture->detail;
    int across = sp_max(detail >> shift, 1);
    int left = into->box.left;
    int width = into->box.right - left;
    for (int i = 0; i < width / across; i += RUN)
        describe_run(into, row, left / across + i, self->fills + i, self->darkest + i);
    for (int count = width / across; count < width; count *= 2) {
        double_bytes(self->fills, count);
        double_bytes(self->darkest, count);
    }
    int top = row * detail >> shift;
    for (int y = sp_max(top, into->box.top); y < sp_min(top + across, into->box.bottom); y++) {
        const uint8_t *noise_bytes = self->noise_bytes + into->starts[(y - top) << shift] + left;
        const uint8_t *floor = self->coarse_floor + y * into->stride + left;
        uint8_t *out = into->particles + y * into->stride + left;
        for (int x = 0; x < width; x += RUN) {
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
        corner near = corner_at(into, column, row, quarter % 2 * 2 - 1, quarter / 2 * 2 - 1);
        int left = quarter % 2 * half;
        int top = quarter / 2 * half;
        for (int down = top; down < top + half; down += 1 << shift) {
            for (int across = left; across < left + half; across += 1 << shift) {
                int x = column * detail + across;
                int y = row * detail + down;
                int noise = into->starts[down] + x;
                if (x < self->map_width && sp_box_holds(into->box, x >> shift, y >> shift) &&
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

static void fill_box(sp_particle_grid *self, const sp_picture *picture,
                     const sp_particle_target *target, sp_box box) {
    if (sp_box_is_empty(box)) return;
    int step = target->step;
    int detail = picture->detail;
    sieve into = {.grid = self,
                  .picture = picture,
                  .step_shift = sp_lowest_bit((uint64_t)step),
                  .stride = sp_particle_grid_stride(self->map_width, step),
                  .box = box,
                  .particles = target->particles};
    for (int row = box.top; detail == 1 && row < box.bottom; row++)
        fill_exact(self, &into, row);
    if (detail == 1) return;
    into.rooms = measure_rooms(self, picture);
    if (!into.rooms || !sample_floor(self, step)) return;
    bool blend = detail >= 4 * step && (float)detail * target->scale >= SMALLEST_BLENDED_BLOCK;
    int right = sp_min(box.right * step / detail, picture->width);
    for (int row = box.top * step / detail; row <= (box.bottom - 1) * step / detail;
         row += sp_max(step / detail, 1)) {
        for (int y = 0; y < detail; y++)
            into.starts[y] = noise_start(row * detail + y);
        fill_plain(self, &into, row);
        for (int column = box.left * step / detail; blend && column < right; column++)
            if (!all_alike(picture->blocks + row * picture->stride + column, picture->stride))
                fill_edge(self, &into, column, row);
    }
}

/* The whole runs of particles that lie in a picture's area. */
static sp_box particles_in_area(const sp_picture *picture, int step) {
    sp_box area = picture->area;
    int detail = picture->detail;
    return (sp_box){
        sp_divide_up(area.left * detail, RUN * step) * RUN, sp_divide_up(area.top * detail, step),
        area.right == picture->width ? SP_MAX_MAP_SIDE : area.right * detail / (RUN * step) * RUN,
        sp_divide_up(area.bottom * detail, step)};
}

void sp_particle_grid_fill(sp_particle_grid *grid, const sp_pictures *pictures,
                           const sp_particle_target *target) {
    sp_box all = target->box;
    sp_box fine = all;
    if (pictures->overview.blocks)
        fine = sp_box_overlap(all, particles_in_area(&pictures->fine, target->step));
    if (sp_box_is_empty(fine)) fine = (sp_box){all.left, all.top, all.left, all.top};
    fill_box(grid, &pictures->fine, target, fine);
    const sp_box around[] = {{all.left, all.top, all.right, fine.top},
                             {all.left, fine.top, fine.left, fine.bottom},
                             {fine.right, fine.top, all.right, fine.bottom},
                             {all.left, fine.bottom, all.right, all.bottom}};
    for (int i = 0; i < SP_COUNT(around); i++)
        fill_box(grid, &pictures->overview, target, around[i]);
}
