/* The engine's insides, shared by the files that spawn, move, collide and colour particles. */
#pragma once

#include "client/particles/engine.h"
#include "client/particles/simd.h"
#include "client/particles/xyz.h"
#include "client/particles/zone.h"

/* The pool's unit: a structure of arrays, small enough that a spark wastes little of it. */
enum { SP_FX_BATCH = 32, SP_FX_VECTORS = SP_FX_BATCH / SP_FX_LANES };

typedef enum {
    SP_FX_X,
    SP_FX_Y,
    SP_FX_Z,
    SP_FX_VX,
    SP_FX_VY,
    SP_FX_VZ,
    SP_FX_AGE, /* below 0 for one that is born part of the way through the coming step */
    SP_FX_LIFETIME,
    SP_FX_FREE,      /* 1, or 0 once it is frozen */
    SP_FX_LIGHTNESS, /* 1 over its mass */
    SP_FX_FIELDS,
} sp_fx_field;

typedef struct sp_fx_batch {
    union {
        float fields[SP_FX_FIELDS][SP_FX_BATCH];
        sp_floats columns[SP_FX_FIELDS][SP_FX_VECTORS];
    };
    union { /* a particle's drift, size, colour and spin come from its seed */
        uint32_t seeds[SP_FX_BATCH];
        sp_words seed_column[SP_FX_VECTORS];
    };
    struct sp_fx_batch *next;
    int count;
} sp_fx_batch;

/* One layer of a running effect. */
typedef struct {
    sp_fx_id id;
    const sp_effect_layer *layer;
    sp_effect_source source;
    sp_fx_label labels[SP_EFFECT_MAX_LABELS]; /* `at` is where each was at the start */
    sp_fx_label launch, target;
    float flight;      /* seconds; 0 unless it is a projectile */
    float unit;        /* cells */
    sp_xyz zone_unit;  /* the same for the source's zone, which may be fitted */
    float size_factor; /* cells for each of the file's */
    double clock, begin_at, stop_at;
    int64_t spawned;
    uint64_t seed;
    sp_fx_batch *batches; /* all are full but the first */
    int count, budget;
} sp_fx_emitter;

typedef struct {
    bool placed;
    sp_xyz before, after; /* the step that is being taken */
    sp_xyz goal;
} sp_fx_mover;

struct sp_fx {
    const sp_effect_set *set;
    const sp_fx_walls *walls;
    sp_xyz centre;
    uint64_t seed;
    sp_fx_id last_id;
    int count, budget;
    sp_fx_batch *spare;
    int pool_used; /* memory beyond this has never been touched */
    sp_fx_mover movers[SP_FX_MOVERS];
    int emitter_count;
    sp_fx_emitter emitters[SP_FX_MAX_LAYERS];
    sp_fx_batch pool[];
};

static inline sp_xyz sp_fx_get(const sp_fx_batch *batch, sp_fx_field first, int i) {
    return (sp_xyz){batch->fields[first][i], batch->fields[first + 1][i],
                    batch->fields[first + 2][i]};
}

static inline void sp_fx_put(sp_fx_batch *batch, sp_fx_field first, int i, sp_xyz value) {
    batch->fields[first][i] = value.x;
    batch->fields[first + 1][i] = value.y;
    batch->fields[first + 2][i] = value.z;
}

/* places.c. Within a step of `seconds` from the emitter's clock, `share` says how far along. */
bool sp_fx_is_nowhere(const sp_fx *fx, const sp_fx_emitter *emitter, sp_effect_position position);
sp_xyz sp_fx_locate(const sp_fx *fx, const sp_fx_emitter *emitter, sp_effect_position position,
                    float share);
sp_fx_zone sp_fx_source_zone(const sp_fx *fx, const sp_fx_emitter *emitter, float seconds,
                             float share);
sp_fx_zone sp_fx_death_zone(const sp_fx *fx, const sp_fx_emitter *emitter);
sp_fx_zone sp_fx_velocity_zone(const sp_fx *fx, const sp_fx_emitter *emitter, sp_xyz from);

/* spawn.c. `emit` adds those that are born within the coming step. `retire` takes the particles
 * whose bits are set, at the step's end; batches must come to it in their list's order. */
void sp_fx_emit(sp_fx *fx, sp_fx_emitter *emitter, double seconds);
void sp_fx_retire(sp_fx *fx, sp_fx_emitter *emitter, sp_fx_batch *batch, uint32_t dead,
                  float seconds);
void sp_fx_release(sp_fx *fx, sp_fx_emitter *emitter);
bool sp_fx_will_emit(const sp_fx_emitter *emitter);

/* motion.c. Takes every particle through one step. */
void sp_fx_step(sp_fx *fx, sp_fx_emitter *emitter, float seconds);

/* collide.c. Particle `i` has just come from `from`. Returns false if it is killed. */
bool sp_fx_collide(const sp_fx *fx, const sp_fx_emitter *emitter, sp_fx_batch *batch, int i,
                   sp_xyz from);
