/* Sorts the vectors of a strip of rows by the work that they need. It is a part of `step_vector.c`,
 * and is built with it for each instruction set.
 *
 * A survey keeps a few bytes for each vector, in the board's order, and works on those in vectors
 * too. Rows, spans and vectors are numbered from the strip's first. "Near" a vector means in it, or
 * within one cell of it. A row ends in wall, so nothing is near the vectors of the next. */
#pragma once

#include "server/engine/step/board.h"
#include "server/engine/step/simd.h"

enum {
    MAX_STRIP_CELLS = 40960,
    SURVEY_MARGIN = 64, /* so that loads and stores may run over either end */
    SPAN_VECTORS = SP_SPAN / LANES,
    SEVERAL_OWNERS = UINT8_MAX,
};

/* A vector's kind is a set of these. */
enum {
    OCCUPIED = 1,  /* it holds a particle */
    REACHED = 2,   /* one is near */
    WOUNDED = 4,   /* a wounded one is near */
    CONTESTED = 8, /* those near are of several teams */
    PACKED = 16,   /* every cell near holds one, so none can move */
    /* It is packed, and no wound or enemy is close enough for its particles to have any effect.
     * Such a vector is of no other kind. */
    IDLE = 32,
};

enum { FULL = 1, ANY_WOUND = 2, WOUND_IN_FIRST_CELL = 4, WOUND_IN_LAST_CELL = 8 };

/* The planes of a survey. */
enum {
    OWNER, /* SP_EMPTY, that of all its particles, or SEVERAL_OWNERS */
    FIRST_OWNER,
    LAST_OWNER,
    CONTENTS,
    OWNER_NEAR,
    KIND_NEAR, /* the kind, as far as the cells near it tell */
    KIND,
    SURVEY_PLANES
};

typedef struct {
    int columns; /* vectors in a row */
    uint8_t planes[SURVEY_PLANES][MAX_STRIP_CELLS / LANES + 2 * SURVEY_MARGIN];
} survey;

#define SURVEYED(survey, plane) ((survey)->planes[plane] + SURVEY_MARGIN)

/* Rows `top` up to `bottom`. There are none unless `top` is less. */
typedef struct {
    int top, bottom;
} row_range;

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare a variable */
#define EACH_BIT(number, first, word)                                                              \
    for (uint64_t bits = (word), number; bits && (number = (first) + __builtin_ctzll(bits), true); \
         bits &= bits - 1)

/* Visits the spans whose bits are set in some rows' masks. */
#define EACH_SPAN(span, masks, rows, spans_in_row)              \
    for (int next = (rows).top, y; (y = next) < (rows).bottom;) \
        EACH_BIT(span, (size_t)y * (spans_in_row),              \
                 join_masks(masks, spans_in_row, &next, (rows).bottom))

/* Visits the vectors of some rows whose kind, of the bits in `asked`, has just those in `wanted`.
 */
#define EACH_VECTOR(vector, survey, rows, asked, wanted)                                      \
    for (int first = (rows).top * (survey)->columns, end = (rows).bottom * (survey)->columns; \
         first < end; first += 64)                                                            \
        EACH_BIT(vector, (size_t)first, find_vectors(survey, first, end, asked, wanted))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The masks of as many rows as fit in a word, since the end of each short loop is mispredicted. */
INLINE uint64_t join_masks(const uint64_t *masks, int spans_in_row, int *y, int bottom) {
    uint64_t joined = masks[(*y)++];
    for (int at = spans_in_row; at + spans_in_row <= 64 && *y < bottom; at += spans_in_row)
        joined |= masks[(*y)++] << at;
    return joined;
}

INLINE uint64_t find_vectors(const survey *self, int first, int end, uint8_t asked,
                             uint8_t wanted) {
    const uint8_t *kinds = SURVEYED(self, KIND) + first;
    uint64_t found = 0;
#pragma GCC unroll 4
    for (int at = 0; at < 64; at += LANES)
        found |= mask_bits(lanes_equal(lanes_load(kinds + at) & asked, lanes_all(wanted))) << at;
    return found & UINT64_MAX >> sp_max(first + 64 - end, 0);
}

INLINE void read_owners(survey *self, const uint8_t *owners, size_t vector) {
    lanes owner = lanes_load(owners);
    uint64_t gaps = mask_bits(lanes_zero(owner));
    uint8_t first = owners[sp_lowest_bit(~gaps | UINT64_C(1) << 63) % LANES];
    bool alike = (gaps | mask_bits(lanes_equal(owner, lanes_all(first)))) == ALL_LANES;
    SURVEYED(self, OWNER)[vector] = (uint8_t)(first | (alike - 1));
    SURVEYED(self, FIRST_OWNER)[vector] = owners[0];
    SURVEYED(self, LAST_OWNER)[vector] = owners[LANES - 1];
    SURVEYED(self, CONTENTS)[vector] = gaps ? 0 : FULL;
}

