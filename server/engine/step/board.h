/* Where every particle is: two planes of one byte a cell.
 * Health is kept as wounds, so most of that plane is zero and never has to enter the cache. */
#pragma once

#include "server/engine/step/terrain.h"

enum {
    SP_EMPTY = 0, /* walls are empty too: only the terrain knows them */
    SP_FULL_HEALTH = 255,
};

typedef struct {
    int width, height, stride;
    uint8_t *owners;    /* SP_EMPTY, or the particle's team plus one */
    uint8_t *wounds;    /* SP_FULL_HEALTH less its health, which is at least 1; 0 if it is empty */
    uint64_t *occupied; /* for each row, a bit for each span that may hold a particle */
    uint64_t *wounded;  /* and for each that may hold a wound */
    sp_wrap wrap;
} sp_board;

/* Makes an empty board. Returns false when memory runs out; destroy the board even then. */
bool sp_board_create(sp_board *board, const sp_terrain *terrain);
void sp_board_destroy(sp_board *board);

static inline uint8_t sp_board_owner(const sp_board *board, int x, int y) {
    return board->owners[y * board->stride + x];
}

/* 0 where there is no particle. */
static inline uint8_t sp_board_health(const sp_board *board, int x, int y) {
    return sp_board_owner(board, x, y) == SP_EMPTY
               ? 0
               : SP_FULL_HEALTH - board->wounds[y * board->stride + x];
}

/* The same for each cell of a row. */
void sp_board_health_row(const sp_board *board, int y, uint8_t *health);

/* Hashes each row's owners and then its health, each with the hash before it as the seed. */
uint64_t sp_board_hash(const sp_board *board, uint64_t seed);

static inline void sp_board_put(sp_board *board, int x, int y, uint8_t owner, uint8_t health) {
    uint8_t wounds = owner == SP_EMPTY ? 0 : SP_FULL_HEALTH - health;
    board->owners[y * board->stride + x] = owner;
    board->wounds[y * board->stride + x] = wounds;
    board->wounded[y] |= (uint64_t)(wounds != 0) << x / SP_SPAN;
    board->occupied[y] |= (uint64_t)(owner != SP_EMPTY) << x / SP_SPAN;
}

static inline void sp_board_remove(sp_board *board, int x, int y) {
    board->owners[y * board->stride + x] = SP_EMPTY;
    board->wounds[y * board->stride + x] = 0;
}

/* Moves `cell` on to the next particle in reading order, and returns false if there is none.
 * Start at (0, 0). */
static inline bool sp_board_next_particle(const sp_board *board, sp_point *cell) {
    for (int y = cell->y, x = cell->x + 1; y < board->height; y++, x = 0) {
        while (x < board->width) {
            if (!(board->occupied[y] >> x / SP_SPAN & 1)) {
                x += SP_SPAN - x % SP_SPAN;
            } else if (sp_board_owner(board, x++, y) != SP_EMPTY) {
                *cell = (sp_point){x - 1, y};
                return true;
            }
        }
    }
    return false;
}

/* Moves `first` on to the first cell of the next span that holds one of `owner`'s particles, and
 * returns false if there is none. Start at (0, 0). */
bool sp_board_next_span(const sp_board *board, uint8_t owner, sp_point *first);

/* The highest owner in a span that is below `above`, or SP_EMPTY. Those are the owners that the
 * subtraction wraps round, so this is a plain maximum, which a compiler vectorises. */
static inline uint8_t sp_span_next_owner(const uint8_t *owners, uint8_t above) {
    uint8_t highest = 0;
    for (int i = 0; i < SP_SPAN; i++) {
        uint8_t wrapped = (uint8_t)(owners[i] - above);
        highest = wrapped > highest ? wrapped : highest;
    }
    return (uint8_t)sp_max(highest + above - 256, SP_EMPTY);
}

/* Each army's size and centre, by counting. One that lies across a join has its centre there.
 * An army that is gone has its centre at (0, 0). */
typedef struct {
    int armies[SP_MAX_TEAMS];
    sp_point centres[SP_MAX_TEAMS];
} sp_census;

sp_census sp_board_census(const sp_board *board);
