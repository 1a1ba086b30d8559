/* One step of a layer's particles, four at a time.
 *
 * Within a step the acceleration is a + k v, with a and k constant, and that is solved exactly. So
 * falling, coasting and slowing follow the same path at any frame rate. */
#include "client/scene/effects/emitter.h"
#include "client/scene/effects/lanes.h"

/* A random push holds for this long on the emitter's clock, which is more than the longest step. */
static const double DRIFT_SECONDS = 0.125;

/* A particle further than this from the map, in cells, is gone for good. */
static const float FAR = 1e6F;

typedef struct {
    sp_floats x, y, z;
} triples;

/* After a time t: v' = keep v + once a, and p' = p + once v + twice a. */
typedef struct {
    sp_floats time, keep, once, twice;
} span;

typedef struct {
    sp_xyz at;
    float strength, swirl;
} point_force;

/* What is the same for all of the step's particles, in cells. */
typedef struct {
    const sp_effect_motion *motion;
    float seconds, unit;
    span whole;
    sp_xyz carry, push, force, drift;
    bool pushed_by_mass, drifts, slows;
    uint32_t drift_salts[2]; /* of the push at the step's end, and of the one before */
    float drift_age;         /* how long the later push has held by the step's end */
    int point_count;
    point_force points[SP_EFFECT_MAX_FORCES];
    sp_fx_zone death;
    sp_xyz death_low, death_high;
} plan;

static void solve(span *into, int lane, float growth, float time) {
    double x = fmin((double)growth * time, 20);
    double twice = fabs(x) < 1e-4 ? 0.5 + x / 6 : (expm1(x) - x) / (x * x);
    double once = 1 + x * twice;
    into->time[lane] = time;
    into->keep[lane] = (float)(1 + x * once);
    into->once[lane] = (float)(once * time);
    into->twice[lane] = (float)(twice * time * time);
}

/* From -1 to 1. Waves whose periods never line up, so that no two gusts are alike. */
static float gust_at(double periods) {
    double angle = periods * SP_FX_TURN;
    return (float)(0.55 * sin(angle) + 0.3 * sin(0.382 * angle + 1) +
                   0.15 * sin(2.414 * angle + 2));
}

static void plan_forces(plan *step, const sp_fx *fx, const sp_fx_emitter *emitter) {
    for (int i = 0; i < emitter->layer->force_count; i++) {
        const sp_effect_force *force = &emitter->forces[i];
        step->pushed_by_mass = true;
        if (force->kind == SP_FORCE_DIRECTIONAL) {
            double middle = emitter->clock + step->seconds / 2;
            float gust = force->gust > 0 ? force->gust * gust_at(middle / force->period) : 0;
            step->force = sp_xyz_along(step->force, force->direction, (1 + gust) * step->unit);
            continue;
        }
        int mover = force->point.label ? emitter->labels[force->point.label - 1].mover : 0;
        if (mover && !fx->movers[mover].placed) continue; /* a viewer with no cursor */
        step->points[step->point_count++] =
            (point_force){sp_fx_locate(fx, emitter, force->point, 0.5F),
                          force->strength * step->unit, force->swirl * step->unit};
    }
}

static plan plan_step(const sp_fx *fx, const sp_fx_emitter *emitter, float seconds) {
    const sp_effect_layer *layer = emitter->layer;
    plan step = {.motion = &layer->motion, .seconds = seconds, .unit = emitter->unit};
    span *whole = &step.whole;
    solve(whole, 0, layer->motion.growth, seconds);
    *whole = (span){sp_floats_all(seconds), sp_floats_all(whole->keep[0]),
                    sp_floats_all(whole->once[0]), sp_floats_all(whole->twice[0])};
    step.push = sp_xyz_scale(layer->motion.push, step.unit);
    step.drift = sp_xyz_scale(layer->motion.drift, step.unit);
    step.slows = layer->motion.growth < 0 || layer->motion.thrust < 0 || layer->collider_count;
    step.drifts = sp_xyz_dot(step.drift, step.drift) > 0;
    uint64_t pushes = (uint64_t)((emitter->clock + seconds) / DRIFT_SECONDS);
    step.drift_salts[0] = (uint32_t)sp_mix(pushes);
    step.drift_salts[1] = (uint32_t)sp_mix(pushes - 1);
    step.drift_age = (float)(emitter->clock + seconds - (double)pushes * DRIFT_SECONDS);
    plan_forces(&step, fx, emitter);
    if (layer->attached)
        step.carry = sp_xyz_subtract(sp_fx_source_zone(fx, emitter, seconds, 1).origin,
                                     sp_fx_source_zone(fx, emitter, seconds, 0).origin);
    if (layer->death_zone.kind != SP_ZONE_NONE) {
        step.death = sp_fx_death_zone(fx, emitter);
        sp_fx_zone_bounds(&step.death, &step.death_low, &step.death_high);
    }
    return step;
}

