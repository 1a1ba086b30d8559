/* Plays an effect that a test writes out, through the compiler and the compiled form. In the text,
 * ' stands for ". The map's centre is at (0, 0), and so is every label that is not bound. */
#pragma once

#include "client/particles/engine.h"
#include "client/particles/xyz.h"
#include "server/effects/catalog.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

enum { UNIT = SP_EFFECT_UNIT, STAGE_BUDGET = 20000 };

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
    sp_fx_particle *particles; /* as of the last `look` */
    int count;
} stage;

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
SP_PRINTF(2, 3) static inline void open_stage(stage *on, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t size = 0;
    sp_error error;
    uint8_t *bytes = compile_effect(text, &size, &error);
    if (!bytes) fail_msg("%s", error.text);
    *on = (stage){.fx = sp_fx_create(STAGE_BUDGET),
                  .particles = calloc(STAGE_BUDGET, sizeof *on->particles)};
    require(on->fx && on->particles && sp_effect_set_read(&on->set, bytes, size));
    free(bytes);
    sp_fx_reset(on->fx, &on->set, NULL, (sp_xyz){0, 0, 0});
}

static inline void close_stage(stage *on) {
    sp_fx_destroy(on->fx);
    sp_effect_set_destroy(&on->set);
    free(on->particles);
}

static inline void keep_particle(void *context, const sp_fx_particle *particle) {
    stage *on = context;
    on->particles[on->count++] = *particle;
}

/* Returns how many there are. */
static inline int look(stage *on) {
    on->count = 0;
    sp_fx_visit(on->fx, false, keep_particle, on);
    assert_int_equal(on->count, sp_fx_count(on->fx));
    return on->count;
}

static inline sp_fx_id start(stage *on) {
    sp_fx_id id = sp_fx_start(on->fx, "e", NULL, NULL);
    look(on);
    return id;
}

/* Plays in frames of one length, at about `rate` a second, and then looks. */
static inline int play(stage *on, double seconds, double rate) {
    int frames = sp_max((int)(seconds * rate + 0.5), 1);
    for (int frame = 0; frame < frames; frame++)
        sp_fx_advance(on->fx, seconds / frames);
    return look(on);
}

static inline sp_xyz in_units(sp_xyz cells) {
    return sp_xyz_scale(cells, 1.0F / UNIT);
}

static inline float distance(sp_xyz a, sp_xyz b) {
    return sp_xyz_length(sp_xyz_subtract(a, b));
}
