/* The TWEEN easings: curves from (0, 0) to (1, 1). Back and elastic overshoot. */
#pragma once

/* Easing 0 is linear.none. Ten families follow, each as in, out and inout. */
enum { SP_EASINGS = 31 };

/* Ends with NULL. */
extern const char *const SP_EASING_NAMES[SP_EASINGS + 1];

/* `share` is first brought within 0 to 1. */
float sp_ease(int easing, float share);