static inline triples all(sp_xyz a) {
    return (triples){sp_floats_all(a.x), sp_floats_all(a.y), sp_floats_all(a.z)};
}

static inline triples along(triples from, triples way, sp_floats amount) {
    return (triples){from.x + way.x * amount, from.y + way.y * amount, from.z + way.z * amount};
}

static inline sp_floats square(triples a) {
    return a.x * a.x + a.y * a.y + a.z * a.z;
}

static inline triples load(const sp_fx_batch *batch, sp_fx_field first, int i) {
    return (triples){sp_floats_load(&batch->fields[first][i]),
                     sp_floats_load(&batch->fields[first + 1][i]),
                     sp_floats_load(&batch->fields[first + 2][i])};
}

static inline void store(sp_fx_batch *batch, sp_fx_field first, int i, triples values) {
    sp_floats_store(&batch->fields[first][i], values.x);
    sp_floats_store(&batch->fields[first + 1][i], values.y);
    sp_floats_store(&batch->fields[first + 2][i], values.z);
}

/* Ten bits, as a number between -1 and 1. */
static inline sp_floats signed_share(sp_words bits) {
    return (__builtin_convertvector((sp_truths)(bits & 1023), sp_floats) - 511.5F) * (1.0F / 512);
}

static inline triples random_push(const plan *step, const uint32_t *seeds, uint32_t salt) {
    sp_words bits;
    memcpy(&bits, seeds, sizeof bits);
    bits = (bits ^ salt) * 0x9e3779b1U;
    bits ^= bits >> 15;
    return (triples){signed_share(bits >> 22) * step->drift.x,
                     signed_share(bits >> 12) * step->drift.y,
                     signed_share(bits >> 2) * step->drift.z};
}

static inline triples add_forces(const plan *step, triples sum, triples at, sp_floats lightness) {
    sum = along(sum, all(step->force), lightness);
    for (int i = 0; i < step->point_count; i++) {
        const point_force *force = &step->points[i];
        triples away = along(at, all(force->at), sp_floats_all(-1));
        sp_floats distance = sp_floats_root(square(away)) + 1e-6F;
        sp_floats share = lightness / (distance * (1 + distance / step->unit));
        sum = along(sum, away, share * force->strength);
        sum.x -= away.y * share * force->swirl;
        sum.y += away.x * share * force->swirl;
    }
    return sum;
}

static inline triples acceleration(const plan *step, const sp_fx_batch *batch, int i, triples at,
                                   triples velocity, sp_floats time) {
    triples sum = all(step->push);
    if (step->drifts) {
        sp_floats later = sp_floats_all(1);
        if (step->drift_age < step->seconds) { /* the push changes within this step */
            later = sp_floats_min(step->drift_age / time, later);
            sum = along(sum, random_push(step, &batch->seeds[i], step->drift_salts[1]), 1 - later);
        }
        sum = along(sum, random_push(step, &batch->seeds[i], step->drift_salts[0]), later);
    }
    if (step->motion->thrust != 0) { /* braking ends at rest, and does not turn round */
        sp_floats speed = sp_floats_root(square(velocity)) + 1e-12F;
        sp_floats thrust =
            sp_floats_max(-speed / time, sp_floats_all(step->motion->thrust * step->unit));
        sum = along(sum, velocity, thrust / speed);
    }
    if (step->pushed_by_mass)
        sum = add_forces(step, sum, along(at, velocity, time * 0.5F),
                         sp_floats_load(&batch->fields[SP_FX_LIGHTNESS][i]));
    return sum;
}

