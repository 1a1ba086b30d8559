#include "server/engine/step/board.h"

#include "common/base/hash.h"

#include <stdalign.h>
#include <stdlib.h>

bool sp_board_create(sp_board *board, const sp_terrain *terrain) {
    *board = (sp_board){.width = terrain->width,
                        .height = terrain->height,
                        .stride = terrain->stride,
                        .owners = sp_plane_create(terrain),
                        .wounds = sp_plane_create(terrain),
                        .occupied = calloc((size_t)terrain->height, sizeof *board->occupied),
                        .wounded = calloc((size_t)terrain->height, sizeof *board->wounded)};
    return board->owners && board->wounds && board->occupied && board->wounded;
}

void sp_board_destroy(sp_board *board) {
    sp_plane_destroy(board->owners);
    sp_plane_destroy(board->wounds);
    free(board->occupied);
    free(board->wounded);
    *board = (sp_board){0};
}

void sp_board_health_row(const sp_board *board, int y, uint8_t *restrict health) {
    const uint8_t *owners = board->owners + (size_t)y * board->stride;
    const uint8_t *wounds = board->wounds + (size_t)y * board->stride;
    for (int x = 0; x < board->width; x++)
        health[x] = (uint8_t)((owners[x] == SP_EMPTY ? 0 : SP_FULL_HEALTH) - wounds[x]);
}

/* Works in whole spans, and reads only the wounds of those that have some. */
static void find_health(const sp_board *board, int y, uint8_t *restrict health) {
    const uint8_t *owners = board->owners + (size_t)y * board->stride;
    const uint8_t *wounds = board->wounds + (size_t)y * board->stride;
    for (int span = 0; span < board->stride / SP_SPAN; span++) {
        static const uint8_t NO_WOUNDS[SP_SPAN] = {0};
        size_t left = (size_t)span * SP_SPAN;
        const uint8_t *lost = board->wounded[y] >> span & 1 ? wounds + left : NO_WOUNDS;
        for (size_t i = 0; i < SP_SPAN; i++)
            health[left + i] =
                (uint8_t)((owners[left + i] == SP_EMPTY ? 0 : SP_FULL_HEALTH) - lost[i]);
    }
}

/* Health is found a row ahead: the hash would stall on bytes that have only just been stored. */
uint64_t sp_board_hash(const sp_board *board, uint64_t seed) {
    alignas(SP_SPAN) uint8_t health[2][SP_MAX_MAP_SIDE];
    size_t width = (size_t)board->width;
    find_health(board, 0, health[0]);
    for (int y = 0; y < board->height; y++) {
        seed = sp_hash(board->owners + (size_t)y * board->stride, width, seed);
        if (y + 1 < board->height) find_health(board, y + 1, health[(y + 1) % 2]);
        seed = sp_hash(health[y % 2], width, seed);
    }
    return seed;
}

typedef struct {
    int64_t count, x, y;
} totals;

/* Counts a span one owner at a time, in loops that a compiler vectorises. Most spans have one. */
static void count_span(const uint8_t *owners, int left, int y, totals *sums) {
    for (uint8_t above = UINT8_MAX;;) {
        uint8_t owner = SP_EMPTY;
        for (int i = 0; i < SP_SPAN; i++) {
            uint8_t candidate = owners[i] < above ? owners[i] : SP_EMPTY;
            owner = candidate > owner ? candidate : owner;
        }
        if (owner == SP_EMPTY) return;
        uint16_t count = 0;
        uint16_t columns = 0;
        for (uint16_t i = 0; i < (uint16_t)SP_SPAN; i++) {
            count += owners[i] == owner;
            columns += owners[i] == owner ? i : 0;
        }
        sums[owner - 1].count += count;
        sums[owner - 1].x += count * left + columns;
        sums[owner - 1].y += (int64_t)count * y;
        above = owner;
    }
}

sp_census sp_board_census(const sp_board *board) {
    totals sums[SP_MAX_TEAMS] = {{0}};
    for (int y = 0; y < board->height; y++) {
        for (uint64_t spans = board->occupied[y]; spans; spans &= spans - 1) {
            int left = sp_lowest_bit(spans) * SP_SPAN;
            count_span(&board->owners[y * board->stride + left], left, y, sums);
        }
    }
    sp_census census = {0};
    for (int team = 0; team < SP_MAX_TEAMS; team++) {
        totals sum = sums[team];
        if (!sum.count) continue;
        census.armies[team] = (int)sum.count;
        census.centres[team] = (sp_point){(int)((sum.x + sum.count / 2) / sum.count),
                                          (int)((sum.y + sum.count / 2) / sum.count)};
    }
    return census;
}
