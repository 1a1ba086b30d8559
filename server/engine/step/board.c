#include "server/engine/step/board.h"

#include "common/base/hash.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

bool sp_board_create(sp_board *board, const sp_terrain *terrain) {
    *board = (sp_board){.width = terrain->width,
                        .height = terrain->height,
                        .stride = terrain->stride,
                        .wrap = sp_map_wrap(terrain->map),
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

bool sp_board_next_span(const sp_board *board, uint8_t owner, sp_point *first) {
    uint64_t ahead = ~UINT64_C(1) << first->x / SP_SPAN;
    for (int y = first->y; y < board->height; y++, ahead = UINT64_MAX) {
        for (uint64_t spans = board->occupied[y] & ahead; spans; spans &= spans - 1) {
            *first = (sp_point){sp_lowest_bit(spans) * SP_SPAN, y};
            if (memchr(&board->owners[y * board->stride + first->x], owner, SP_SPAN)) return true;
        }
    }
    return false;
}

typedef struct {
    int64_t count, x, y;
} totals;

static sp_point mean_of(totals sum) {
    return (sp_point){(int)((sum.x + sum.count / 2) / sum.count),
                      (int)((sum.y + sum.count / 2) / sum.count)};
}

/* Counts the particles of the highest owner below `*owner`, which becomes that one, or SP_EMPTY.
 * A compiler vectorises these loops. Most spans have one owner. */
static inline totals count_next_owner(const uint8_t *owners, int left, int y, uint8_t *owner) {
    uint8_t next = *owner = sp_span_next_owner(owners, *owner);
    if (next == SP_EMPTY) return (totals){0};
    uint16_t count = 0;
    uint16_t columns = 0;
    for (uint16_t i = 0; i < (uint16_t)SP_SPAN; i++) {
        count += owners[i] == next;
        columns += owners[i] == next ? i : 0;
    }
    return (totals){count, count * left + columns, (int64_t)count * y};
}

/* The armies so far. On a map with joins, each is counted in the copies nearest to its anchor. */
typedef struct {
    totals sums[SP_MAX_TEAMS];
    sp_point anchors[SP_MAX_TEAMS];
    bool anchored; /* if not, an army's anchor is the centre of what has been counted */
} tally;

static totals nearest_image(sp_wrap wrap, sp_point anchor, totals part) {
    sp_point copy = sp_wrap_nearest_copy(wrap, anchor, mean_of(part));
    sp_point origin = sp_wrap_image(wrap, (sp_point){0, 0}, copy);
    int flips = sp_wrap_flips(wrap, copy);
    return (totals){part.count, origin.x * part.count + (flips & SP_AXIS_X ? -part.x : part.x),
                    origin.y * part.count + (flips & SP_AXIS_Y ? -part.y : part.y)};
}

static inline void add_part(tally *armies, const sp_wrap *wrap, int team, totals part) {
    totals *sum = &armies->sums[team];
    if (wrap && armies->anchored)
        part = nearest_image(*wrap, armies->anchors[team], part);
    else if (wrap && sum->count)
        part = nearest_image(*wrap, mean_of(*sum), part);
    *sum = (totals){sum->count + part.count, sum->x + part.x, sum->y + part.y};
}

/* `wrap` is NULL if there are no joins. */
static inline __attribute__((always_inline)) void count_spans(const sp_board *board,
                                                              const sp_wrap *wrap, tally *armies) {
    for (int y = 0; y < board->height; y++) {
        for (uint64_t spans = board->occupied[y]; spans; spans &= spans - 1) {
            int left = sp_lowest_bit(spans) * SP_SPAN;
            for (uint8_t owner = UINT8_MAX; owner != SP_EMPTY;) {
                totals part =
                    count_next_owner(&board->owners[y * board->stride + left], left, y, &owner);
                if (part.count) add_part(armies, wrap, owner - 1, part);
            }
        }
    }
}

static sp_census count_armies(const sp_board *board, tally *armies) {
    /* On a narrow map, one span could hold particles from both sides of a join. */
    if (board->wrap.joins.joined & SP_AXIS_X && board->width < 2 * SP_SPAN)
        for (sp_point cell = {0, 0}; sp_board_next_particle(board, &cell);)
            add_part(armies, &board->wrap, sp_board_owner(board, cell.x, cell.y) - 1,
                     (totals){1, cell.x, cell.y});
    else if (board->wrap.joins.joined)
        count_spans(board, &board->wrap, armies);
    else
        count_spans(board, NULL, armies);
    sp_census census = {0};
    for (int team = 0; team < SP_MAX_TEAMS; team++) {
        census.armies[team] = (int)armies->sums[team].count;
        if (census.armies[team])
            census.centres[team] = sp_box_nearest(
                board->wrap.tile, sp_wrap_fold(board->wrap, mean_of(armies->sums[team])));
    }
    return census;
}

/* With joins, the first count can be misled by the stragglers that it meets first. */
sp_census sp_board_census(const sp_board *board) {
    sp_census first = count_armies(board, &(tally){0});
    if (!board->wrap.joins.joined) return first;
    tally armies = {.anchored = true};
    memcpy(armies.anchors, first.centres, sizeof armies.anchors);
    return count_armies(board, &armies);
}
