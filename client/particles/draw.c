#include "client/particles/draw.h"

#include "client/particles/shapes.h"

#include <string.h>

/* A particle is never drawn narrower than this, or it would flicker between pixels. */
static const float MIN_RADIUS = 0.8F;

/* The bound on a drawing's work, in samples: so many canvases, and so many more. */
enum { MAX_OVERDRAW = 6, SPARE_WORK = 12 << 20 };

typedef struct {
    sp_canvas canvas; /* for the haze, a pixel is a node */
    const sp_canvas *screen;
    sp_fx_soft_layer *soft_layer;
    sp_fx_visibility_limit *limit;
    int64_t work_left;
} easel;

/* A particle on the canvas, in pixels. */
typedef struct {
    float x, y;
    sp_xyz axis; /* of its u axis */
    float half_length, radius;
    int left, top, right, bottom;
    int taps; /* samples a side in each pixel, for a sprite that is drawn small */
    float alpha;
} footprint;

/* Its colour is multiplied by its alpha, so that transparent texels lend none. */
static inline sp_floats texel(const sp_effect_sprite *sprite, int frame, int x, int y) {
    x = sp_clamp(x, 0, sprite->width - 1);
    y = sp_clamp(y, 0, sprite->height - 1);
    const uint8_t *bytes = sprite->pixels + 4 * ((frame * sprite->height + y) * sprite->width + x);
    return (sp_floats){bytes[0], bytes[1], bytes[2], 255} * (bytes[3] * (1.0F / (255 * 255)));
}

static sp_floats sample(const sp_fx_particle *particle, float u, float v) {
    const sp_effect_sprite *sprite = particle->sprite;
    float half = (float)sp_max(sprite->width, sprite->height) / 2;
    float x = u * half + (float)sprite->width / 2 + 0.5F;
    float y = v * half + (float)sprite->height / 2 + 0.5F;
    if (!(x >= 0.5F && y >= 0.5F && x <= sprite->width + 0.5F && y <= sprite->height + 0.5F))
        return sp_floats_all(0);
    int right = (int)x;
    int below = (int)y;
    sp_floats rows[2];
    for (int i = 0; i < 2; i++) {
        sp_floats left = texel(sprite, particle->frame, right - 1, below - 1 + i);
        rows[i] =
            left + (texel(sprite, particle->frame, right, below - 1 + i) - left) * (x - right);
    }
    return rows[0] + (rows[1] - rows[0]) * (y - below);
}

static void sample_four(const sp_fx_particle *particle, const footprint *mark, sp_floats u,
                        sp_floats v, sp_floats paint[4]) {
    float taps = (float)mark->taps;
    for (int lane = 0; lane < SP_FX_LANES; lane++) {
        sp_floats sum = {0};
        for (int j = 0; j < mark->taps; j++)
            for (int i = 0; i < mark->taps; i++)
                sum += sample(particle, u[lane] + ((i + 0.5F) / taps - 0.5F) / mark->half_length,
                              v[lane] + ((j + 0.5F) / taps - 0.5F) / mark->radius);
        for (int channel = 0; channel < 4; channel++)
            paint[channel][lane] = sum[channel] / (taps * taps);
    }
}

/* Every blend keeps 1 - covers * alpha + tints * paint of what is under it, and gains adds * paint,
 * where paint is a colour multiplied by its alpha. */
typedef struct {
    float covers, tints, adds;
} blend_mode;

static const blend_mode BLEND_MODES[SP_BLENDS] = {[SP_BLEND_NORMAL] = {1, 0, 1},
                                                  [SP_BLEND_ADDITIVE] = {0, 0, 1},
                                                  [SP_BLEND_MULTIPLY] = {1, 1, 0}};

/* Each of these two paints `count` places in a row, at most four. `paint` has a vector for each of
 * red, green, blue and alpha. */

static inline void paint_nodes(sp_fx_blend *nodes, int count, const sp_floats paint[4],
                               blend_mode how) {
    for (int i = 0; i < count; i++) {
        sp_floats colour = {paint[0][i], paint[1][i], paint[2][i], 0};
        sp_floats keep = 1 - how.covers * paint[3][i] + how.tints * colour;
        nodes[i] = (sp_fx_blend){nodes[i].keep * keep, nodes[i].add * keep + how.adds * colour};
    }
}

