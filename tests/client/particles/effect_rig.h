/* Plays an effect that a test writes out, through the compiler and the compiled form. In the text,
 * ' stands for ". The map's centre is at (0, 0), and so is every label that is not bound. */
#pragma once

#include "client/particles/engine.h"
#include "client/particles/xyz.h"
#include "server/effects/catalog.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

enum { UNIT = SP_EFFECT_UNIT, RIG_BUDGET = 20000 };

#define AT_TARGET "'zone': {'PointZone': ['target']}"

#define assert_near(value, wanted, slack)                                 \
    do {                                                                  \
        double got_ = (value);                                            \
        if (!(fabs(got_ - (wanted)) <= (slack)))                          \
            fail_msg("%s is %g, not %g", #value, got_, (double)(wanted)); \
    } while (0)

typedef struct {
    sp_effect_set set;
    sp_fx *fx;
    sp_fx_particle *particles; /* as of the last `read_particles` */
    int count;
} effect_rig;

static inline const char *write_effect(scratch *place, const char *name, const char *text) {
    char *json = strdup(text);
    require(json);
    for (char *quote = json; (quote = strchr(quote, '\'')); quote++)
        *quote = '"';
    const char *path = write_scratch(place, name, json, strlen(json));
    free(json);
    return path;
}

static inline uint8_t *compile_effect(const char *text, size_t *size, sp_error *error) {
    scratch place = {0};
    uint8_t *bytes = sp_effects_compile_one(write_effect(&place, "e.json", text), size, error);
    remove_scratch(&place);
    return bytes;
}

/* The effect is called "e", and is not started. */
SP_PRINTF(2, 3) static inline void open_rig(effect_rig *rig, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t size = 0;
    sp_error error;
    uint8_t *bytes = compile_effect(text, &size, &error);
    if (!bytes) fail_msg("%s", error.text);
    *rig = (effect_rig){.fx = sp_fx_create(RIG_BUDGET),
                        .particles = calloc(RIG_BUDGET, sizeof *rig->particles)};
    require(rig->fx && rig->particles && sp_effect_set_read(&rig->set, bytes, size));
    free(bytes);
    sp_fx_reset(rig->fx, &rig->set, NULL, (sp_xyz){0, 0, 0});
}

static inline void close_rig(effect_rig *rig) {
    sp_fx_destroy(rig->fx);
    sp_effect_set_destroy(&rig->set);
    free(rig->particles);
}

static inline void keep_particle(void *context, const sp_fx_particle *particle) {
    effect_rig *rig = context;
    rig->particles[rig->count++] = *particle;
}

/* Returns how many there are. */
static inline int read_particles(effect_rig *rig) {
    rig->count = 0;
    sp_fx_visit(rig->fx, false, keep_particle, rig);
    assert_int_equal(rig->count, sp_fx_count(rig->fx));
    return rig->count;
}

static inline sp_fx_id start(effect_rig *rig) {
    sp_fx_id id = sp_fx_start(rig->fx, "e", NULL, NULL);
    read_particles(rig);
    return id;
}

/* Plays in frames of one length, at about `rate` a second, and then reads the particles. */
static inline int play(effect_rig *rig, double seconds, double rate) {
    int frames = sp_max((int)(seconds * rate + 0.5), 1);
    for (int frame = 0; frame < frames; frame++)
        sp_fx_advance(rig->fx, seconds / frames);
    return read_particles(rig);
}

static inline sp_xyz in_units(sp_xyz cells) {
    return sp_xyz_scale(cells, 1.0F / UNIT);
}

static inline float distance(sp_xyz a, sp_xyz b) {
    return sp_xyz_length(sp_xyz_subtract(a, b));
}
