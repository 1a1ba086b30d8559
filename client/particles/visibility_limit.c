#include "client/particles/visibility_limit.h"

#include "client/particles/shapes.h"

#include <string.h>

/* How much of its square each shape covers, counted by its denser parts. */
static const float DENSITY[SP_SHAPES] = {
    [SP_SHAPE_DOT] = 1,       [SP_SHAPE_GLOW] = 0.5F,  [SP_SHAPE_RING] = 0.15F,
    [SP_SHAPE_BUBBLE] = 0.4F, [SP_SHAPE_SQUARE] = 1,   [SP_SHAPE_CROSS] = 0.6F,
    [SP_SHAPE_STAR] = 0.4F,   [SP_SHAPE_FLAKE] = 0.5F, [SP_SHAPE_CLOUD] = 0.6F,
    [SP_SHAPE_SPRITE] = 1};

/* A square of the particle's area, in patches. */
typedef struct {
    float left, top, right, bottom;
    int first_column, first_row, end_column, end_row;
} footprint;

void sp_fx_visibility_limit_reset(sp_fx_visibility_limit *limit, int width, int height) {
    limit->side = 8;
    while (limit->side * SP_FX_PATCHES < sp_max(width, height))
        limit->side *= 2;
    limit->columns = sp_divide_up(width, limit->side);
    limit->rows = sp_divide_up(height, limit->side);
    memset(limit->fought, 0, sizeof limit->fought);
}

/* Eight blocks in a row, at two heights of each patch, are enough to find an army. */
void sp_fx_visibility_limit_update(sp_fx_visibility_limit *limit, const sp_picture *picture) {
    int blocks = sp_max(limit->side / picture->detail, 1);
    int span = sp_min(blocks, 8);
    for (int row = 0; row < limit->rows; row++) {
        const uint16_t *lines[2];
        for (int i = 0; i < 2; i++) {
            int y = sp_min(row * blocks + (1 + 2 * i) * blocks / 4, picture->height - 1);
            lines[i] = picture->blocks + y * picture->stride;
        }
        for (int column = 0; column < limit->columns; column++) {
            int first = sp_min(column * blocks + (blocks - span) / 2, picture->width - 1);
            int any = 0;
            for (int x = first; x < first + span; x++) /* a picture has a margin of 8 */
                any |= lines[0][x] | lines[1][x];
            limit->fought[row * limit->columns + column] = any != 0;
        }
    }
}

static footprint footprint_of(const sp_fx_visibility_limit *limit, const sp_fx_particle *particle) {
    float side = (float)limit->side;
    float half = sqrtf(particle->size * (particle->size + sp_fx_tail(particle))) / side / 2;
    float x = particle->at.x / side;
    float y = particle->at.y / side;
    float columns = (float)limit->columns;
    float rows = (float)limit->rows;
    return (footprint){x - half,
                       y - half,
                       x + half,
                       y + half,
                       (int)sp_limit(x - half, 0, columns),
                       (int)sp_limit(y - half, 0, rows),
                       (int)sp_limit(x + half + 1, 0, columns),
                       (int)sp_limit(y + half + 1, 0, rows)};
}

void sp_fx_visibility_limit_clear(sp_fx_visibility_limit *limit) {
    memset(limit->cover, 0, sizeof limit->cover[0] * limit->columns * limit->rows);
}

void sp_fx_visibility_limit_add(sp_fx_visibility_limit *limit, const sp_fx_particle *particle) {
    footprint print = footprint_of(limit, particle);
    float weight = particle->alpha * DENSITY[particle->appearance->shape];
    for (int y = print.first_row; y < print.end_row; y++) {
        float height = sp_fx_min(print.bottom, y + 1) - sp_fx_max(print.top, y);
        for (int x = print.first_column; x < print.end_column; x++)
            limit->cover[y * limit->columns + x] +=
                weight * height * (sp_fx_min(print.right, x + 1) - sp_fx_max(print.left, x));
    }
}

/* A particle answers for the worst patch under it. A hollow one answers for their mean, or every
 * spark inside a ground effect would make its rim flicker. */
float sp_fx_visibility_limit_allowance(const sp_fx_visibility_limit *limit,
                                       const sp_fx_particle *particle) {
    footprint print = footprint_of(limit, particle);
    float worst = 0;
    float sum = 0;
    int count = 0;
    for (int y = print.first_row; y < print.end_row; y++) {
        for (int x = print.first_column; x < print.end_column; x++) {
            if (!limit->fought[y * limit->columns + x]) continue;
            worst = sp_fx_max(limit->cover[y * limit->columns + x], worst);
            sum += limit->cover[y * limit->columns + x];
            count++;
        }
    }
    bool hollow = particle->appearance->shape == SP_SHAPE_RING ||
                  particle->appearance->shape == SP_SHAPE_BUBBLE;
    return SP_FX_MAX_COVER /
           sp_fx_max(hollow && count ? sum / (float)count : worst, SP_FX_MAX_COVER);
}
