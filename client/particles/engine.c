#include "client/particles/emitter.h"

#include <stdlib.h>
#include <string.h>

/* Longer advances are split, for the sake of the forces that vary along a path. */
static const double MAX_STEP = 1 / 29.0;

sp_fx *sp_fx_create(int budget) {
    size_t batches = (size_t)budget / SP_FX_BATCH + SP_FX_MAX_LAYERS + 1;
    sp_fx *fx = calloc(1, sizeof *fx + batches * sizeof *fx->pool);
    if (fx) fx->budget = budget;
    return fx;
}

void sp_fx_seed(sp_fx *fx, uint64_t seed) {
    fx->seed = seed;
}

void sp_fx_destroy(sp_fx *fx) {
    free(fx);
}

void sp_fx_reset(sp_fx *fx, const sp_effect_set *set, const sp_fx_walls *walls, sp_xyz centre) {
    while (fx->emitter_count)
        sp_fx_release(fx, &fx->emitters[--fx->emitter_count]);
    memset(fx->movers, 0, sizeof fx->movers);
    fx->set = set;
    fx->walls = walls;
    fx->centre = centre;
}

void sp_fx_jump(sp_fx *fx, int mover, sp_xyz to) {
    if (mover >= 1 && mover < SP_FX_MOVERS) fx->movers[mover] = (sp_fx_mover){true, to, to, to};
}

void sp_fx_move(sp_fx *fx, int mover, sp_xyz to) {
    if (mover < 1 || mover >= SP_FX_MOVERS) return;
    if (!fx->movers[mover].placed) sp_fx_jump(fx, mover, to);
    fx->movers[mover].goal = to;
}

static sp_fx_label bind(const sp_fx *fx, const sp_fx_label *labels, const char *name) {
    sp_fx_label bound = labels && labels->name ? *labels : (sp_fx_label){.at = fx->centre};
    for (; labels && labels->name; labels++)
        if (strcmp(labels->name, name) == 0) bound = *labels;
    if (strcmp(name, "self") == 0) bound = (sp_fx_label){.mover = SP_FX_SELF, .at = fx->centre};
    if (bound.mover < 0 || bound.mover >= SP_FX_MOVERS) bound.mover = 0;
    if (fx->movers[bound.mover].placed) bound.at = fx->movers[bound.mover].goal;
    return bound;
}

static void measure(sp_fx_emitter *emitter, const sp_fx_settings *settings) {
    int fit = emitter->layer->fit;
    float scale = settings->scale > 0 ? settings->scale : 1;
    float unit = SP_EFFECT_UNIT * scale;
    float reach_x = settings->reach_x > 0 ? settings->reach_x : unit;
    float reach_y = settings->reach_y > 0 ? settings->reach_y : unit;
    emitter->unit = unit;
    emitter->zone_unit =
        fit & SP_FIT_ZONE ? (sp_xyz){reach_x, reach_y, unit} : (sp_xyz){unit, unit, unit};
    emitter->size_factor = fit & SP_FIT_SIZE ? sp_fx_max(reach_x, reach_y) / SP_EFFECT_UNIT : scale;
    float npart = emitter->source.npart;
    if (fit & SP_FIT_NPART) npart *= reach_x * reach_y / (unit * unit);
    if (settings->share > 0) npart *= settings->share;
    emitter->source.npart = sp_fx_max(npart, sp_fx_min(emitter->source.npart, 1));
}

static void plan_flight(sp_fx_emitter *emitter, float speed) {
    sp_effect_source *source = &emitter->source;
    float distance = sp_xyz_length(sp_xyz_subtract(emitter->target.at, emitter->launch.at));
    float flight = source->duration > 0 ? source->duration : 1;
    if (speed > 0) flight = sp_fx_max(distance / (speed * SP_EFFECT_UNIT), 0.001F);
    emitter->flight = flight;
    if (source->duration > 0) source->duration = flight;
    emitter->stop_at = fmin(emitter->stop_at, (double)source->delay + flight);
}

static void step_emitter(sp_fx *fx, sp_fx_emitter *emitter, double seconds) {
    if (sp_fx_is_nowhere(fx, emitter, emitter->layer->zone.origin))
        emitter->begin_at += seconds;
    else
        sp_fx_emit(fx, emitter, seconds);
    sp_fx_step(fx, emitter, (float)seconds);
    emitter->clock += seconds;
    if (emitter->clock >= emitter->stop_at && !emitter->layer->motion.ages)
        sp_fx_release(fx, emitter);
}

