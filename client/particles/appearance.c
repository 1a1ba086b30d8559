/* A particle's size, colour and angle are functions of its seed and its age. So they take no room
 * in the pool and no time in a step, and are worked out only for drawing. */
#include "client/particles/emitter.h"

#include "common/effect/easing.h"

static sp_rgb mix_colours(sp_rgb a, sp_rgb b, float share) {
    return (sp_rgb){sp_limit(sp_fx_mix(a.red, b.red, share), 0, 1),
                    sp_limit(sp_fx_mix(a.green, b.green, share), 0, 1),
                    sp_limit(sp_fx_mix(a.blue, b.blue, share), 0, 1)};
}

static sp_rgb gradient_at(const sp_effect_appearance *appearance, sp_rgb own, float share) {
    int next = 0;
    while (next < appearance->stop_count && appearance->stops[next].at <= share)
        next++;
    const sp_effect_stop *a = &appearance->stops[sp_max(next - 1, 0)];
    const sp_effect_stop *b = &appearance->stops[sp_min(next, appearance->stop_count - 1)];
    return mix_colours(a->own ? own : a->colour, b->own ? own : b->colour,
                       a == b ? 0 : (share - a->at) / (b->at - a->at));
}

static float alpha_at(const sp_effect_appearance *appearance, float share) {
    float alpha = appearance->alpha;
    if (appearance->fade_in > 0) alpha *= sp_limit(share / appearance->fade_in, 0, 1);
    if (appearance->fade_out > 0) alpha *= sp_limit((1 - share) / appearance->fade_out, 0, 1);
    return alpha;
}

static int frame_at(const sp_effect_appearance *appearance, int frames, float age, float lived) {
    if (appearance->frame_rate > 0)
        return (int)((int64_t)((double)age * appearance->frame_rate) % frames);
    return sp_min((int)(lived * frames), frames - 1);
}

static sp_fx_particle describe(const sp_fx *fx, const sp_fx_emitter *emitter,
                               const sp_fx_batch *batch, int i) {
    const sp_effect_spawn *spawn = &emitter->layer->spawn;
    const sp_effect_appearance *appearance = &emitter->layer->appearance;
    sp_fx_particle particle = {.at = sp_fx_get(batch, SP_FX_X, i),
                               .velocity = sp_fx_get(batch, SP_FX_VX, i),
                               .age = sp_fx_max(batch->fields[SP_FX_AGE][i], 0),
                               .colour = emitter->source.colour,
                               .appearance = appearance};
    float lived = sp_limit(particle.age / batch->fields[SP_FX_LIFETIME][i], 0, 1);
    float share = sp_ease(appearance->age_easing, lived);
    uint64_t rng = batch->seeds[i];

    float size = sp_fx_pick(emitter->source.size, &rng);
    if (appearance->resizes)
        size = sp_fx_mix(size, sp_fx_pick(appearance->resize, &rng),
                         sp_ease(appearance->resize_easing, share));
    size *= sp_fx_max(1 + appearance->perspective * particle.at.z / emitter->unit, 0);
    particle.size = sp_fx_max(size * emitter->size_factor, 0);

    float rotation = sp_fx_pick(spawn->rotation, &rng);
    particle.angle = (rotation + sp_fx_pick(spawn->spin, &rng) * particle.age) * SP_FX_DEGREE;

    if (spawn->colour_count)
        particle.colour = spawn->colours[sp_random(&rng, (uint32_t)spawn->colour_count)];
    if (appearance->stop_count) particle.colour = gradient_at(appearance, particle.colour, share);
    if (appearance->shifts)
        particle.colour = mix_colours(particle.colour, appearance->shift,
                                      sp_ease(appearance->shift_easing, share));
    particle.alpha = alpha_at(appearance, share);

    if (appearance->shape == SP_SHAPE_SPRITE) {
        particle.sprite = &fx->set->sprites[appearance->sprite];
        particle.frame = frame_at(appearance, particle.sprite->frames, particle.age, lived);
    }
    return particle;
}

void sp_fx_visit(const sp_fx *fx, bool soft, sp_fx_visitor *visitor, void *context) {
    for (int e = 0; e < fx->emitter_count; e++) {
        const sp_fx_emitter *emitter = &fx->emitters[e];
        if (emitter->layer->appearance.soft != soft) continue;
        for (const sp_fx_batch *batch = emitter->batches; batch; batch = batch->next) {
            for (int i = 0; i < batch->count; i++) {
                sp_fx_particle particle = describe(fx, emitter, batch, i);
                visitor(context, &particle);
            }
        }
    }
}
