/* Particles leave the pool and return to it. Each has its own time of spawning and its own seed, so
 * that nothing about it depends on where the frames fall. */
#include "client/particles/emitter.h"

/* A clock that is the sum of many steps may fall just short of the moment that was meant. */
static const double INSTANT = 1e-7;

static sp_xyz first_velocity(const sp_fx *fx, const sp_fx_emitter *emitter, sp_xyz at,
                             sp_xyz centre, uint64_t *rng) {
    const sp_effect_spawn *spawn = &emitter->layer->spawn;
    sp_xyz velocity = {0, 0, 0};
    if (spawn->velocity.kind != SP_ZONE_NONE) {
        sp_fx_zone zone = sp_fx_velocity_zone(fx, emitter, centre);
        velocity = sp_fx_zone_sample(&zone, rng);
    }
    if (spawn->radial_speed.min != 0 || spawn->radial_speed.max != 0) {
        static const sp_fx_zone ANY_DIRECTION = {
            .kind = SP_ZONE_CAP, .radius = {1, 1}, .cosine = -1};
        sp_xyz away = sp_xyz_subtract(at, centre);
        if (sp_xyz_length(away) < 0.001F) away = sp_fx_zone_sample(&ANY_DIRECTION, rng);
        velocity = sp_xyz_along(velocity, sp_xyz_unit(away),
                                sp_fx_pick(spawn->radial_speed, rng) * emitter->unit);
    }
    if (spawn->launch_speed.min != 0 || spawn->launch_speed.max != 0) {
        float angle = spawn->launch_angle + (sp_fx_chance(rng) - 0.5F) * spawn->launch_spread;
        sp_xyz tilt = sp_xyz_heading(spawn->launch_elevation * SP_FX_DEGREE);
        sp_xyz direction = sp_xyz_scale(sp_xyz_heading(angle * SP_FX_DEGREE), tilt.x);
        direction.z = tilt.y;
        velocity =
            sp_xyz_along(velocity, direction, sp_fx_pick(spawn->launch_speed, rng) * emitter->unit);
    }
    return velocity;
}

/* It is born `wait` seconds into the step. An attached one will be carried the whole step. */
static void spawn_particle(const sp_fx *fx, const sp_fx_emitter *emitter, sp_fx_batch *batch, int i,
                           uint64_t rng, float seconds, float wait) {
    const sp_effect_layer *layer = emitter->layer;
    float share = layer->attached ? 0 : sp_limit(wait / seconds, 0, 1);
    sp_fx_zone zone = sp_fx_source_zone(fx, emitter, seconds, share);
    sp_xyz at = sp_fx_zone_sample(&zone, &rng);
    sp_fx_put(batch, SP_FX_X, i, at);
    sp_fx_put(batch, SP_FX_VX, i, first_velocity(fx, emitter, at, sp_fx_zone_centre(&zone), &rng));
    float lifetime = sp_fx_pick(layer->spawn.lifetime, &rng);
    batch->fields[SP_FX_AGE][i] = -wait;
    batch->fields[SP_FX_LIFETIME][i] = layer->motion.ages ? lifetime : INFINITY;
    batch->fields[SP_FX_FREE][i] = 1;
    batch->fields[SP_FX_LIGHTNESS][i] = 1 / sp_fx_pick(layer->spawn.mass, &rng);
    batch->seeds[i] = (uint32_t)sp_mix(rng);
}

/* The pool has a batch to spare for every emitter, so within the budget it never runs out. */
static sp_fx_batch *batch_with_room(sp_fx *fx, sp_fx_emitter *emitter) {
    if (emitter->batches && emitter->batches->count < SP_FX_BATCH) return emitter->batches;
    sp_fx_batch *batch = fx->spare ? fx->spare : &fx->pool[fx->pool_used++];
    if (fx->spare) fx->spare = batch->next;
    batch->next = emitter->batches;
    batch->count = 0;
    emitter->batches = batch;
    return batch;
}

