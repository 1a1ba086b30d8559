/* One step of a layer's particles, four at a time.
 *
 * Within a step the acceleration is a + k v, with a and k constant, and that is solved exactly. So
 * falling, coasting and slowing follow the same path at any frame rate. */
#include "client/particles/emitter.h"

#include <string.h>

/* A random push holds for this long on the emitter's clock, which is more than the longest step. */
static const double DRIFT_SECONDS = 0.125;

/* A particle further than this from the map, in cells, is gone for good. */
static const float FAR = 1e6F;

enum { VECTORS = SP_FX_VECTORS };

/* One number for each particle of a batch. */
typedef sp_floats column[VECTORS];

/* After a time t: v' = keep v + once a, and p' = p + once v + twice a. */
typedef struct {
    column time, keep, once, twice;
} spans;

typedef struct {
    sp_xyz at;
    float strength, swirl;
} point_force;

/* What is the same for all of the step's particles, in cells. */
typedef struct {
    const sp_effect_motion *motion;
    float seconds, unit;
    spans whole;
    float carry[3], push[3], force[3], drift[3];
    bool pushed_by_mass, drifts, slows;
    uint32_t drift_salts[2]; /* of the push at the step's end, and of the one before */
    float drift_age;         /* how long the later push has held by the step's end */
    int point_count;
    point_force points[SP_EFFECT_MAX_FORCES];
    sp_fx_zone death;
    float death_low[3], death_high[3];
} plan;

static void solve(spans *into, int i, float growth, float time) {
    double x = fmin((double)growth * time, 20);
    double twice = fabs(x) < 1e-4 ? 0.5 + x / 6 : (expm1(x) - x) / (x * x);
    double once = 1 + x * twice;
    int vector = i / SP_FX_LANES;
    int lane = i % SP_FX_LANES;
    into->time[vector][lane] = time;
    into->keep[vector][lane] = (float)(1 + x * once);
    into->once[vector][lane] = (float)(once * time);
    into->twice[vector][lane] = (float)(twice * time * time);
}

static void fill(column into, float value) {
    for (int v = 0; v < VECTORS; v++)
        into[v] = sp_floats_all(value);
}

static void add_to_axes(float axes[3], sp_xyz amount, float factor) {
    axes[0] += amount.x * factor;
    axes[1] += amount.y * factor;
    axes[2] += amount.z * factor;
}

/* From -1 to 1. Waves whose periods never line up, so that no two gusts are alike. */
static float gust_at(double periods) {
    double angle = periods * SP_FX_TURN;
    return (float)(0.55 * sin(angle) + 0.3 * sin(0.382 * angle + 1) +
                   0.15 * sin(2.414 * angle + 2));
}

static void plan_forces(plan *step, const sp_fx *fx, const sp_fx_emitter *emitter) {
    for (int i = 0; i < emitter->layer->force_count; i++) {
        const sp_effect_force *force = &emitter->layer->forces[i];
        step->pushed_by_mass = true;
        if (force->kind == SP_FORCE_DIRECTIONAL) {
            double middle = emitter->clock + step->seconds / 2;
            float gust = force->gust > 0 ? force->gust * gust_at(middle / force->period) : 0;
            add_to_axes(step->force, force->direction, (1 + gust) * step->unit);
            continue;
        }
        if (sp_fx_is_nowhere(fx, emitter, force->point)) continue;
        step->points[step->point_count++] =
            (point_force){sp_fx_locate(fx, emitter, force->point, 0.5F),
                          force->strength * step->unit, force->swirl * step->unit};
    }
}

static void plan_step(plan *step, const sp_fx *fx, const sp_fx_emitter *emitter, float seconds) {
    const sp_effect_layer *layer = emitter->layer;
    const sp_effect_motion *motion = &layer->motion;
    *step = (plan){.motion = motion, .seconds = seconds, .unit = emitter->unit};
    spans *whole = &step->whole;
    solve(whole, 0, motion->growth, seconds);
    fill(whole->time, seconds);
    fill(whole->keep, whole->keep[0][0]);
    fill(whole->once, whole->once[0][0]);
    fill(whole->twice, whole->twice[0][0]);
    add_to_axes(step->push, motion->push, step->unit);
    add_to_axes(step->drift, motion->drift, step->unit);
    step->slows = motion->growth < 0 || motion->thrust < 0 || layer->collider_count;
    step->drifts = sp_xyz_dot(motion->drift, motion->drift) > 0;
    uint64_t pushes = (uint64_t)((emitter->clock + seconds) / DRIFT_SECONDS);
    step->drift_salts[0] = (uint32_t)sp_mix(pushes);
    step->drift_salts[1] = (uint32_t)sp_mix(pushes - 1);
    step->drift_age = (float)(emitter->clock + seconds - (double)pushes * DRIFT_SECONDS);
    plan_forces(step, fx, emitter);
    if (layer->attached) {
        add_to_axes(step->carry, sp_fx_source_zone(fx, emitter, seconds, 1).origin, 1);
        add_to_axes(step->carry, sp_fx_source_zone(fx, emitter, seconds, 0).origin, -1);
    }
    if (layer->death_zone.kind == SP_ZONE_NONE) return;
    sp_xyz low;
    sp_xyz high;
    step->death = sp_fx_death_zone(fx, emitter);
    sp_fx_zone_bounds(&step->death, &low, &high);
    add_to_axes(step->death_low, low, 1);
    add_to_axes(step->death_high, high, 1);
}

