/* Pass 1 of `step_vector.c`: where each particle aims. */
#pragma once

#include "server/engine/step/vector/band.h"

INLINE const sp_span_pattern *pattern_at(const band *self, place at) {
    return &self->patterns[self->pattern_of[at.cell / SP_SPAN]];
}

/* Where the vector starts in its span. */
INLINE size_t span_offset(place at) {
    return at.vector % SPAN_VECTORS * LANES;
}

/* The direction of `open` that is nearest to the heading. The first round leaves four at most, and
 * the others halve them. */
INLINE lanes nearest(const band *self, lanes sector, lanes open) {
    open &= lanes_look_up(self->nearest_rounds[0], sector);
#pragma GCC unroll 2
    for (int round = 1; round < NEAREST_ROUNDS; round++)
        open = either(open & lanes_look_up(self->nearest_rounds[round], sector), open);
    return open;
}

INLINE size_t cell_below(const band *self, place at) {
    return at.cell + SP_SPARE_ROWS * self->stride;
}

INLINE lanes team_headings(const band *self, place at, uint8_t owner) {
    const sp_team_params *params = &self->step.params[owner - 1];
    __builtin_prefetch(params->headings + self->first_run[cell_below(self, at) / SP_CELL_GROUP]);
    lanes headings =
        lanes_look_up(lanes_tables(params->headings, self->first_run + at.cell / SP_CELL_GROUP),
                      lanes_load(pattern_at(self, at)->slots + span_offset(at)));
    const sp_box *box = &params->goal_box;
    int x = (int)(at.vector * LANES - at.y * self->stride);
    int y = (int)at.y + self->origin;
    if (y < box->top || y >= box->bottom || x >= box->right || x + LANES <= box->left)
        return headings;
    lane_mask inside = lanes_below(self->lane_numbers + (uint8_t)(x - box->left),
                                   lanes_all((uint8_t)(box->right - box->left)));
    const sp_heading *homing = sp_terrain_homing(self->step.terrain, x, y, params->target);
    return lanes_select(inside, lanes_load(homing), headings);
}

/* What each lane's team gives it. Only the headings are set unless there are many teams. */
typedef struct {
    lanes headings, frontal_hits, glancing_hits;
} own_params;

/* The vector must hold a particle. It seldom holds more than a few teams, so with many in the match
 * this is quicker than a table. */
INLINE own_params params_of(const band *self, place at, patch owners, bool many) {
    own_params own = {{0}};
    uint64_t left = mask_bits(lanes_nonzero(here(owners)));
    do {
        uint8_t next = owners.rows[1][sp_lowest_bit(left)];
        lane_mask owned = lanes_equal(here(owners), lanes_all(next));
        own.headings |= lanes_only(owned, team_headings(self, at, next));
        if (many) {
            const sp_team_params *params = &self->step.params[next - 1];
            own.frontal_hits |= lanes_only(owned, lanes_all(params->frontal_hit));
            own.glancing_hits |= lanes_only(owned, lanes_all(params->glancing_hit));
        }
        left &= ~mask_bits(owned);
    } while (left);
    return own;
}

INLINE lanes side_of(const band *self, lanes owners, bool alliances) {
    return alliances ? by_team(self, &self->sides, owners, false) : owners;
}

/* The sides of a patch's owners. With many teams, three look-ups and a copy beat nine. */
INLINE patch sides_of_many(const band *self, patch owners, uint8_t sides[3][LANES + 2]) {
    for (int y = 0; y < 3; y++) {
        lanes_store(sides[y] + 1, by_team(self, &self->sides, lanes_load(owners.rows[y]), true));
        sides[y][0] = self->sides.bytes[sp_max(owners.rows[y][-1] - 1, 0)];
        sides[y][LANES + 1] = self->sides.bytes[sp_max(owners.rows[y][LANES] - 1, 0)];
    }
    return (patch){{sides[0] + 1, sides[1] + 1, sides[2] + 1}};
}