INLINE void read_wounds(survey *self, const uint8_t *wounds, size_t vector) {
    uint64_t wounded = mask_bits(lanes_nonzero(lanes_load(wounds)));
    SURVEYED(self, CONTENTS)
    [vector] |= (uint8_t)((wounded != 0) * ANY_WOUND | (wounded & 1) * WOUND_IN_FIRST_CELL |
                          (wounded >> (LANES - 1)) * WOUND_IN_LAST_CELL);
}

/* Reads some rows of the board, by its own numbering, in which the strip starts at row `origin`. */
static NOINLINE void survey_read(survey *restrict self, sp_board board, int origin,
                                 row_range rows) {
    int spans_in_row = board.stride / SP_SPAN;
    size_t first = (size_t)origin * self->columns;
    EACH_SPAN(span, board.occupied, rows, spans_in_row) {
#pragma GCC unroll 4
        for (size_t i = 0; i < SPAN_VECTORS; i++)
            read_owners(self, board.owners + span * SP_SPAN + i * LANES,
                        span * SPAN_VECTORS + i - first);
    }
    EACH_SPAN(span, board.wounded, rows, spans_in_row) {
#pragma GCC unroll 4
        for (size_t i = 0; i < SPAN_VECTORS; i++)
            read_wounds(self, board.wounds + span * SP_SPAN + i * LANES,
                        span * SPAN_VECTORS + i - first);
    }
}

/* Finds the kinds of LANES vectors, from their rows and those above and below. */
INLINE void classify(survey *self, ptrdiff_t vector) {
    lanes highest = {0};
    lanes lowest_negated = {0};
    lanes wounds = {0};
    lane_mask gaps = lanes_zero(lanes_all(1));
#pragma GCC unroll 3
    for (int dy = -1; dy <= 1; dy++) {
        ptrdiff_t other = vector + (ptrdiff_t)dy * self->columns;
        lanes left = lanes_load(SURVEYED(self, LAST_OWNER) + other - 1);
        lanes middle = lanes_load(SURVEYED(self, OWNER) + other);
        lanes right = lanes_load(SURVEYED(self, FIRST_OWNER) + other + 1);
        highest = lanes_max(lanes_max(highest, left), lanes_max(middle, right));
        lowest_negated = lanes_max(lanes_max(lowest_negated, -left), lanes_max(-middle, -right));
        const uint8_t *contents = SURVEYED(self, CONTENTS) + other;
        wounds |= (lanes_load(contents - 1) & WOUND_IN_LAST_CELL) |
                  (lanes_load(contents) & ANY_WOUND) |
                  (lanes_load(contents + 1) & WOUND_IN_FIRST_CELL);
        gaps |= lanes_zero(left) | lanes_zero(lanes_load(contents) & FULL) | lanes_zero(right);
    }
    lane_mask contested =
        ~lanes_equal(highest, -lowest_negated) | lanes_equal(highest, lanes_all(SEVERAL_OWNERS));
    lanes own = lanes_load(SURVEYED(self, OWNER) + vector);
    lanes_store(SURVEYED(self, OWNER_NEAR) + vector, highest);
    lanes_store(SURVEYED(self, KIND_NEAR) + vector,
                lanes_only(lanes_nonzero(own), lanes_all(OCCUPIED)) |
                    lanes_only(lanes_nonzero(highest), lanes_all(REACHED)) |
                    lanes_only(lanes_nonzero(wounds), lanes_all(WOUNDED)) |
                    lanes_only(contested, lanes_all(CONTESTED)) |
                    lanes_only(~gaps, lanes_all(PACKED)));
}

/* A healthy neighbour may still need healing, if it is hit in this very tick. So a vector is idle
 * only if none of those round it is contested. */
INLINE void find_idle(survey *self, ptrdiff_t vector) {
    const uint8_t *kinds = SURVEYED(self, KIND_NEAR) + vector;
    lanes around = {0};
#pragma GCC unroll 3
    for (ptrdiff_t dy = -1; dy <= 1; dy++) {
        const uint8_t *row = kinds + dy * self->columns;
        around |= lanes_load(row - 1) | lanes_load(row) | lanes_load(row + 1);
    }
    lanes kind = lanes_load(kinds);
    lane_mask idle =
        lanes_equal((kind & (PACKED | WOUNDED)) | (around & CONTESTED), lanes_all(PACKED));
    lanes_store(SURVEYED(self, KIND) + vector, lanes_select(idle, lanes_all(IDLE), kind));
}

/* Finds the kinds of some rows. It must have read the two rows above them, and the two below. */
static NOINLINE void survey_classify(survey *self, row_range rows) {
    ptrdiff_t columns = self->columns;
    for (ptrdiff_t at = (rows.top - 1) * columns; at < (rows.bottom + 1) * columns; at += LANES)
        classify(self, at);
    for (ptrdiff_t at = rows.top * columns; at < rows.bottom * columns; at += LANES)
        find_idle(self, at);
}
