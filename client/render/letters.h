/* The font's shapes, as paths for a pen.
 *
 * A path starts with its width, as a digit of base 36. Then come strokes, parted by spaces. A
 * stroke is a run of points, each two such digits: x from the left, and y downwards, with accents
 * from 0, capitals from 4, small letters from 8, the baseline at 'i' and tails to 'm'. A point
 * after '~' pulls the line towards itself on the way to the next. A lone point is a dot. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *path;
    const char *accent; /* a path to centre over it, or NULL */
    bool small;         /* a capital's shape, at a small letter's height */
    bool tall;          /* its accent goes higher */
} sp_letter;

sp_letter sp_letter_of(uint32_t character);
