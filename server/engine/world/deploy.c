#include "server/engine/world/deploy.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int16_t x, y;
    uint8_t team;
    bool odd_ring;
} queued_cell;

typedef struct {
    sp_board *board;
    const sp_terrain *terrain;
    int missing[SP_MAX_TEAMS];
    uint8_t *visited; /* the cells that this fill has reached */
    queued_cell *queue;
    int count;
} flood_fill;

static void visit(flood_fill *state, queued_cell next) {
    uint8_t *reached = &state->visited[next.y * state->board->stride + next.x];
    if (*reached || !state->missing[next.team]) return;
    *reached = 1;
    state->queue[state->count++] = next;
    if (sp_board_owner(state->board, next.x, next.y) != SP_EMPTY) return;
    sp_board_put(state->board, next.x, next.y, next.team + 1, SP_FULL_HEALTH);
    state->missing[next.team]--;
}

/* Floods from the starts of teams `first` up to `end`, all at one pace. Only every second ring
 * spreads diagonally, which makes the armies nearly round. */
static void flood(flood_fill *state, const sp_point *starts, int first, int end) {
    memset(state->visited, 0, (size_t)state->board->stride * state->board->height);
    state->count = 0;
    for (int team = first; team < end; team++)
        visit(state, (queued_cell){(int16_t)starts[team].x, (int16_t)starts[team].y, (uint8_t)team,
                                   false});
    for (int head = 0; head < state->count; head++) {
        queued_cell from = state->queue[head];
        unsigned exits = state->terrain->exits[from.y * state->board->stride + from.x];
        for (exits &= from.odd_ring ? 0xff : 0x55; exits; exits &= exits - 1) {
            int d = sp_lowest_bit(exits);
            visit(state, (queued_cell){(int16_t)(from.x + SP_DX[d]), (int16_t)(from.y + SP_DY[d]),
                                       from.team, !from.odd_ring});
        }
    }
}

bool sp_deploy(sp_board *board, const sp_arena *arena, const sp_point *starts, int army_size) {
    flood_fill state = {.board = board,
                        .terrain = &arena->terrain,
                        .visited = sp_plane_create(&arena->terrain),
                        .queue = malloc((size_t)arena->map->floor_cells * sizeof(queued_cell))};
    bool ready = state.visited && state.queue;
    if (ready) {
        for (int team = 0; team < arena->teams; team++)
            state.missing[team] = army_size;
        flood(&state, starts, 0, arena->teams);
        /* An army that the others hemmed in spreads on through them. */
        for (int team = 0; team < arena->teams; team++)
            if (state.missing[team]) flood(&state, starts, team, team + 1);
    }
    sp_plane_destroy(state.visited);
    free(state.queue);
    return ready;
}
