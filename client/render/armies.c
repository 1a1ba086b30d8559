#include "client/render/armies.h"

#include "client/render/palette.h"
#include "common/base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_BLENDED_BLOCK = 7 }; /* pixels */

static const struct {
    uint16_t light, white;
} SHADES[SP_SHADES] = {{0, 0},   {104, 0}, {138, 0}, {174, 0},
                       {214, 0}, {230, 0}, {243, 0}, {256, 10}};

static void forget_particles(sp_armies *self) {
    free(self->particles[0]);
    self->particles[0] = self->particles[1] = NULL;
    self->step = 0;
}

void sp_armies_set_map(sp_armies *armies, const uint8_t *floor, int width, int height) {
    sp_particle_grid_set_map(&armies->grid, floor, width, height);
    sp_picture_destroy(&armies->picture);
    forget_particles(armies);
    for (int particle = 0; particle < 256; particle++) {
        int shade = sp_block_shade((uint8_t)particle);
        sp_pixel colour = sp_opaque(sp_team_rgb(sp_block_team((uint8_t)particle)));
        colour = sp_blend(sp_opaque(0), colour, SHADES[shade].light);
        armies->colours[particle] =
            shade ? sp_blend(colour, sp_opaque(0xffffff), SHADES[shade].white) : 0;
    }
}

void sp_armies_take(sp_armies *armies, sp_picture *picture, bool cut) {
    sp_picture old = armies->picture;
    armies->fresh = true;
    armies->cut |= cut || !old.blocks;
    armies->picture = *picture;
    *picture = old;
}

/* A sheen has a clear border, so that its loops need not mind the edges. */
static int sheen_start(int row) {
    return (row + 1) * SP_SHEEN_STRIDE + 1;
}

/* The mean colour under each point of the sheen, from at most sixteen particles. */
static void gather_glow(sp_armies *self) {
    int side = self->sheen_step / self->step;
    int gap = sp_max(side / 4, 1);
    int samples = side / gap * (side / gap);
    int stride = sp_particle_grid_stride(self->grid.map_width, self->step);
    int rows = sp_divide_up(self->grid.map_height, self->step);
    sp_pixel shares[256];
    for (int particle = 0; particle < 256; particle++)
        shares[particle] = sp_fade(self->colours[particle], 256 / samples);
    int shift = sp_lowest_bit((uint64_t)side);
    memset(self->glow, 0, sizeof self->glow);
    for (int y = gap / 2; y < rows; y += gap) {
        const uint8_t *particles = self->particles[self->newest] + y * stride;
        sp_pixel *glow = self->glow + sheen_start(y >> shift);
        for (int start = 0; start < stride; start += 16) {
            if (!sp_quad_any((sp_quad) * (const sp_sixteen *)&particles[start])) continue;
            for (int x = start + (gap / 2 - start % gap + gap) % gap; x < start + 16; x += gap)
                if (particles[x]) glow[x >> shift] += shares[particles[x]];
        }
    }
}

static void soften(const sp_armies *self, const sp_pixel *from, sp_pixel *to, int reach) {
    sp_weights half = sp_weights_of(128);
    for (int row = 0; row < self->sheen_rows; row++) {
        for (int i = sheen_start(row); i < sheen_start(row) + self->sheen_columns; i += 4) {
            sp_quad sides = sp_quad_weigh(*(const sp_quad *)&from[i - reach], half,
                                          *(const sp_quad *)&from[i + reach], half);
            *(sp_quad *)&to[i] = sp_quad_weigh(sides, sp_weights_of(160),
                                               *(const sp_quad *)&from[i], sp_weights_of(96));
        }
    }
}

/* Takes the haze's alpha for the height of a drop, lit from the top left. */
static void add_highlights(sp_armies *self) {
    for (int row = 0; row < self->sheen_rows; row++) {
        const sp_pixel *glow = self->glow + sheen_start(row);
        sp_pixel *sheen = self->sheens[self->newest] + sheen_start(row);
        for (int x = 0; x < self->sheen_columns; x++) {
            int height = sp_channel(glow[x], SP_ALPHA);
            sheen[x] = 0;
            if (height < 3) continue;
            int slope = sp_channel(glow[x + SP_SHEEN_STRIDE + 1], SP_ALPHA) -
                        sp_channel(glow[x - SP_SHEEN_STRIDE - 1], SP_ALPHA);
            int body = sp_max(height - 96, 0);
            int gleam = sp_max(slope, 0) * body / 300;
            int shadow = sp_max(-slope, 0) * body / 170;
            sp_pixel halo = sp_fade(glow[x] & ~sp_opaque(0), 170 - height * 160 / 256);
            sheen[x] = halo + sp_pixel_of(gleam, gleam, gleam, gleam + shadow);
        }
    }
}