/* A pixel is read as a word with red in its low byte. */
static inline void paint_pixels(uint8_t *bytes, int count, const sp_floats paint[4],
                                blend_mode how) {
    sp_words pixels = {0};
    if (count == SP_FX_LANES)
        memcpy(&pixels, bytes, sizeof pixels);
    else
        memcpy(&pixels, bytes, (size_t)4 * count);
    sp_words painted = pixels & 0xff000000;
    sp_floats rest = 1 - how.covers * paint[3];
    for (int i = 0; i < 3; i++) {
        sp_floats level = __builtin_convertvector((sp_truths)(pixels >> 8 * i & 255), sp_floats);
        level = level * (rest + how.tints * paint[i]) + how.adds * 255 * paint[i] + 0.5F;
        level = sp_floats_min(level, sp_floats_all(255));
        painted |= (sp_words) __builtin_convertvector(level, sp_truths) << 8 * i;
    }
    if (count == SP_FX_LANES)
        memcpy(bytes, &painted, sizeof painted);
    else
        memcpy(bytes, &painted, (size_t)4 * count);
}

static footprint footprint_of(const sp_fx_particle *particle, const sp_canvas *canvas) {
    float radius = sp_fx_min(particle->size * canvas->zoom / 2, 1e6F);
    float tail = sp_fx_tail(particle) * canvas->zoom / 2;
    footprint mark = {.axis = {1, 0, 0}, .radius = sp_fx_max(radius, MIN_RADIUS), .taps = 1};
    mark.half_length = mark.radius + tail;
    mark.alpha = particle->alpha * radius / mark.radius;
    if (tail > 0)
        mark.axis = sp_xyz_unit((sp_xyz){particle->velocity.x, particle->velocity.y, 0});
    else if (particle->angle != 0)
        mark.axis = sp_xyz_heading(particle->angle);
    mark.x = canvas->left + particle->at.x * canvas->zoom - mark.axis.x * tail;
    mark.y = canvas->top + particle->at.y * canvas->zoom - mark.axis.y * tail;
    float across = fabsf(mark.axis.x) * mark.half_length + fabsf(mark.axis.y) * mark.radius;
    float down = fabsf(mark.axis.y) * mark.half_length + fabsf(mark.axis.x) * mark.radius;
    mark.left = (int)sp_limit(mark.x - across, 0, (float)canvas->width);
    mark.right = (int)sp_limit(mark.x + across + 1, 0, (float)canvas->width);
    mark.top = (int)sp_limit(mark.y - down, 0, (float)canvas->height);
    mark.bottom = (int)sp_limit(mark.y + down + 1, 0, (float)canvas->height);
    if (particle->sprite) {
        float texels = (float)sp_max(particle->sprite->width, particle->sprite->height);
        mark.taps = (int)sp_limit(texels / mark.radius / 2 + 0.5F, 1, 4);
    }
    return mark;
}

/* Paints a row from `left` to `right`, and up to three pixels further. */
static void paint_row(const easel *on, const sp_fx_particle *particle, const footprint *mark, int y,
                      int left, int right) {
    const sp_rgb colour = particle->colour;
    const sp_floats tint = (sp_floats){colour.red, colour.green, colour.blue, 1} * mark->alpha;
    const blend_mode how = BLEND_MODES[particle->appearance->blend];
    const int shape = particle->appearance->shape;
    const sp_xyz to_u = sp_xyz_scale(mark->axis, 1 / mark->half_length);
    const sp_xyz to_v = {-mark->axis.y / mark->radius, mark->axis.x / mark->radius, 0};
    const float down = y + 0.5F - mark->y;
    for (int x = left; x < right; x += SP_FX_LANES) {
        sp_floats across = (sp_floats){0.5F, 1.5F, 2.5F, 3.5F} + (x - mark->x);
        sp_floats u = across * to_u.x + down * to_u.y;
        sp_floats v = across * to_v.x + down * to_v.y;
        sp_floats paint[4];
        if (particle->sprite) {
            sample_four(particle, mark, u, v, paint);
        } else {
            paint[3] = sp_fx_coverage(shape, u, v, mark->radius);
            paint[0] = paint[1] = paint[2] = paint[3];
        }
        if (!sp_truths_bits(paint[3] > 0)) continue;
        for (int i = 0; i < 4; i++)
            paint[i] *= tint[i];
        size_t index = (size_t)y * on->canvas.stride + x;
        int count = sp_min(on->canvas.width - x, SP_FX_LANES);
        if (on->soft_layer)
            paint_nodes(on->soft_layer->nodes + index, count, paint, how);
        else
            paint_pixels(on->canvas.pixels + 4 * index, count, paint, how);
    }
}

/* The radius of the empty middle of a round ring, which need not be visited. */
static float hole_of(const sp_fx_particle *particle, const footprint *mark) {
    if (particle->appearance->shape != SP_SHAPE_RING || mark->half_length != mark->radius) return 0;
    return sp_fx_max(mark->radius - sp_fx_rim(mark->radius) - 1, 0);
}

