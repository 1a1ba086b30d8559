/* What the passes of `step_vector.c` share while they go down one band of rows, on one thread. */
#pragma once

#include "server/engine/step/step.h"
#include "server/engine/step/vector/survey.h"

#include <stdalign.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `d` */
#define EACH_DIRECTION(d) _Pragma("GCC unroll 8") for (int d = 0; (d) < SP_DIRECTIONS; (d)++)

enum {
    /* A strip starts with the row above the first that it commits. The survey reads four rows ahead
     * of the last, and so the next strip starts with five rows of this one. */
    SURVEY_LEAD = 4,
    SHARED_ROWS = SURVEY_LEAD + 1,
    MAX_STRIP_ROWS = 40,
    MAX_STRIP_SPANS = MAX_STRIP_CELLS / SP_SPAN,
    /* The spare spans are margins, and keep the planes out of each other's sets of the cache. */
    PLANE_BYTES = MAX_STRIP_CELLS + 13 * SP_SPAN,
    NEAREST_ROUNDS = 3,
    TIE_ROUNDS = 3,
};

/* The planes of a strip. Only the aims are cleared. The others are stale where no pass has been,
 * and whatever is read from there is masked out. */
enum {
    AIMS,     /* where each particle would move, or else whom it hits or heals */
    ENTRIES,  /* the move that each free cell accepts */
    ARRIVALS, /* all aims at each cell; after pass 3, the attackers of those that fell */
    FORCES,   /* how hard each particle hits */
    FRIENDS,  /* the directions in which its own side would arrive */
    PLANES
};

/* The rows above, at and below a place, in one plane. */
typedef struct {
    uint8_t *rows[3];
} patch;

/* A byte for each team. A shuffle looks up 16, so few teams need only two. */
enum { FEW_TEAMS = 32 };
typedef struct {
    lanes halves[2];
    const uint8_t *bytes; /* in whole rows of 16 */
} team_table;

/* What the passes write. */
typedef struct {
    alignas(SP_SPAN) uint8_t planes[PLANES][PLANE_BYTES];
    /* Whether each span of the new board holds a particle, and a wound. */
    uint8_t occupied[MAX_STRIP_SPANS + 64], wounded[MAX_STRIP_SPANS + 64];
    /* The bytes of the team tables. */
    uint8_t sides[256], frontal_hits[256], glancing_hits[256], vulnerabilities[256], speeds[256];
} scratch;

/* Where a row's noise is, counted so that a cell's number can be added. */
typedef struct {
    ptrdiff_t noise, act_noise;
    bool all_act;
} row;

/* What the passes only read. */
typedef struct {
    sp_step step;
    sp_board before, after;
    const sp_span_pattern *patterns;
    const uint32_t *pattern_of, *first_run;
    int *gains;
    scratch *scratch;
    int origin; /* the strip's first row */
    size_t stride;
    size_t next_strip; /* in cells, from one that pass 1 is at to one that the next survey reads */
    uint64_t row_reciprocal; /* 2^32 over the vectors in a row, rounded up */
    /* Constants are here because gcc would build them anew for every vector. */
    lanes bits[SP_DIRECTIONS], low_nibble, jitter_mask, lane_numbers;
    lanes fronts, nearest_rounds[NEAREST_ROUNDS]; /* by sector */
    lanes tie_rounds[TIE_ROUNDS];                 /* by tie: the directions that win each round */
    team_table sides, frontal_hits, glancing_hits, vulnerabilities, speeds;
    lanes act_chance; /* by aura */
    lanes healing, converted_wounds;
    row rows[MAX_STRIP_ROWS];
    survey survey;
} band;

/* Where one vector is. */
typedef struct {
    size_t vector, y; /* in the strip */
    size_t cell;      /* on the board */
} place;

INLINE place place_of(const band *self, size_t vector) {
    return (place){vector, vector * self->row_reciprocal >> 32,
                   (size_t)self->origin * self->stride + vector * LANES};
}

INLINE row_range board_rows(const band *self, row_range rows) {
    return (row_range){self->origin + rows.top, self->origin + rows.bottom};
}

INLINE patch in_strip(const band *self, place at, size_t plane) {
    uint8_t *middle = self->scratch->planes[plane] + SP_SPAN + at.vector * LANES;
    return (patch){{middle - self->stride, middle, middle + self->stride}};
}

INLINE patch on_board(const band *self, place at, uint8_t *plane) {
    uint8_t *middle = plane + at.cell;
    return (patch){{middle - self->stride, middle, middle + self->stride}};
}

INLINE lanes noise_at(const band *self, place at) {
    return lanes_load(self->step.noise + (self->rows[at.y].noise + (ptrdiff_t)at.cell));
}

INLINE uint8_t owner_near(const band *self, place at) {
    return SURVEYED(&self->survey, OWNER_NEAR)[at.vector];
}

INLINE lanes here(patch plane) {
    return lanes_load(plane.rows[1]);
}

INLINE lanes ahead(patch plane, int d) {
    return lanes_load(plane.rows[1 + SP_DY[d]] + SP_DX[d]);
}

INLINE lanes behind(patch plane, int d) {
    return ahead(plane, d ^ 4);
}

INLINE void put(patch plane, lanes value) {
    lanes_store(plane.rows[1], value);
}

INLINE lanes high_nibble(const band *self, lanes value) {
    typedef uint16_t pairs __attribute__((vector_size(LANES)));
    return (lanes)((pairs)value >> 4) & self->low_nibble;
}

/* `many` is whether there are more than FEW_TEAMS. */
INLINE lanes by_team(const band *self, const team_table *table, lanes owners, bool many) {
    lanes team = owners - 1;
    lanes low = team & self->low_nibble;
    if (many) {
        lanes found = {0};
        lanes rows_left = high_nibble(self, team);
        for (int first = 0; first < self->step.teams; first += 16, rows_left -= self->bits[0])
            found |= lanes_only(lanes_zero(rows_left),
                                lanes_look_up(lanes_table(table->bytes + first), low));
        return found;
    }
    return lanes_select(lanes_equal(team, low), lanes_look_up(table->halves[0], low),
                        lanes_look_up(table->halves[1], low));
}

/* `sp_step_scale`, on the even lanes and the odd ones apart, since the products take two bytes. */
INLINE lanes scale(lanes value, lanes factor, lanes rounding) {
    typedef uint16_t pairs __attribute__((vector_size(LANES)));
    pairs even = (((pairs)value & 255) * ((pairs)factor & 255) + ((pairs)rounding & 255)) /
                 (uint16_t)SP_UNSCALED;
    pairs odd = (((pairs)value >> 8) * ((pairs)factor >> 8) + ((pairs)rounding >> 8)) /
                (uint16_t)SP_UNSCALED;
    lanes low = (lanes)((even & 255) | odd << 8);
    lanes high = (lanes)(even >> 8 | (odd & 0xff00));
    return lanes_select(lanes_zero(high), low, lanes_all(UINT8_MAX));
}

/* `preferred` where it has any direction, and `otherwise` elsewhere. */
INLINE lanes either(lanes preferred, lanes otherwise) {
    return lanes_select(lanes_zero(preferred), otherwise, preferred);
}

/* Neither a large board nor a hundred small ones stay in the cache, and vectors are too scattered
 * for the processor to guess. Armies are blobs, so each asks for what the ones below it will need.
 */
INLINE void prefetch_board(const band *self, place at) {
    __builtin_prefetch(self->after.owners + at.cell);
    __builtin_prefetch(self->before.owners + at.cell + self->next_strip);
}
