#include "client/particles/soft_layer.h"

#include <stdlib.h>
#include <string.h>

enum { STEP = SP_FX_SOFT_LAYER_STEP, NODE_BYTES = 4 * STEP };

static const float THIN_KEEP = 0.55F;
static const float THIN_ADD = 0.18F;

bool sp_fx_soft_layer_clear(sp_fx_soft_layer *soft_layer, const sp_canvas *canvas) {
    int columns = canvas->width / STEP + 2;
    int rows = canvas->height / STEP + 2;
    if (columns != soft_layer->columns || rows != soft_layer->rows) {
        sp_fx_soft_layer_destroy(soft_layer);
        soft_layer->columns = columns;
        soft_layer->rows = rows;
        soft_layer->nodes = malloc(sizeof *soft_layer->nodes * columns * rows);
        soft_layer->lines = malloc(sizeof *soft_layer->lines * 4 * NODE_BYTES * columns);
    }
    if (!soft_layer->nodes || !soft_layer->lines) {
        sp_fx_soft_layer_destroy(soft_layer);
        return false;
    }
    for (int i = 0; i < columns * rows; i++)
        soft_layer->nodes[i] = (sp_fx_blend){.keep = sp_floats_all(1)};
    return true;
}

void sp_fx_soft_layer_destroy(sp_fx_soft_layer *soft_layer) {
    free(soft_layer->nodes);
    free(soft_layer->lines);
    *soft_layer = (sp_fx_soft_layer){0};
}

/* A row of nodes, spread out to two numbers for each byte of a row of pixels: 256ths to keep, and
 * levels to add. Alpha keeps all and gains nothing. */
typedef struct {
    uint16_t *keep, *add;
} line;

typedef struct {
    uint16_t keep[4], add[4];
} levels;

static levels levels_of(sp_fx_blend node, bool thin) {
    sp_floats keep = sp_floats_max(node.keep, sp_floats_all(thin ? THIN_KEEP : 0));
    sp_floats add = sp_floats_min(node.add, sp_floats_all(thin ? THIN_ADD : 1));
    keep = sp_floats_min(keep, sp_floats_all(1)) * 256 + 0.5F;
    add = sp_floats_max(add, sp_floats_all(0)) * 255 + 0.5F;
    return (levels){{(uint16_t)keep[0], (uint16_t)keep[1], (uint16_t)keep[2], 256},
                    {(uint16_t)add[0], (uint16_t)add[1], (uint16_t)add[2], 0}};
}

/* The four channels ride in one word; none can carry into the next. */
static void ramp(uint16_t *to, const uint16_t *from_levels, const uint16_t *to_levels) {
    uint64_t first;
    uint64_t last;
    memcpy(&first, from_levels, sizeof first);
    memcpy(&last, to_levels, sizeof last);
    for (int x = 0; x < STEP; x++) {
        uint64_t mixed = (first * (STEP - x) + last * x) / STEP & 0x01ff01ff01ff01ffU;
        memcpy(to + 4 * x, &mixed, sizeof mixed);
    }
}

static void spread(const sp_fx_soft_layer *soft_layer, int row, bool thin, line into) {
    const sp_fx_blend *nodes = soft_layer->nodes + row * soft_layer->columns;
    levels next = levels_of(nodes[0], thin);
    for (int column = 0; column + 1 < soft_layer->columns; column++) {
        levels here = next;
        next = levels_of(nodes[column + 1], thin);
        ramp(into.keep + column * NODE_BYTES, here.keep, next.keep);
        ramp(into.add + column * NODE_BYTES, here.add, next.add);
    }
}

/* In 16 bits throughout, so that the compiler does eight at once. */
static void lay_row(uint8_t *restrict bytes, int count, line above, line below, uint16_t down) {
    uint16_t up = STEP - down;
    for (int i = 0; i < count; i++) {
        uint16_t keep = (uint16_t)(above.keep[i] * up + below.keep[i] * down) / STEP;
        uint16_t add = (uint16_t)(above.add[i] * up + below.add[i] * down) / STEP;
        int16_t level = (int16_t)((uint16_t)(bytes[i] * keep + 128) / 256 + add);
        bytes[i] = (uint8_t)(level < 255 ? level : 255);
    }
}

void sp_fx_soft_layer_composite(sp_fx_soft_layer *soft_layer, const sp_canvas *canvas, bool thin) {
    size_t length = (size_t)NODE_BYTES * soft_layer->columns;
    const line lines[2] = {{soft_layer->lines, soft_layer->lines + length},
                           {soft_layer->lines + 2 * length, soft_layer->lines + 3 * length}};
    spread(soft_layer, 0, thin, lines[0]);
    for (int y = 0; y < canvas->height; y++) {
        int row = y / STEP;
        if (y % STEP == 0) spread(soft_layer, row + 1, thin, lines[(row + 1) % 2]);
        lay_row(canvas->pixels + (size_t)4 * y * canvas->stride, 4 * canvas->width, lines[row % 2],
                lines[(row + 1) % 2], (uint16_t)(y % STEP));
    }
}
