#include "common/effect/easing.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

enum { QUADRATIC, CUBIC, QUARTIC, QUINTIC, SINUSOIDAL, EXPONENTIAL, CIRCULAR, ELASTIC, BACK };

#define FAMILY(name) name ".in", name ".out", name ".inout"
const char *const SP_EASING_NAMES[SP_EASINGS + 1] = {
    "linear.none",     FAMILY("quadratic"),  FAMILY("cubic"),       FAMILY("quartic"),
    FAMILY("quintic"), FAMILY("sinusoidal"), FAMILY("exponential"), FAMILY("circular"),
    FAMILY("elastic"), FAMILY("back"),       FAMILY("bounce"),      NULL};

static const double HALF_TURN = 3.14159265358979323846;

/* Four arcs of one parabola, each half as wide as the one after it. */
static double bounce_in(double t) {
    double x = 2.75 * (1 - t);
    if (x < 1) return 1 - x * x;
    if (x < 2) return 0.25 - (x - 1.5) * (x - 1.5);
    if (x < 2.5) return 0.0625 - (x - 2.25) * (x - 2.25);
    return 0.015625 - (x - 2.625) * (x - 2.625);
}

static double ease_in(int family, double t, bool paired) {
    double overshoot = paired ? 1.70158 * 1.525 : 1.70158;
    switch (family) {
    case QUADRATIC: return t * t;
    case CUBIC: return t * t * t;
    case QUARTIC: return t * t * t * t;
    case QUINTIC: return t * t * t * t * t;
    case SINUSOIDAL: return 1 - cos(t * HALF_TURN / 2);
    case EXPONENTIAL: return exp2(10 * (t - 1));
    case CIRCULAR: return 1 - sqrt(1 - t * t);
    case ELASTIC: return exp2(10 * (t - 1)) * cos(5 * HALF_TURN * (t - 1));
    case BACK: return t * t * ((overshoot + 1) * t - overshoot);
    default: return bounce_in(t);
    }
}

float sp_ease(int easing, float share) {
    if (share >= 1) return 1;
    if (!(share > 0)) return 0;
    if (easing == 0) return share;
    int family = (easing - 1) / 3;
    int mode = (easing - 1) % 3;
    double t = share;
    if (mode == 0) return (float)ease_in(family, t, false);
    if (mode == 1) return (float)(1 - ease_in(family, 1 - t, false));
    if (t < 0.5) return (float)(ease_in(family, 2 * t, true) / 2);
    return (float)(1 - ease_in(family, 2 - 2 * t, true) / 2);
}
