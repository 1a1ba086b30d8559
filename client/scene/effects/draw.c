#include "client/scene/effects/draw.h"

#include "client/scene/effects/shapes.h"

/* A particle is never drawn narrower than this, or it would flicker between pixels. */
static const float LEAST_RADIUS = 0.8F;

/* The bound on a drawing's work, in samples: so many canvases, and so many more. */
enum { MOST_OVERDRAW = 2, SPARE_WORK = 2 << 20 };

typedef struct {
    sp_canvas canvas; /* for the haze, a pixel is a node */
    const sp_canvas *screen;
    sp_fx_haze *haze;
    sp_fx_guard *guard;
    int64_t work_left;
} easel;

/* A particle on the canvas, in pixels. */
typedef struct {
    float x, y;
    sp_xyz way; /* of its u axis */
    float half_length, radius;
    int left, top, right, bottom;
    int taps; /* samples a side in each pixel, for a sprite that is drawn small */
    float alpha;
} stamp;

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

static sp_floats sample_pixel(const sp_fx_particle *particle, const stamp *mark, float u, float v) {
    sp_floats sum = {0};
    float taps = (float)mark->taps;
    for (int j = 0; j < mark->taps; j++)
        for (int i = 0; i < mark->taps; i++)
            sum += sample(particle, u + ((i + 0.5F) / taps - 0.5F) / mark->half_length,
                          v + ((j + 0.5F) / taps - 0.5F) / mark->radius);
    return sum / (taps * taps);
}

/* `paint` is a colour multiplied by its alpha, and then the alpha. */
static inline sp_fx_blend blend_of(int blend, sp_floats paint) {
    if (blend == SP_BLEND_ADDITIVE) return (sp_fx_blend){sp_floats_all(1), paint};
    sp_floats rest = sp_floats_all(1 - paint[3]);
    if (blend == SP_BLEND_MULTIPLY) return (sp_fx_blend){.keep = rest + paint};
    return (sp_fx_blend){rest, paint};
}

static inline void apply(const easel *on, int x, int y, sp_fx_blend blend) {
    size_t index = (size_t)y * on->canvas.stride + x;
    if (on->haze) {
        sp_fx_blend *node = &on->haze->nodes[index];
        *node = (sp_fx_blend){node->keep * blend.keep, node->add * blend.keep + blend.add};
        return;
    }
    uint8_t *pixel = on->canvas.pixels + 4 * index;
    sp_floats colour =
        __builtin_convertvector(((sp_truths){pixel[0], pixel[1], pixel[2], 0}), sp_floats);
    colour = sp_floats_min(colour * blend.keep + blend.add * 255 + 0.5F, sp_floats_all(255));
    sp_truths levels = __builtin_convertvector(colour, sp_truths);
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)levels[i];
}

static stamp stamp_of(const sp_fx_particle *particle, const sp_canvas *canvas) {
    float radius = sp_fx_min(particle->size * canvas->zoom / 2, 1e6F);
    float tail = sp_fx_tail(particle) * canvas->zoom / 2;
    stamp mark = {.way = {1, 0, 0}, .radius = sp_fx_max(radius, LEAST_RADIUS), .taps = 1};
    mark.half_length = mark.radius + tail;
    mark.alpha = particle->alpha * radius / mark.radius;
    if (tail > 0)
        mark.way = sp_xyz_unit((sp_xyz){particle->velocity.x, particle->velocity.y, 0});
    else if (particle->angle != 0)
        mark.way = sp_xyz_heading(particle->angle);
    mark.x = canvas->left + particle->at.x * canvas->zoom - mark.way.x * tail;
    mark.y = canvas->top + particle->at.y * canvas->zoom - mark.way.y * tail;
    float across = fabsf(mark.way.x) * mark.half_length + fabsf(mark.way.y) * mark.radius;
    float down = fabsf(mark.way.y) * mark.half_length + fabsf(mark.way.x) * mark.radius;
    mark.left = (int)sp_fx_clamp(mark.x - across, 0, (float)canvas->width);
    mark.right = (int)sp_fx_clamp(mark.x + across + 1, 0, (float)canvas->width);
    mark.top = (int)sp_fx_clamp(mark.y - down, 0, (float)canvas->height);
    mark.bottom = (int)sp_fx_clamp(mark.y + down + 1, 0, (float)canvas->height);
    if (particle->sprite) {
        float texels = (float)sp_max(particle->sprite->width, particle->sprite->height);
        mark.taps = (int)sp_fx_clamp(texels / mark.radius / 2 + 0.5F, 1, 4);
    }
    return mark;
}

