#include "client/render/scaler.h"

#include "common/base/numbers.h"

#include <math.h>
#include <string.h>

/* A pixel lies between a cell of the grid and the next. */
typedef struct {
    int cell, near_weight, far_weight;
} tap;

/* `size` is of a cell, in pixels. */
static tap tap_at(int pixel, float size, int cells, bool beads) {
    float place = sp_limit(((float)pixel + 0.5F) / size - 0.5F, 0, (float)(cells - 1));
    int cell = (int)place;
    float far = place - (float)cell;
    float light = 256;
    if (beads) {
        /* A wave has no overtones to beat against the screen's own grid. */
        float seam = 0.5F - 0.5F * cosf(6.2831853F * far);
        light *= 1 - seam * seam * sp_limit((size - 2.6F) / 9, 0, 0.62F);
        far = sp_limit((far - 0.5F) * sp_limit(size * 0.7F, 1, 6) + 0.5F, 0, 1);
    }
    int far_weight = (int)(far * light);
    return (tap){cell, (int)light - far_weight, far_weight};
}

void sp_scaler_begin(sp_scaler *scaler, const sp_grid *grid, const sp_view *view, int left,
                     int right) {
    scaler->grid = *grid;
    scaler->view = view;
    scaler->left = left;
    scaler->width = right - left;
    scaler->wide[0].number = scaler->wide[1].number = -1;
    tap each = {0};
    for (int x = 0; x < scaler->width + SP_CHUNK; x++) {
        each = x < scaler->width ? tap_at(left + x - view->left, view->scale * grid->cell_width,
                                          grid->columns, grid->beads)
                                 : (tap){each.cell, 0, 0};
        scaler->columns[x] = each.cell;
        scaler->near_weights[x] = (uint32_t)each.near_weight * 0x10001;
        scaler->far_weights[x] = (uint32_t)each.far_weight * 0x10001;
    }
}

static bool any_lit(const sp_pixel *first, const sp_pixel *last) {
    sp_quad seen = {0};
    for (; first + 3 <= last; first += 4)
        seen |= *(const sp_quad *)first;
    sp_pixel rest = 0;
    for (; first <= last; first++)
        rest |= *first;
    return rest || sp_quad_any(seen);
}

/* Each pixel with the one after it, which one load brings. */
static inline sp_quad two_pairs(const sp_pixel *first, const sp_pixel *second) {
    typedef uint64_t pair __attribute__((aligned(4), may_alias));
    typedef uint64_t pairs __attribute__((vector_size(16)));
    return (sp_quad)(pairs){*(const pair *)first, *(const pair *)second};
}

static const sp_wide_row *widen(sp_scaler *self, int number) {
    sp_wide_row *wide = &self->wide[number % 2];
    if (wide->number == number) return wide;
    wide->number = number;
    const sp_grid *grid = &self->grid;
    int last = sp_min(self->columns[self->width] + 1, grid->columns - 1);
    const sp_pixel *row = grid->row(grid->context, number, self->columns[0], last, self->room);
    for (int start = 0; start < self->width; start += SP_CHUNK) {
        bool *lit = &wide->lit[start / SP_CHUNK];
        bool was_lit = *lit;
        *lit = any_lit(row + self->columns[start], row + self->columns[start + SP_CHUNK - 1] + 1);
        if (!*lit && was_lit) memset(wide->pixels + start, 0, SP_CHUNK * sizeof(sp_pixel));
        if (!*lit) continue;
        for (int x = start; x < start + SP_CHUNK; x += 4) {
            const int *at = &self->columns[x];
            sp_quad low = two_pairs(row + at[0], row + at[1]);
            sp_quad high = two_pairs(row + at[2], row + at[3]);
            *(sp_quad *)&wide->pixels[x] =
                sp_quad_weigh((sp_quad){low[0], low[2], high[0], high[2]},
                              *(const sp_weights *)&self->near_weights[x],
                              (sp_quad){low[1], low[3], high[1], high[3]},
                              *(const sp_weights *)&self->far_weights[x]);
        }
    }
    return wide;
}

static inline __attribute__((always_inline)) void stretch(sp_scaler *self, int y, sp_pixel *pixels,
                                                          bool over) {
    const sp_grid *grid = &self->grid;
    tap rows =
        tap_at(y - self->view->top, self->view->scale * grid->cell_height, grid->rows, grid->beads);
    const sp_wide_row *near = widen(self, rows.cell);
    const sp_wide_row *far = widen(self, sp_min(rows.cell + 1, grid->rows - 1));
    sp_weights near_weights = sp_weights_of(rows.near_weight);
    sp_weights far_weights = sp_weights_of(rows.far_weight);
    size_t chunks = (size_t)sp_divide_up(self->width, SP_CHUNK);
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        if (over && !near->lit[chunk] && !far->lit[chunk]) continue;
        const sp_quad *above = (const sp_quad *)&near->pixels[chunk * SP_CHUNK];
        const sp_quad *below = (const sp_quad *)&far->pixels[chunk * SP_CHUNK];
        sp_quad *out = (sp_quad *)&pixels[chunk * SP_CHUNK];
        for (int i = 0; i < SP_CHUNK / 4; i++) {
            sp_quad blend = sp_quad_weigh(above[i], near_weights, below[i], far_weights);
            out[i] = over ? sp_quad_over(blend, out[i]) : blend;
        }
    }
}

void sp_scaler_get(sp_scaler *scaler, int y, sp_pixel *pixels) {
    stretch(scaler, y, pixels, false);
}

void sp_scaler_over(sp_scaler *scaler, int y, sp_pixel *pixels) {
    stretch(scaler, y, pixels, true);
}
