#include "server/engine/world/deploy.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int16_t x, y;
    uint8_t team;
    bool odd_ring;
} queued_cell;

struct sp_deployer {
    const sp_terrain *terrain;
    int missing[SP_MAX_TEAMS];
    uint8_t *visited; /* the cells that this flood has reached */
    queued_cell *queue;
    int count;
};

sp_deployer *sp_deployer_create(const sp_terrain *terrain) {
    sp_deployer *deployer = malloc(sizeof *deployer);
    if (!deployer) return NULL;
    *deployer =
        (sp_deployer){.terrain = terrain,
                      .visited = calloc((size_t)terrain->stride, (size_t)terrain->height),
                      .queue = malloc((size_t)terrain->map->floor_cells * sizeof(queued_cell))};
    if (deployer->visited && deployer->queue) return deployer;
    sp_deployer_destroy(deployer);
    return NULL;
}

void sp_deployer_destroy(sp_deployer *deployer) {
    if (!deployer) return;
    free(deployer->visited);
    free(deployer->queue);
    free(deployer);
}

static void visit(sp_deployer *self, sp_board *board, sp_point cell, int team, bool odd_ring) {
    uint8_t *reached = &self->visited[cell.y * board->stride + cell.x];
    if (*reached || !self->missing[team]) return;
    *reached = 1;
    self->queue[self->count++] =
        (queued_cell){(int16_t)cell.x, (int16_t)cell.y, (uint8_t)team, odd_ring};
    if (sp_board_owner(board, cell.x, cell.y) != SP_EMPTY) return;
    sp_board_put(board, cell.x, cell.y, (uint8_t)(team + 1), SP_FULL_HEALTH);
    self->missing[team]--;
}

/* Floods from the starts of `count` teams from `first` on, all at one pace. Only every second ring
 * spreads diagonally, which makes the armies nearly round. */
static void flood(sp_deployer *self, sp_board *board, const sp_point *starts, int first,
                  int count) {
    self->count = 0;
    for (int i = 0; i < count; i++)
        visit(self, board, starts[i], first + i, false);
    for (int head = 0; head < self->count; head++) {
        queued_cell from = self->queue[head];
        unsigned exits = sp_terrain_exits(self->terrain, from.x, from.y);
        for (exits &= from.odd_ring ? 0xff : 0x55; exits; exits &= exits - 1) {
            sp_point next = sp_map_neighbour(self->terrain->map, (sp_point){from.x, from.y},
                                             sp_lowest_bit(exits));
            visit(self, board, next, from.team, !from.odd_ring);
        }
    }
    for (const queued_cell *cell = self->queue; cell < self->queue + self->count; cell++)
        self->visited[cell->y * board->stride + cell->x] = 0;
}

void sp_deploy_all(sp_deployer *deployer, sp_board *board, const sp_point *starts, const int *sizes,
                   int teams) {
    memcpy(deployer->missing, sizes, (size_t)teams * sizeof *sizes);
    flood(deployer, board, starts, 0, teams);
    /* An army that the others hemmed in spreads on through them. */
    for (int team = 0; team < teams; team++)
        if (deployer->missing[team]) flood(deployer, board, &starts[team], team, 1);
}

void sp_deploy_one(sp_deployer *deployer, sp_board *board, int team, sp_point start,
                   sp_healths healths) {
    deployer->missing[team] = 0;
    for (int health = 1; health <= SP_FULL_HEALTH; health++)
        deployer->missing[team] += healths.counts[health];
    flood(deployer, board, &start, team, 1);
    uint8_t health = 1;
    for (int i = 0; i < deployer->count; i++) {
        queued_cell cell = deployer->queue[i];
        if (sp_board_owner(board, cell.x, cell.y) != team + 1) continue;
        while (health < SP_FULL_HEALTH && !healths.counts[health])
            health++;
        healths.counts[health]--;
        sp_board_put(board, cell.x, cell.y, (uint8_t)(team + 1), health);
    }
}