INLINE lanes jittered_sector(const band *self, place at, lanes headings) {
    _Static_assert(SP_JITTER / 2 == 1 << 4, "the mean jitter is one of the bits");
    return high_nibble(self, headings + ((noise_at(self, at) & self->jitter_mask) - self->bits[4]));
}

INLINE lane_mask acting(const band *self, place at, lanes owner, bool scaled, bool many) {
    const uint8_t *auras = self->step.ground->auras;
    lanes aura = auras ? lanes_load(auras + at.cell) : lanes_all(SP_AURA_NONE);
    lanes noise = lanes_load(self->step.noise + (self->rows[at.y].act_noise + (ptrdiff_t)at.cell));
    lanes chance = lanes_look_up(self->act_chance, aura);
    if (scaled)
        chance =
            scale(chance, by_team(self, &self->speeds, owner, many), lanes_all(SP_UNSCALED / 2));
    return lanes_below(noise & (SP_FULL_ACT_CHANCE - 1), chance);
}

/* The exits of the particles that act. */
INLINE lanes exits_of(const band *self, place at, lanes owner, bool scaled, bool many) {
    lane_mask acts = lanes_nonzero(owner);
    if (!self->rows[at.y].all_act) acts &= acting(self, at, owner, scaled, many);
    return lanes_only(acts, lanes_load(pattern_at(self, at)->exits + span_offset(at)));
}

INLINE lanes empty_neighbours(const band *self, patch owners) {
    lanes empty = {0};
    EACH_DIRECTION(d)
        empty = lanes_append_bit(empty, lanes_zero(ahead(owners, d)), self->bits[d]);
    return empty;
}

INLINE void prefetch_terrain(const band *self, place at) {
    const sp_span_pattern *pattern =
        &self->patterns[self->pattern_of[cell_below(self, at) / SP_SPAN]];
    __builtin_prefetch(pattern->exits);
    __builtin_prefetch(pattern->slots);
    __builtin_prefetch(self->first_run + (at.cell + self->next_strip) / SP_CELL_GROUP);
}

/* Pass 1, for a vector with one team near it. Whatever blocks a particle there is a friend. */
INLINE void intend_alone(const band *self, size_t vector, bool scaled, bool many) {
    place at = place_of(self, vector);
    patch owners = on_board(self, at, self->before.owners);
    uint8_t owner = owner_near(self, at);
    prefetch_board(self, at);
    prefetch_terrain(self, at);
    lanes sector = jittered_sector(self, at, team_headings(self, at, owner));
    lanes exits = exits_of(self, at, here(owners), scaled, many);
    lanes move = nearest(self, sector, exits & empty_neighbours(self, owners));
    put(in_strip(self, at, AIMS), either(move, exits & lanes_look_up(self->fronts, sector)));
}

/* Pass 1, for a contested vector. */
INLINE void intend(const band *self, size_t vector, bool alliances, bool scaled, bool many) {
    place at = place_of(self, vector);
    patch owners = on_board(self, at, self->before.owners);
    lanes owner = here(owners);
    prefetch_board(self, at);
    prefetch_terrain(self, at);
    __builtin_prefetch(self->before.wounds + at.cell + self->stride);
    __builtin_prefetch(self->after.wounds + at.cell);
    own_params own = params_of(self, at, owners, many);
    lanes sector = jittered_sector(self, at, own.headings);
    lanes exits = exits_of(self, at, owner, scaled, many);
    uint8_t copy[3][LANES + 2];
    patch sides = alliances && many ? sides_of_many(self, owners, copy) : owners;
    lanes side = side_of(self, here(sides), alliances && !many);
    lanes friends = {0};
    EACH_DIRECTION(d)
        friends = lanes_append_bit(
            friends, lanes_equal(side_of(self, ahead(sides, d), alliances && !many), side),
            self->bits[d]);

    /* Both matter only where no way is free. */
    lanes front = exits & lanes_look_up(self->fronts, sector);
    lanes victim = nearest(self, sector, exits & ~friends);
    lanes force =
        lanes_select(lanes_equal(victim, front),
                     many ? own.frontal_hits : by_team(self, &self->frontal_hits, owner, false),
                     many ? own.glancing_hits : by_team(self, &self->glancing_hits, owner, false));
    lanes move = nearest(self, sector, exits & empty_neighbours(self, owners));
    lanes push = lanes_select(lanes_zero(victim), front, lanes_only(lanes_nonzero(force), victim));
    put(in_strip(self, at, AIMS), either(move, push));
    put(in_strip(self, at, FORCES), force);
    put(in_strip(self, at, FRIENDS), friends << 4 | friends >> 4);
}

