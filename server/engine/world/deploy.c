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

/* Queues a cell, unless the flood has reached it before. */
static inline bool visit(sp_deployer *self, sp_point cell, int team, bool odd_ring) {
    uint8_t *reached = &self->visited[cell.y * self->terrain->stride + cell.x];
    if (*reached) return false;
    *reached = 1;
    self->queue[self->count++] =
        (queued_cell){(int16_t)cell.x, (int16_t)cell.y, (uint8_t)team, odd_ring};
    return true;
}

/* Only every second ring spreads diagonally, which makes the armies nearly round. Most neighbours
 * have been reached already, and inside the map those are left out with no branch. */
static inline unsigned ways_on(const sp_deployer *self, queued_cell from) {
    const sp_terrain *terrain = self->terrain;
    const uint8_t *visited = &self->visited[from.y * terrain->stride + from.x];
    unsigned closed = from.odd_ring ? 0 : 0xaa;
#pragma GCC unroll 8
    for (int d = 0; d < SP_DIRECTIONS; d++)
        closed |= (unsigned)visited[SP_DY[d] * terrain->stride + SP_DX[d]] << d;
    return sp_terrain_exits(terrain, from.x, from.y) & ~closed;
}

static inline sp_point neighbour(const sp_deployer *self, queued_cell from, unsigned ways) {
    return sp_map_neighbour(self->terrain->map, (sp_point){from.x, from.y}, sp_lowest_bit(ways));
}

static void end_flood(sp_deployer *self) {
    uint8_t *visited = self->visited;
    int stride = self->terrain->stride;
    for (const queued_cell *cell = self->queue, *end = cell + self->count; cell < end; cell++)
        visited[cell->y * stride + cell->x] = 0;
    self->count = 0;
}

static void claim(sp_deployer *self, sp_board *board, sp_point cell, int team, bool odd_ring,
                  int *missing) {
    if (!missing[team] || !visit(self, cell, team, odd_ring)) return;
    sp_board_put(board, cell.x, cell.y, (uint8_t)(team + 1), SP_FULL_HEALTH);
    missing[team]--;
}

void sp_deploy_all(sp_deployer *deployer, sp_board *board, const sp_point *starts, const int *sizes,
                   int teams) {
    int missing[SP_MAX_TEAMS];
    memcpy(missing, sizes, (size_t)teams * sizeof *sizes);
    for (int team = 0; team < teams; team++)
        claim(deployer, board, starts[team], team, false, missing);
    for (int head = 0; head < deployer->count; head++) {
        queued_cell from = deployer->queue[head];
        for (unsigned ways = ways_on(deployer, from); ways; ways &= ways - 1)
            claim(deployer, board, neighbour(deployer, from, ways), from.team, !from.odd_ring,
                  missing);
    }
    end_flood(deployer);
    /* An army that the others hemmed in spreads on through them. */
    for (int team = 0; team < teams; team++)
        sp_deploy_one(deployer, board, team, starts[team],
                      (sp_healths){.counts[SP_FULL_HEALTH] = missing[team]});
}

void sp_deploy_one(sp_deployer *deployer, sp_board *board, int team, sp_point start,
                   sp_healths healths) {
    /* Copies that the planes cannot alias. */
    sp_deployer self = *deployer;
    sp_board planes = *board;
    visit(&self, start, team, false);
    int head = 0;
    for (int health = 1; health <= SP_FULL_HEALTH; health++) {
        for (int missing = healths.counts[health]; missing && head < self.count;) {
            queued_cell cell = self.queue[head++];
            for (unsigned ways = ways_on(&self, cell); ways; ways &= ways - 1)
                visit(&self, neighbour(&self, cell, ways), team, !cell.odd_ring);
            if (sp_board_owner(&planes, cell.x, cell.y) != SP_EMPTY) continue;
            sp_board_put(&planes, cell.x, cell.y, (uint8_t)(team + 1), (uint8_t)health);
            missing--;
        }
    }
    end_flood(&self);
}
