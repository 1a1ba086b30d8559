/* A particle's size, colour and angle are functions of its seed and its age. So they take no room
 * in the pool and no time in a step, and are worked out only for drawing. */
#include "client/particles/emitter.h"

#include "common/effect/easing.h"

static sp_rgb mix_colours(sp_rgb a, sp_rgb b, float share) {
    return (sp_rgb){sp_limit(sp_fx_mix(a.red, b.red, share), 0, 1),
                    sp_limit(sp_fx_mix(a.green, b.green, share), 0, 1),
                    sp_limit(sp_fx_mix(a.blue, b.blue, share), 0, 1)};
}

static sp_rgb gradient_at(const sp_effect_appearance *look, sp_rgb own, float share) {
    int next = 0;
    while (next < look->stop_count && look->stops[next].at <= share)
        next++;
    const sp_effect_stop *a = &look->stops[sp_max(next - 1, 0)];
    const sp_effect_stop *b = &look->stops[sp_min(next, look->stop_count - 1)];
    return mix_colours(a->own ? own : a->colour, b->own ? own : b->colour,
                       a == b ? 0 : (share - a->at) / (b->at - a->at));
}

static float alpha_at(const sp_effect_appearance *look, float share) {
    float alpha = look->alpha;
    if (look->fade_in > 0) alpha *= sp_limit(share / look->fade_in, 0, 1);
    if (look->fade_out > 0) alpha *= sp_limit((1 - share) / look->fade_out, 0, 1);
    return alpha;
}

static int frame_at(const sp_effect_appearance *look, int frames, float age, float lived) {
    if (look->frame_rate > 0) return (int)((int64_t)((double)age * look->frame_rate) % frames);
    return sp_min((int)(lived * frames), frames - 1);
}

static sp_fx_particle describe(const sp_fx *fx, const sp_fx_emitter *emitter,
                               const sp_fx_batch *batch, int i) {
    const sp_effect_spawn *birth = &emitter->layer->birth;
    const sp_effect_appearance *look = &emitter->layer->look;
    sp_fx_particle particle = {.at = sp_fx_get(batch, SP_FX_X, i),
                               .velocity = sp_fx_get(batch, SP_FX_VX, i),
                               .age = sp_fx_max(batch->fields[SP_FX_AGE][i], 0),
                               .colour = emitter->source.colour,
                               .look = look};
    float lived = sp_limit(particle.age / batch->fields[SP_FX_LIFETIME][i], 0, 1);
    float share = sp_ease(look->age_easing, lived);
    uint64_t chance = batch->seeds[i];

    float size = sp_fx_pick(emitter->source.size, &chance);
    if (look->resizes)
        size =
            sp_fx_mix(size, sp_fx_pick(look->resize, &chance), sp_ease(look->resize_easing, share));
    size *= sp_fx_max(1 + look->perspective * particle.at.z / emitter->unit, 0);
    particle.size = sp_fx_max(size * emitter->size_factor, 0);

    float rotation = sp_fx_pick(birth->rotation, &chance);
    particle.angle = (rotation + sp_fx_pick(birth->spin, &chance) * particle.age) * SP_FX_DEGREE;

    if (birth->colour_count)
        particle.colour = birth->colours[sp_random(&chance, (uint32_t)birth->colour_count)];
    if (look->stop_count) particle.colour = gradient_at(look, particle.colour, share);
    if (look->shifts)
        particle.colour =
            mix_colours(particle.colour, look->shift, sp_ease(look->shift_easing, share));
    particle.alpha = alpha_at(look, share);

    if (look->shape == SP_SHAPE_SPRITE) {
        particle.sprite = &fx->set->sprites[look->sprite];
        particle.frame = frame_at(look, particle.sprite->frames, particle.age, lived);
    }
    return particle;
}

void sp_fx_visit(const sp_fx *fx, bool soft, sp_fx_visitor *visitor, void *context) {
    for (int e = 0; e < fx->emitter_count; e++) {
        const sp_fx_emitter *emitter = &fx->emitters[e];
        if (emitter->layer->look.soft != soft) continue;
        for (const sp_fx_batch *batch = emitter->batches; batch; batch = batch->next) {
            for (int i = 0; i < batch->count; i++) {
                sp_fx_particle particle = describe(fx, emitter, batch, i);
                visitor(context, &particle);
            }
        }
    }
}