static NOINLINE void intend_rows(const band *restrict self, row_range rows) {
    EACH_VECTOR(vector, &self->survey, rows, OCCUPIED | CONTESTED, OCCUPIED)
        intend_alone(self, vector, false, false);
    if (self->step.alliances)
        EACH_VECTOR(vector, &self->survey, rows, OCCUPIED | CONTESTED, OCCUPIED | CONTESTED)
            intend(self, vector, true, false, false);
    else
        EACH_VECTOR(vector, &self->survey, rows, OCCUPIED | CONTESTED, OCCUPIED | CONTESTED)
            intend(self, vector, false, false, false);
}

/* The same where teams differ in speed. It is apart so that other matches pay nothing for that. */
static NOINLINE void intend_scaled_rows(const band *restrict self, row_range rows) {
    EACH_VECTOR(vector, &self->survey, rows, OCCUPIED | CONTESTED, OCCUPIED)
        intend_alone(self, vector, true, false);
    EACH_VECTOR(vector, &self->survey, rows, OCCUPIED | CONTESTED, OCCUPIED | CONTESTED)
        intend(self, vector, self->step.alliances, true, false);
}

/* The headings of many teams are far more than the cache holds. A short loop has many of them on
 * their way at once. */
INLINE void prefetch_headings(const band *self, size_t vector) {
    size_t first = place_of(self, vector).cell;
#pragma GCC unroll 4
    for (size_t cell = first; cell < first + LANES; cell += SP_CELL_GROUP) {
        const uint8_t *owners = self->before.owners + cell;
        int owner = sp_max(sp_max(owners[0], owners[SP_CELL_GROUP - 1]),
                           sp_max(owners[SP_CELL_GROUP / 2], 1));
        __builtin_prefetch(self->step.params[owner - 1].headings +
                           self->first_run[cell / SP_CELL_GROUP]);
    }
}

/* Pass 3 reads the wounds on either side of a vector, even in spans that have none. */
INLINE void prefetch_wounds_beside(const band *self, size_t vector) {
    const uint8_t *below = self->before.wounds + place_of(self, vector).cell + self->stride;
    __builtin_prefetch(below - 1);
    __builtin_prefetch(below);
    __builtin_prefetch(below + LANES);
}

/* And the same for more than FEW_TEAMS. */
static NOINLINE void intend_many_rows(const band *restrict self, row_range rows) {
    bool scaled = self->step.scales_speeds;
    EACH_VECTOR(vector, &self->survey, rows, OCCUPIED, OCCUPIED)
        prefetch_headings(self, vector);
    EACH_VECTOR(vector, &self->survey, rows, OCCUPIED | CONTESTED, OCCUPIED)
        intend_alone(self, vector, scaled, true);
    EACH_VECTOR(vector, &self->survey, rows, OCCUPIED | CONTESTED, OCCUPIED | CONTESTED) {
        prefetch_wounds_beside(self, vector);
        intend(self, vector, self->step.alliances, scaled, true);
    }
    EACH_VECTOR(vector, &self->survey, rows, WOUNDED | CONTESTED, WOUNDED)
        prefetch_wounds_beside(self, vector);
}