static void free_first_batch(sp_fx *fx, sp_fx_emitter *emitter) {
    sp_fx_batch *batch = emitter->batches;
    emitter->batches = batch->next;
    batch->next = fx->spare;
    fx->spare = batch;
}

static double spawn_rate(const sp_effect_source *source) {
    return source->duration > 0 ? (double)source->npart / source->duration : source->npart;
}

/* A steady source spawns in the middles of equal intervals. */
static int64_t spawned_by(const sp_fx_emitter *emitter, double clock) {
    const sp_effect_source *source = &emitter->source;
    double time = fmin(clock, emitter->stop_at) - emitter->begin_at + INSTANT;
    if (time < 0) return 0;
    double due = source->counter == SP_COUNTER_SHOT ? source->npart : time * spawn_rate(source);
    return (int64_t)(fmin(due, source->duration > 0 ? source->npart : 1e15) + 0.5);
}

static bool respawns_at(const sp_fx_emitter *emitter, double clock) {
    const sp_effect_source *source = &emitter->source;
    return emitter->layer->motion.respawns && clock < emitter->stop_at &&
           (source->duration == 0 || clock < emitter->begin_at + source->duration);
}

bool sp_fx_will_emit(const sp_fx_emitter *emitter) {
    return emitter->clock < emitter->stop_at && emitter->spawned < spawned_by(emitter, 1e15);
}

static void respawn_the_old(const sp_fx *fx, const sp_fx_emitter *emitter, float seconds) {
    for (sp_fx_batch *batch = emitter->batches; batch; batch = batch->next) {
        for (int i = 0; i < batch->count; i++) {
            float left = batch->fields[SP_FX_LIFETIME][i] - batch->fields[SP_FX_AGE][i];
            if (left <= seconds && respawns_at(emitter, emitter->clock + left))
                spawn_particle(fx, emitter, batch, i, batch->seeds[i], seconds, left);
        }
    }
}

void sp_fx_emit(sp_fx *fx, sp_fx_emitter *emitter, double seconds) {
    const sp_effect_source *source = &emitter->source;
    if (emitter->layer->motion.respawns) respawn_the_old(fx, emitter, (float)seconds);
    int64_t due = spawned_by(emitter, emitter->clock + seconds);
    for (; emitter->spawned < due && fx->count < fx->budget && emitter->count < emitter->budget;
         emitter->spawned++) {
        double moment = emitter->begin_at;
        if (source->counter == SP_COUNTER_STEADY)
            moment += ((double)emitter->spawned + 0.5) / spawn_rate(source);
        float wait = sp_limit((float)(moment - emitter->clock), 0, (float)seconds);
        sp_fx_batch *batch = batch_with_room(fx, emitter);
        spawn_particle(fx, emitter, batch, batch->count++,
                       emitter->seed + (uint64_t)emitter->spawned, (float)seconds, wait);
        emitter->count++;
        fx->count++;
    }
    if (emitter->spawned < due) emitter->spawned = due;
}

/* The emitter's newest particle, which has had its step, fills each gap. */
void sp_fx_retire(sp_fx *fx, sp_fx_emitter *emitter, sp_fx_batch *batch, uint32_t dead,
                  float seconds) {
    bool respawns = respawns_at(emitter, emitter->clock + seconds);
    while (dead) {
        int i = 31 - __builtin_clz(dead);
        dead ^= 1U << i;
        if (respawns) {
            spawn_particle(fx, emitter, batch, i, batch->seeds[i], seconds, seconds);
            batch->fields[SP_FX_AGE][i] = 0;
            continue;
        }
        sp_fx_batch *first = emitter->batches;
        int last = --first->count;
        for (int field = 0; field < SP_FX_FIELDS; field++)
            batch->fields[field][i] = first->fields[field][last];
        batch->seeds[i] = first->seeds[last];
        if (!first->count) free_first_batch(fx, emitter);
        emitter->count--;
        fx->count--;
    }
}

void sp_fx_release(sp_fx *fx, sp_fx_emitter *emitter) {
    while (emitter->batches)
        free_first_batch(fx, emitter);
    fx->count -= emitter->count;
    emitter->count = 0;
}