static void make_sheen(sp_armies *self) {
    gather_glow(self);
    for (int pass = 0; pass < 2; pass++) {
        soften(self, self->glow, self->spare_glow, 1);
        soften(self, self->spare_glow, self->glow, SP_SHEEN_STRIDE);
    }
    add_highlights(self);
}

static bool change_step(sp_armies *self, int step) {
    int width = self->grid.map_width;
    int height = self->grid.map_height;
    size_t size = (size_t)sp_particle_grid_stride(width, step) * sp_divide_up(height, step);
    forget_particles(self);
    self->particles[0] = calloc(size, 2);
    if (!self->particles[0]) return false;
    self->particles[1] = self->particles[0] + size;
    self->step = step;
    self->fresh = self->cut = true;
    for (self->sheen_step = 2 * step; self->sheen_step * SP_SHEEN_SIDE < sp_max(width, height);)
        self->sheen_step *= 2;
    self->sheen_columns = sp_divide_up(width, self->sheen_step);
    self->sheen_rows = sp_divide_up(height, self->sheen_step);
    memset(self->sheens, 0, sizeof self->sheens);
    memset(self->spare_glow, 0, sizeof self->spare_glow);
    return true;
}

static const sp_pixel *particle_row(const void *context, int row, int first, int last,
                                    sp_pixel *room) {
    const sp_armies *self = context;
    int start = row * sp_particle_grid_stride(self->grid.map_width, self->step);
    const uint8_t *before = self->particles[!self->newest] + start;
    const uint8_t *after = self->particles[self->newest] + start;
    if (self->weight == 256) before = after;
    for (size_t x = (size_t)first / 16 * 16; x <= (size_t)last; x += 16) {
        if (!sp_quad_any(
                (sp_quad)(*(const sp_sixteen *)&before[x] | *(const sp_sixteen *)&after[x]))) {
            memset(room + x, 0, 16 * sizeof *room);
            continue;
        }
        for (size_t i = 0; i < 16; i++)
            room[x + i] = self->faded[0][before[x + i]] + self->faded[1][after[x + i]];
    }
    return room;
}

static const sp_pixel *sheen_row(const void *context, int row, int first, int last,
                                 sp_pixel *room) {
    const sp_armies *self = context;
    const sp_pixel *before = self->sheens[!self->newest] + sheen_start(row);
    const sp_pixel *after = self->sheens[self->newest] + sheen_start(row);
    for (int x = first; x <= last; x += 4)
        *(sp_quad *)&room[x] =
            sp_quad_weigh(*(const sp_quad *)&before[x], sp_weights_of(256 - self->weight),
                          *(const sp_quad *)&after[x], sp_weights_of(self->weight));
    return room;
}

bool sp_armies_prepare(sp_armies *armies, const sp_view *view, float progress, sp_grid grids[2]) {
    int step = view->step;
    if (!armies->picture.blocks || (step != armies->step && !change_step(armies, step)))
        return false;
    int width = armies->grid.map_width;
    int rows = sp_divide_up(armies->grid.map_height, step);
    if (armies->fresh) {
        int newest = armies->newest = !armies->newest;
        sp_particle_grid_fill(&armies->grid, &armies->picture, step,
                              (float)armies->picture.detail * view->scale >= SMALLEST_BLENDED_BLOCK,
                              armies->particles[newest]);
        make_sheen(armies);
        if (armies->cut) {
            memcpy(armies->particles[!newest], armies->particles[newest],
                   (size_t)sp_particle_grid_stride(width, step) * rows);
            memcpy(armies->sheens[!newest], armies->sheens[newest], sizeof(sp_sheen));
        }
        armies->fresh = armies->cut = false;
    }
    armies->weight = (int)(sp_limit(progress, 0, 1) * 256 + 0.5F);
    for (int particle = 0; particle < 256; particle++) {
        armies->faded[1][particle] = sp_fade(armies->colours[particle], armies->weight);
        armies->faded[0][particle] = sp_fade(armies->colours[particle], 256 - armies->weight);
    }
    grids[0] = (sp_grid){
        sp_divide_up(width, step), rows, (float)step, (float)step, true, particle_row, armies};
    grids[1] = (sp_grid){armies->sheen_columns,
                         armies->sheen_rows,
                         (float)armies->sheen_step,
                         (float)armies->sheen_step,
                         false,
                         sheen_row,
                         armies};
    return true;
}