/* The newborn move for part of the step, and the frozen for none of it. */
static inline span span_of(const plan *step, sp_floats age, sp_floats free) {
    span times = step->whole;
    if (!sp_truths_bits((age < 0) | (free == 0))) return times;
    span own = times;
    for (int lane = 0; lane < SP_FX_LANES; lane++)
        if (age[lane] < 0) solve(&own, lane, step->motion->growth, step->seconds + age[lane]);
    return (span){own.time, own.keep, own.once * free, own.twice * free};
}

/* A dwindling speed ends at 0, and not among the denormal numbers, which are slow. */
static inline triples settle(triples velocity) {
    sp_truths moving = square(velocity) > 1e-12F;
    sp_floats still = {0};
    return (triples){sp_floats_choose(moving, velocity.x, still),
                     sp_floats_choose(moving, velocity.y, still),
                     sp_floats_choose(moving, velocity.z, still)};
}

static inline sp_truths overlaps(sp_floats from, sp_floats to, float low, float high) {
    return (sp_floats_max(from, to) >= low) & (sp_floats_min(from, to) <= high);
}

typedef struct {
    float from[3][SP_FX_BATCH];
    uint32_t dead, endangered; /* a bit for each particle */
} outcome;

static void move_batch(const plan *step, sp_fx_batch *restrict batch, outcome *restrict result) {
    memcpy(result->from, batch->fields[SP_FX_X], sizeof result->from);
    uint32_t dead = 0;
    uint32_t endangered = 0;
    for (int i = 0, count = batch->count; i < count; i += SP_FX_LANES) {
        sp_floats age = sp_floats_load(&batch->fields[SP_FX_AGE][i]);
        triples from = load(batch, SP_FX_X, i);
        triples to = along(from, all(step->carry), sp_floats_all(1));
        if (step->motion->moves) {
            span times = span_of(step, age, sp_floats_load(&batch->fields[SP_FX_FREE][i]));
            triples velocity = load(batch, SP_FX_VX, i);
            triples push = acceleration(step, batch, i, from, velocity, times.time);
            to = along(along(to, velocity, times.once), push, times.twice);
            velocity = (triples){velocity.x * times.keep, velocity.y * times.keep,
                                 velocity.z * times.keep};
            velocity = along(velocity, push, times.once);
            store(batch, SP_FX_VX, i, step->slows ? settle(velocity) : velocity);
        }
        store(batch, SP_FX_X, i, to);
        age += step->seconds;
        sp_floats_store(&batch->fields[SP_FX_AGE][i], age);
        sp_truths alive =
            (age < sp_floats_load(&batch->fields[SP_FX_LIFETIME][i])) & (square(to) < FAR * FAR);
        dead |= sp_truths_bits(~alive) << i;
        if (step->death.kind == SP_ZONE_NONE) continue;
        sp_truths near = overlaps(from.x, to.x, step->death_low.x, step->death_high.x) &
                         overlaps(from.y, to.y, step->death_low.y, step->death_high.y) &
                         overlaps(from.z, to.z, step->death_low.z, step->death_high.z);
        endangered |= sp_truths_bits(near) << i;
    }
    result->dead = dead;
    result->endangered = endangered;
}

void sp_fx_step(sp_fx *fx, sp_fx_emitter *emitter, float seconds) {
    if (!emitter->count) return;
    plan step = plan_step(fx, emitter, seconds);
    bool collides = emitter->layer->collider_count && step.motion->moves;
    for (sp_fx_batch *batch = emitter->batches, *next; batch; batch = next) {
        next = batch->next;
        outcome result;
        move_batch(&step, batch, &result);
        uint32_t present = UINT32_MAX >> (SP_FX_BATCH - batch->count);
        uint32_t dead = result.dead & present;
        for (uint32_t left = (collides ? present : result.endangered & present) & ~dead; left;
             left &= left - 1) {
            int i = sp_lowest_bit(left);
            sp_xyz from = {result.from[0][i], result.from[1][i], result.from[2][i]};
            if ((collides && !sp_fx_collide(fx, emitter, batch, i, from)) ||
                (step.death.kind != SP_ZONE_NONE &&
                 sp_fx_zone_catches(&step.death, from, sp_fx_get(batch, SP_FX_X, i))))
                dead |= 1U << i;
        }
        if (dead) sp_fx_retire(fx, emitter, batch, dead, seconds);
    }
}
