/* Passes 2 and 3 of `step_vector.c`: which moves are accepted, and the new board. */
#pragma once

#include "server/engine/step/vector/band.h"

/* The direction of `rivals` that comes first in the tie's order. Each round halves them. */
INLINE lanes break_tie(const band *self, lanes rivals, lanes noise) {
    lanes tie = high_nibble(self, noise);
#pragma GCC unroll 3
    for (int round = 0; round < TIE_ROUNDS; round++)
        rivals = either(rivals & lanes_look_up(self->tie_rounds[round], tie), rivals);
    return rivals;
}

/* Pass 2. An aim at a free cell is a move, and any other is a hit or heals. */
INLINE void resolve(const band *self, size_t vector) {
    place at = place_of(self, vector);
    patch aims = in_strip(self, at, AIMS);
    lanes arrivals = {0};
    EACH_DIRECTION(d)
        arrivals |= behind(aims, d) & self->bits[d];
    lane_mask is_free = lanes_zero(lanes_load(self->before.owners + at.cell));
    lanes entry = break_tie(self, arrivals, noise_at(self, at));
    put(in_strip(self, at, ARRIVALS), arrivals);
    put(in_strip(self, at, ENTRIES), lanes_only(is_free, entry));
}

static NOINLINE void resolve_rows(const band *restrict self, row_range rows) {
    EACH_VECTOR(vector, &self->survey, rows, IDLE, IDLE) {
        place at = place_of(self, vector);
        prefetch_board(self, at);
        put(in_strip(self, at, ENTRIES), lanes_all(0));
    }
    EACH_VECTOR(vector, &self->survey, rows, REACHED, REACHED)
        resolve(self, vector);
}

/* For each cell, what the neighbour that arrives in direction `arrival` holds in `plane`. */
INLINE lanes fetch(const band *self, patch plane, lanes arrival, lanes otherwise) {
    EACH_DIRECTION(d)
        otherwise = lanes_select(lanes_equal(arrival, self->bits[d]), behind(plane, d), otherwise);
    return otherwise;
}

/* The owners of the particles that do not move. */
INLINE lanes staying(const band *self, place at) {
    patch entries = in_strip(self, at, ENTRIES);
    lanes accepted = {0};
    EACH_DIRECTION(d)
        accepted |= ahead(entries, d) & self->bits[d];
    return lanes_only(lanes_zero(accepted & here(in_strip(self, at, AIMS))),
                      lanes_load(self->before.owners + at.cell));
}

/* Stores a vector in a plane of the board, and marks its span unless it is all zero. */
INLINE void write_out(uint8_t *plane, uint8_t *spans, place at, lanes value) {
    spans[at.vector / SPAN_VECTORS] |= mask_bits(lanes_zero(value)) != ALL_LANES;
    lanes_store(plane + at.cell, value);
}

/* Pass 3, for a vector with one team near it. */
INLINE void commit_alone(const band *self, size_t vector, bool wounded) {
    place at = place_of(self, vector);
    const sp_board *after = &self->after;
    lanes stayers = staying(self, at);
    lanes entry = here(in_strip(self, at, ENTRIES));
    lanes owner = lanes_all(owner_near(self, at));
    write_out(after->owners, self->scratch->occupied, at,
              stayers | lanes_only(lanes_nonzero(entry), owner));
    if (!wounded) return;

    patch wounds = on_board(self, at, self->before.wounds);
    lanes healing = lanes_only(lanes_nonzero(here(in_strip(self, at, ARRIVALS))), self->healing);
    lanes healed = lanes_only(lanes_nonzero(stayers), lanes_subtract_to_0(here(wounds), healing));
    write_out(after->wounds, self->scratch->wounded, at, fetch(self, wounds, entry, healed));
}

/* Each particle that has fallen joins one of its attackers. */
INLINE void convert(const band *self, size_t vector) {
    place at = place_of(self, vector);
    lanes attackers = here(in_strip(self, at, ARRIVALS));
    patch owners = on_board(self, at, self->before.owners);
    uint8_t *new_owners = self->after.owners + at.cell;
    lanes victor = break_tie(self, attackers, noise_at(self, at));
    lanes_store(new_owners, fetch(self, owners, victor, lanes_load(new_owners)));
    for (uint64_t fallen = mask_bits(lanes_nonzero(attackers)); fallen; fallen &= fallen - 1) {
        int lane = sp_lowest_bit(fallen);
        self->gains[owners.rows[1][lane] - 1]--;
        self->gains[new_owners[lane] - 1]++;
    }
}

/* Pass 3, for a contested vector. Only those who stay feel hits and healing.
 * Returns whether any fell. */
