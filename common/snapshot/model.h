/* How likely each symbol is. A symbol is a number from 0 to 15, and is coded in a context.
 * The figures are fixed, and part of the format: changing one changes the protocol's version. */
#pragma once

#include <stdint.h>

enum { SP_SYMBOLS = 16, SP_FREQUENCY_BITS = 12, SP_FREQUENCY_TOTAL = 1 << SP_FREQUENCY_BITS };

/* The first context of each table, with the names that docs/snapshots.md gives them. */
enum {
    SP_MODEL_NAME = 0,
    SP_MODEL_TEAM = SP_MODEL_NAME + 1,
    SP_MODEL_PLAIN = SP_MODEL_TEAM + 3 * 2 * 3,
    SP_MODEL_MOVED_TILES = SP_MODEL_PLAIN + 3,
    SP_MODEL_FILLED = SP_MODEL_MOVED_TILES + 32,
    SP_MODEL_KEY_FILLED = SP_MODEL_FILLED + 16 * 9,
    SP_MODEL_WRONG_TILES = SP_MODEL_KEY_FILLED + 16 * 4,
    SP_MODEL_WRONG = SP_MODEL_WRONG_TILES + 3 * 32,
    SP_MODEL_BLOCK = SP_MODEL_WRONG + 3 * 32,
    SP_MODEL_CONTEXTS = SP_MODEL_BLOCK + 3 * 9 * 5 * 2,
};

/* For each context, the running total of its symbols' frequencies, each of which is at least 1.
 * A row of zeros comes first, so that every entry has one before it. */
extern const uint16_t SP_MODEL[(1 + SP_MODEL_CONTEXTS) * SP_SYMBOLS];