static int column_at(const footprint *mark, float across) {
    return (int)sp_limit(mark->x + across, (float)mark->left, (float)mark->right);
}

/* Most of the box round a slanted streak or a ring is empty, and is passed over. */
static void paint_particle(const easel *on, const sp_fx_particle *particle, const footprint *mark) {
    float hole = hole_of(particle, mark);
    float reach = mark->radius + 1;
    for (int y = mark->top; y < mark->bottom; y++) {
        float down = y + 0.5F - mark->y;
        float gap = sqrtf(sp_fx_max(hole * hole - down * down, 0));
        if (gap >= SP_FX_LANES) {
            float outer = sqrtf(reach * reach - down * down) + 1;
            paint_row(on, particle, mark, y, column_at(mark, -outer), column_at(mark, -gap));
            paint_row(on, particle, mark, y, column_at(mark, gap), column_at(mark, outer));
        } else if (fabsf(mark->axis.y) > 0.1F) {
            float middle = down * mark->axis.x / mark->axis.y;
            float half = (mark->radius + 0.5F) / fabsf(mark->axis.y);
            paint_row(on, particle, mark, y, column_at(mark, middle - half),
                      column_at(mark, middle + half + 1));
        } else {
            paint_row(on, particle, mark, y, mark->left, mark->right);
        }
    }
}

/* Takes the particle's work from what is left. False if it is not to be drawn. */
static bool charge_budget(easel *on, const sp_fx_particle *particle, const footprint *mark) {
    int64_t work = (int64_t)(mark->right - mark->left) * (mark->bottom - mark->top);
    if (hole_of(particle, mark) > 0)
        work = (int64_t)fmin((double)work, 8 * mark->radius * (sp_fx_rim(mark->radius) + 4));
    if (particle->sprite) work *= 8 * mark->taps * mark->taps;
    if (on->limit && work) {
        float patches = sp_fx_min(particle->size / (float)on->limit->side, SP_FX_PATCHES);
        work += (int64_t)(patches * patches);
    }
    if (work <= 0 || work > on->work_left || !(mark->alpha > 0.002F)) return false;
    on->work_left -= work;
    return true;
}

static void weigh(void *context, const sp_fx_particle *particle) {
    easel *on = context;
    footprint mark = footprint_of(particle, &on->canvas);
    if (charge_budget(on, particle, &mark)) sp_fx_visibility_limit_add(on->limit, particle);
}

static void draw_sharp(void *context, const sp_fx_particle *particle) {
    easel *on = context;
    footprint mark = footprint_of(particle, &on->canvas);
    if (!charge_budget(on, particle, &mark)) return;
    if (on->limit) mark.alpha *= sp_fx_visibility_limit_allowance(on->limit, particle);
    paint_particle(on, particle, &mark);
}

/* The haze is cleared only once something is drawn in it. */
static void draw_soft(void *context, const sp_fx_particle *particle) {
    easel *on = context;
    if (!on->canvas.width && sp_fx_soft_layer_clear(on->soft_layer, on->screen)) {
        const float step = SP_FX_SOFT_LAYER_STEP;
        on->canvas = (sp_canvas){.width = on->soft_layer->columns,
                                 .height = on->soft_layer->rows,
                                 .stride = on->soft_layer->columns,
                                 .left = (on->screen->left - 0.5F) / step + 0.5F,
                                 .top = (on->screen->top - 0.5F) / step + 0.5F,
                                 .zoom = on->screen->zoom / step};
    }
    if (on->canvas.width) draw_sharp(on, particle);
}

void sp_fx_draw(const sp_fx *fx, const sp_canvas *canvas, sp_fx_soft_layer *soft_layer,
                sp_fx_visibility_limit *limit) {
    if (canvas->width <= 0 || canvas->height <= 0) return;
    int64_t work = (int64_t)MAX_OVERDRAW * canvas->width * canvas->height + SPARE_WORK;
    easel soft = {.screen = canvas, .soft_layer = soft_layer, .work_left = work / 16};
    sp_fx_visit(fx, true, draw_soft, &soft);
    if (soft.canvas.width) sp_fx_soft_layer_composite(soft_layer, canvas, limit != NULL);

    easel sharp = {.canvas = *canvas, .limit = limit, .work_left = work};
    if (limit) {
        easel trial = sharp;
        sp_fx_visibility_limit_clear(limit);
        sp_fx_visit(fx, false, weigh, &trial);
    }
    sp_fx_visit(fx, false, draw_sharp, &sharp);
}

void sp_fx_draw_particle(const sp_fx_particle *particle, const sp_canvas *canvas) {
    footprint mark = footprint_of(particle, canvas);
    paint_particle(&(easel){.canvas = *canvas}, particle, &mark);
}