INLINE bool commit(const band *self, size_t vector, bool scaled, bool many) {
    place at = place_of(self, vector);
    patch wounds = on_board(self, at, self->before.wounds);
    lanes stayers = staying(self, at);
    lanes pushers = lanes_only(lanes_nonzero(stayers), here(in_strip(self, at, ARRIVALS)));
    lanes attackers = pushers & ~here(in_strip(self, at, FRIENDS));
    lanes force = {0};
    EACH_DIRECTION(d)
        force = lanes_add_to_255(force, lanes_only(lanes_have(attackers, self->bits[d]),
                                                   behind(in_strip(self, at, FORCES), d)));
    if (scaled)
        force = scale(force, by_team(self, &self->vulnerabilities, stayers, many),
                      noise_at(self, at) & (SP_UNSCALED - 1));
    lanes struck = lanes_add_to_255(lanes_only(lanes_nonzero(stayers), here(wounds)), force);
    lanes healing = lanes_only(~lanes_equal(pushers, attackers), self->healing);
    lane_mask falls = lanes_equal(struck, lanes_all(SP_FULL_HEALTH));
    lanes wound = lanes_select(falls, self->converted_wounds, lanes_subtract_to_0(struck, healing));

    lanes entry = here(in_strip(self, at, ENTRIES));
    lanes owner = fetch(self, on_board(self, at, self->before.owners), entry, stayers);
    wound = fetch(self, wounds, entry, wound);
    write_out(self->after.owners, self->scratch->occupied, at, owner);
    write_out(self->after.wounds, self->scratch->wounded, at, wound);
    put(in_strip(self, at, ARRIVALS), lanes_only(falls, attackers));
    return mask_any(falls);
}

/* Empties some rows of a plane, which still hold the board of two ticks ago. */
INLINE void clear_rows(const band *self, uint8_t *plane, const uint64_t *masks, row_range rows) {
    row_range cleared = board_rows(self, rows);
    EACH_SPAN(span, masks, cleared, self->after.stride / SP_SPAN) {
#pragma GCC unroll 4
        for (int x = 0; x < SP_SPAN; x += LANES)
            lanes_store(plane + span * SP_SPAN + x, lanes_all(0));
    }
}

INLINE uint64_t span_mask(const uint8_t *spans, int count) {
    uint64_t mask = 0;
    for (int at = 0; at < count; at += LANES)
        mask |= mask_bits(lanes_nonzero(lanes_load(spans + at))) << at;
    return mask & UINT64_MAX >> (64 - count);
}

/* Lists the vectors in which any fell, and returns how many. That is too random to predict, so each
 * vector is listed, and only those counted. */
INLINE int commit_contested(const band *self, row_range rows, bool scaled, bool many,
                            uint16_t *with_fallen) {
    int count = 0;
    EACH_VECTOR(vector, &self->survey, rows, CONTESTED, CONTESTED) {
        with_fallen[count] = (uint16_t)vector;
        count += commit(self, vector, scaled, many);
    }
    return count;
}

static NOINLINE int commit_scaled(const band *restrict self, row_range rows,
                                  uint16_t *with_fallen) {
    return self->step.teams > FEW_TEAMS ? commit_contested(self, rows, true, true, with_fallen)
                                        : commit_contested(self, rows, true, false, with_fallen);
}

static NOINLINE void commit_rows(const band *restrict self, row_range rows) {
    const sp_board *after = &self->after;
    scratch *written = self->scratch;
    int spans = after->stride / SP_SPAN;
    memset(written->occupied, 0, (size_t)rows.bottom * spans);
    memset(written->wounded, 0, (size_t)rows.bottom * spans);
    clear_rows(self, after->owners, after->occupied, rows);
    clear_rows(self, after->wounds, after->wounded, rows);
    EACH_VECTOR(vector, &self->survey, rows, IDLE, IDLE) {
        place at = place_of(self, vector);
        lanes_store(after->owners + at.cell, lanes_load(self->before.owners + at.cell));
        written->occupied[vector / SPAN_VECTORS] = true;
    }
    EACH_VECTOR(vector, &self->survey, rows, REACHED | WOUNDED | CONTESTED, REACHED)
        commit_alone(self, vector, false);
    EACH_VECTOR(vector, &self->survey, rows, WOUNDED | CONTESTED, WOUNDED)
        commit_alone(self, vector, true);
    uint16_t with_fallen[MAX_STRIP_CELLS / LANES];
    int count = self->step.scales_hits ? commit_scaled(self, rows, with_fallen)
                                       : commit_contested(self, rows, false, false, with_fallen);
    for (int i = 0; i < count; i++)
        convert(self, with_fallen[i]);
    for (int y = rows.top; y < rows.bottom; y++) {
        after->occupied[self->origin + y] = span_mask(written->occupied + y * spans, spans);
        after->wounded[self->origin + y] = span_mask(written->wounded + y * spans, spans);
    }
}