/* Each pass below is one short loop over a whole batch, with its constants in registers. The
 * places past a batch's count are worked on too, and mean nothing. */

/* The newborn move for part of the step, and the frozen for none of it. */
static const spans *spans_of(const plan *step, const sp_fx_batch *batch, spans *own) {
    const sp_floats *ages = batch->columns[SP_FX_AGE];
    const sp_floats *free = batch->columns[SP_FX_FREE];
    sp_truths unusual = {0};
    for (int v = 0; v < VECTORS; v++)
        unusual |= (ages[v] < 0) | (free[v] == 0);
    if (!sp_truths_bits(unusual)) return &step->whole;
    *own = step->whole;
    for (int i = 0; i < batch->count; i++)
        if (batch->fields[SP_FX_AGE][i] < 0)
            solve(own, i, step->motion->growth, step->seconds + batch->fields[SP_FX_AGE][i]);
    for (int v = 0; v < VECTORS; v++) {
        own->once[v] *= free[v];
        own->twice[v] *= free[v];
    }
    return own;
}

/* A seed and a salt give three numbers between -1 and 1. `shares` may be NULL for all of them. */
static inline void add_drift(column push[3], const float max_drift[3], const sp_fx_batch *batch,
                             uint32_t salt, const sp_floats *shares) {
    const float scales[] = {max_drift[0] * 0x1p-31F, max_drift[1] * 0x1p-31F,
                            max_drift[2] * 0x1p-31F};
    for (int v = 0; v < VECTORS; v++) {
        sp_words bits = (batch->seed_column[v] ^ salt) * 0x9e3779b1U;
        bits ^= bits >> 15;
        for (int axis = 0; axis < 3; axis++, bits <<= 10) {
            sp_floats drift = __builtin_convertvector((sp_truths)bits, sp_floats) * scales[axis];
            push[axis][v] += shares ? drift * shares[v] : drift;
        }
    }
}

static void add_drifts(column push[3], const plan *step, const sp_fx_batch *batch,
                       const spans *times) {
    if (step->drift_age >= step->seconds) {
        add_drift(push, step->drift, batch, step->drift_salts[0], NULL);
        return;
    }
    column shares[2]; /* the push changes within this step */
    for (int v = 0; v < VECTORS; v++) {
        shares[0][v] = sp_floats_min(step->drift_age / times->time[v], sp_floats_all(1));
        shares[1][v] = 1 - shares[0][v];
    }
    for (int i = 0; i < 2; i++)
        add_drift(push, step->drift, batch, step->drift_salts[i], shares[i]);
}

static inline sp_floats square(sp_floats x, sp_floats y, sp_floats z) {
    return x * x + y * y + z * z;
}

/* Braking ends at rest, and does not turn round. */
static void add_thrust(column push[3], float thrust, const sp_fx_batch *batch, const spans *times) {
    const column *velocity = &batch->columns[SP_FX_VX];
    for (int v = 0; v < VECTORS; v++) {
        sp_floats speed =
            sp_floats_root(square(velocity[0][v], velocity[1][v], velocity[2][v])) + 1e-12F;
        sp_floats share = sp_floats_max(-speed / times->time[v], sp_floats_all(thrust)) / speed;
        for (int axis = 0; axis < 3; axis++)
            push[axis][v] += velocity[axis][v] * share;
    }
}

/* It is felt where the particle will be half way through the step. */
static void add_point_force(column push[3], point_force force, float unit, const sp_fx_batch *batch,
                            const spans *times) {
    const float at[] = {force.at.x, force.at.y, force.at.z};
    for (int v = 0; v < VECTORS; v++) {
        sp_floats away[3];
        for (int axis = 0; axis < 3; axis++)
            away[axis] = batch->columns[SP_FX_X + axis][v] - at[axis] +
                         batch->columns[SP_FX_VX + axis][v] * times->time[v] * 0.5F;
        sp_floats distance = sp_floats_root(square(away[0], away[1], away[2])) + 1e-6F;
        sp_floats share = batch->columns[SP_FX_LIGHTNESS][v] / (distance * (1 + distance / unit));
        push[0][v] += (away[0] * force.strength - away[1] * force.swirl) * share;
        push[1][v] += (away[1] * force.strength + away[0] * force.swirl) * share;
        push[2][v] += away[2] * force.strength * share;
    }
}

/* A dwindling speed ends at 0, and not among the denormal numbers, which are slow. */
static void settle(column velocity) {
    for (int v = 0; v < VECTORS; v++)
        velocity[v] = (sp_floats)((sp_truths)velocity[v] & (sp_floats_size(velocity[v]) > 1e-6F));
}