static int steps_in(double seconds) {
    return (int)fmin(seconds / MAX_STEP, 1e9) + 1;
}

/* A negative speed is no projectile. */
static sp_fx_id begin(sp_fx *fx, float speed, const char *name, const sp_fx_label *labels,
                      const sp_fx_settings *settings) {
    static const sp_fx_settings AS_WRITTEN = {0};
    if (!settings) settings = &AS_WRITTEN;
    const sp_effect *effect = fx->set ? sp_effect_set_find(fx->set, name) : NULL;
    if (!effect || fx->emitter_count + effect->layer_count > SP_FX_MAX_LAYERS) return 0;
    fx->last_id = fx->last_id % UINT32_MAX + 1;
    for (int i = 0; i < effect->layer_count; i++) {
        sp_fx_emitter *emitter = &fx->emitters[fx->emitter_count++];
        fx->seed = sp_mix(fx->seed);
        *emitter =
            (sp_fx_emitter){.id = fx->last_id,
                            .layer = &effect->layers[i],
                            .source = effect->layers[i].source,
                            .launch = bind(fx, labels, "source"),
                            .target = bind(fx, labels, "target"),
                            .stop_at = settings->stop_after > 0 ? settings->stop_after : INFINITY,
                            .seed = fx->seed,
                            .budget = settings->budget > 0 ? settings->budget : fx->budget};
        if (settings->has_colour) emitter->source.colour = settings->colour;
        for (int label = 0; label < effect->label_count; label++)
            emitter->labels[label] = bind(fx, labels, effect->labels[label]);
        emitter->begin_at = emitter->source.delay;
        measure(emitter, settings);
        if (speed >= 0) plan_flight(emitter, speed);
        double head_start = sp_fx_max(settings->head_start, 0);
        for (int step = 0, steps = steps_in(head_start); step < steps; step++)
            step_emitter(fx, emitter, head_start / steps);
    }
    return fx->last_id;
}

sp_fx_id sp_fx_start(sp_fx *fx, const char *name, const sp_fx_label *labels,
                     const sp_fx_settings *settings) {
    return begin(fx, -1, name, labels, settings);
}

sp_fx_id sp_fx_projectile(sp_fx *fx, float speed, const char *name, const sp_fx_label *labels,
                          const sp_fx_settings *settings) {
    return begin(fx, sp_fx_max(speed, 0), name, labels, settings);
}

void sp_fx_stop(sp_fx *fx, sp_fx_id id) {
    for (int i = 0; i < fx->emitter_count; i++) {
        sp_fx_emitter *emitter = &fx->emitters[i];
        if (emitter->id != id) continue;
        emitter->stop_at = fmin(emitter->stop_at, emitter->clock);
        if (!emitter->layer->motion.ages) sp_fx_release(fx, emitter);
    }
}

static bool is_running(const sp_fx_emitter *emitter) {
    return emitter->count || sp_fx_will_emit(emitter);
}

bool sp_fx_running(const sp_fx *fx, sp_fx_id id) {
    for (int i = 0; i < fx->emitter_count; i++)
        if (fx->emitters[i].id == id && is_running(&fx->emitters[i])) return true;
    return false;
}

void sp_fx_advance(sp_fx *fx, double seconds) {
    if (!(seconds > 0)) return;
    int steps = steps_in(seconds);
    for (int left = steps; left > 0; left--) {
        for (sp_fx_mover *mover = fx->movers; mover < fx->movers + SP_FX_MOVERS; mover++)
            mover->after = sp_xyz_between(mover->before, mover->goal, 1.0F / left);
        int kept = 0;
        for (int i = 0; i < fx->emitter_count; i++) {
            step_emitter(fx, &fx->emitters[i], seconds / steps);
            if (!is_running(&fx->emitters[i])) continue;
            if (kept != i) fx->emitters[kept] = fx->emitters[i];
            kept++;
        }
        fx->emitter_count = kept;
        for (sp_fx_mover *mover = fx->movers; mover < fx->movers + SP_FX_MOVERS; mover++)
            mover->before = mover->after;
    }
}

int sp_fx_count(const sp_fx *fx) {
    return fx->count;
}