static void press(const easel *on, const sp_fx_particle *particle, const stamp *mark) {
    sp_rgb colour = particle->colour;
    sp_floats tint = (sp_floats){colour.red, colour.green, colour.blue, 1} * mark->alpha;
    int shape = particle->look->shape;
    int blend = particle->look->blend;
    sp_xyz to_u = sp_xyz_scale(mark->way, 1 / mark->half_length);
    sp_xyz to_v = {-mark->way.y / mark->radius, mark->way.x / mark->radius, 0};
    for (int y = mark->top; y < mark->bottom; y++) {
        float down = y + 0.5F - mark->y;
        for (int x = mark->left; x < mark->right; x++) {
            float across = x + 0.5F - mark->x;
            float u = across * to_u.x + down * to_u.y;
            float v = across * to_v.x + down * to_v.y;
            sp_floats paint = particle->sprite
                                  ? sample_pixel(particle, mark, u, v)
                                  : sp_floats_all(sp_fx_coverage(shape, u, v, mark->radius));
            if (paint[3] > 0) apply(on, x, y, blend_of(blend, paint * tint));
        }
    }
}

/* Takes the particle's work from what is left. False if it is not to be drawn. */
static bool afford(easel *on, const sp_fx_particle *particle, const stamp *mark) {
    int64_t work = (int64_t)(mark->right - mark->left) * (mark->bottom - mark->top);
    if (particle->sprite) work *= 2 * mark->taps * mark->taps;
    if (on->guard && work) {
        float patches = sp_fx_min(particle->size / (float)on->guard->side, SP_FX_PATCHES);
        work += (int64_t)(patches * patches);
    }
    if (work <= 0 || work > on->work_left || !(mark->alpha > 0.002F)) return false;
    on->work_left -= work;
    return true;
}

static void weigh(void *context, const sp_fx_particle *particle) {
    easel *on = context;
    stamp mark = stamp_of(particle, &on->canvas);
    if (afford(on, particle, &mark)) sp_fx_guard_add(on->guard, particle);
}

static void draw_sharp(void *context, const sp_fx_particle *particle) {
    easel *on = context;
    stamp mark = stamp_of(particle, &on->canvas);
    if (!afford(on, particle, &mark)) return;
    if (on->guard) mark.alpha *= sp_fx_guard_allowance(on->guard, particle);
    press(on, particle, &mark);
}

/* The haze is cleared only once something is drawn in it. */
static void draw_soft(void *context, const sp_fx_particle *particle) {
    easel *on = context;
    if (!on->canvas.width && sp_fx_haze_clear(on->haze, on->screen)) {
        const float step = SP_FX_HAZE_STEP;
        on->canvas = (sp_canvas){.width = on->haze->columns,
                                 .height = on->haze->rows,
                                 .stride = on->haze->columns,
                                 .left = (on->screen->left - 0.5F) / step + 0.5F,
                                 .top = (on->screen->top - 0.5F) / step + 0.5F,
                                 .zoom = on->screen->zoom / step};
    }
    if (on->canvas.width) draw_sharp(on, particle);
}

void sp_fx_draw(const sp_fx *fx, const sp_canvas *canvas, sp_fx_haze *haze, sp_fx_guard *guard) {
    if (canvas->width <= 0 || canvas->height <= 0) return;
    int64_t work = (int64_t)MOST_OVERDRAW * canvas->width * canvas->height + SPARE_WORK;
    easel soft = {.screen = canvas, .haze = haze, .work_left = work / 2};
    sp_fx_visit(fx, true, draw_soft, &soft);
    if (soft.canvas.width) sp_fx_haze_lay(haze, canvas, guard != NULL);

    easel sharp = {.canvas = *canvas, .guard = guard, .work_left = work};
    if (guard) {
        easel trial = sharp;
        sp_fx_guard_clear(guard);
        sp_fx_visit(fx, false, weigh, &trial);
    }
    sp_fx_visit(fx, false, draw_sharp, &sharp);
}

void sp_fx_draw_particle(const sp_fx_particle *particle, const sp_canvas *canvas) {
    stamp mark = stamp_of(particle, canvas);
    press(&(easel){.canvas = *canvas}, particle, &mark);
}