static void move(const plan *step, sp_fx_batch *restrict batch) {
    spans own;
    const spans *times = spans_of(step, batch, &own);
    column push[3];
    for (int axis = 0; axis < 3; axis++)
        fill(push[axis], step->push[axis]);
    if (step->drifts) add_drifts(push, step, batch, times);
    if (step->motion->thrust != 0)
        add_thrust(push, step->motion->thrust * step->unit, batch, times);
    for (int axis = 0; axis < 3 && step->pushed_by_mass; axis++)
        for (int v = 0; v < VECTORS; v++)
            push[axis][v] += step->force[axis] * batch->columns[SP_FX_LIGHTNESS][v];
    for (int i = 0; i < step->point_count; i++)
        add_point_force(push, step->points[i], step->unit, batch, times);
    for (int v = 0; v < VECTORS; v++) {
        sp_floats keep = times->keep[v];
        sp_floats once = times->once[v];
        sp_floats twice = times->twice[v];
        for (int axis = 0; axis < 3; axis++) {
            sp_floats velocity = batch->columns[SP_FX_VX + axis][v];
            batch->columns[SP_FX_X + axis][v] += velocity * once + push[axis][v] * twice;
            batch->columns[SP_FX_VX + axis][v] = velocity * keep + push[axis][v] * once;
        }
    }
    for (int axis = 0; axis < 3 && step->slows; axis++)
        settle(batch->columns[SP_FX_VX + axis]);
}

/* These two return a bit for each particle. */

static uint32_t grow_old(sp_fx_batch *batch, float seconds) {
    const column *at = &batch->columns[SP_FX_X];
    uint32_t alive = 0;
    for (int v = 0; v < VECTORS; v++) {
        sp_floats age = batch->columns[SP_FX_AGE][v] += seconds;
        sp_truths near = square(at[0][v], at[1][v], at[2][v]) < FAR * FAR;
        alive |= sp_truths_bits(near & (age < batch->columns[SP_FX_LIFETIME][v]))
                 << v * SP_FX_LANES;
    }
    return ~alive;
}

/* Height comes first, since most death zones are a floor or a ceiling. */
static uint32_t near_death(const plan *step, column from[3], const sp_fx_batch *batch) {
    uint32_t near = UINT32_MAX;
    for (int axis = 2; axis >= 0 && near; axis--) {
        uint32_t overlaps = 0;
        for (int v = 0; v < VECTORS; v++) {
            sp_floats to = batch->columns[SP_FX_X + axis][v];
            overlaps |= sp_truths_bits((sp_floats_max(from[axis][v], to) >= step->death_low[axis]) &
                                       (sp_floats_min(from[axis][v], to) <= step->death_high[axis]))
                        << v * SP_FX_LANES;
        }
        near &= overlaps;
    }
    return near;
}

/* Returns a bit for each particle that dies. */
static uint32_t step_batch(sp_fx *fx, const sp_fx_emitter *emitter, const plan *step,
                           sp_fx_batch *batch) {
    column from[3];
    memcpy(from, batch->columns[SP_FX_X], sizeof from);
    if (step->motion->moves) move(step, batch);
    for (int axis = 0; axis < 3 && emitter->layer->attached; axis++)
        for (int v = 0; v < VECTORS; v++)
            batch->columns[SP_FX_X + axis][v] += step->carry[axis];

    bool collides = emitter->layer->collider_count && step->motion->moves;
    bool mortal = step->death.kind != SP_ZONE_NONE;
    uint32_t present = UINT32_MAX >> (SP_FX_BATCH - batch->count);
    uint32_t dead = grow_old(batch, step->seconds) & present;
    uint32_t suspects = collides ? present : 0;
    if (mortal && !collides) suspects = near_death(step, from, batch) & present;
    for (suspects &= ~dead; suspects; suspects &= suspects - 1) {
        int i = sp_lowest_bit(suspects);
        int v = i / SP_FX_LANES;
        int lane = i % SP_FX_LANES;
        sp_xyz start = {from[0][v][lane], from[1][v][lane], from[2][v][lane]};
        if ((collides && !sp_fx_collide(fx, emitter, batch, i, start)) ||
            (mortal && sp_fx_zone_catches(&step->death, start, sp_fx_get(batch, SP_FX_X, i))))
            dead |= 1U << i;
    }
    return dead;
}

void sp_fx_step(sp_fx *fx, sp_fx_emitter *emitter, float seconds) {
    enum { CACHE_LINE = 64 };
    if (!emitter->count) return;
    plan step;
    plan_step(&step, fx, emitter, seconds);
    for (sp_fx_batch *batch = emitter->batches, *next; batch; batch = next) {
        next = batch->next;
        for (size_t line = 0; next && line < sizeof *next; line += CACHE_LINE)
            __builtin_prefetch((const char *)next + line, 1);
        uint32_t dead = step_batch(fx, emitter, &step, batch);
        if (dead) sp_fx_retire(fx, emitter, batch, dead, seconds);
    }
}
