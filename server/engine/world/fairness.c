/* Dijkstra from all starts at once. Steps have only two lengths, so a queue for each keeps the
 * cells in order, and no cell enters either queue twice. */
#include "server/engine/world/fairness.h"

#include <stdlib.h>

static const int STEPS[2] = {SP_STRAIGHT_STEP, SP_DIAGONAL_STEP};

typedef struct {
    int cell, distance;
} visit;

typedef struct {
    const sp_map *map;
    sp_fairness *fairness;
    visit *heads[2], *tails[2];
} search;

static void note_rivals(sp_fairness *fairness, uint32_t here, uint32_t there, int length) {
    uint32_t all = here | there;
    for (; all; all &= all - 1) {
        int *to_rival = &fairness->to_rival[sp_lowest_bit(all)];
        *to_rival = sp_min(*to_rival, length);
    }
}

static unsigned either_side(int direction, int turn) {
    return 1U << ((direction + turn) & 7) | 1U << ((direction - turn) & 7);
}

/* On a current a particle goes with it, or along a wall that is in its way. */
static unsigned exits_of(const sp_map *map, sp_point cell) {
    unsigned exits = sp_map_exits(map, cell.x, cell.y);
    int current = sp_map_current(map, cell.x, cell.y);
    if (current == SP_NO_CURRENT) return exits;
    unsigned ahead = exits & (1U << current | either_side(current, 1));
    return ahead ? ahead : exits & either_side(current, 2);
}

static void expand(search *state, visit from) {
    const sp_map *map = state->map;
    uint32_t *nearest = state->fairness->nearest;
    uint8_t *first_steps = state->fairness->first_steps;
    sp_point at = {from.cell % map->width, from.cell / map->width};
    uint32_t owners = nearest[from.cell];
    for (unsigned exits = exits_of(map, at); exits; exits &= exits - 1) {
        int d = sp_lowest_bit(exits);
        sp_point next = sp_map_neighbour(map, at, d);
        visit to = {next.y * map->width + next.x, from.distance + STEPS[d % 2]};
        int known = state->fairness->distances[to.cell];
        if (nearest[to.cell] && nearest[to.cell] != owners)
            note_rivals(state->fairness, owners, nearest[to.cell], to.distance + known);
        uint8_t first = from.distance ? first_steps[from.cell] : (uint8_t)(1 << d);
        if (!nearest[to.cell] || to.distance < known) {
            state->fairness->distances[to.cell] = to.distance;
            nearest[to.cell] = owners;
            first_steps[to.cell] = first;
            *state->tails[d % 2]++ = to;
        } else if (to.distance == known) {
            int order = sp_lowest_bit(owners) - sp_lowest_bit(nearest[to.cell]);
            if (order <= 0) first_steps[to.cell] = first | (order ? 0 : first_steps[to.cell]);
            nearest[to.cell] |= owners;
        }
    }
}

static int evenness(const int *values, int count) {
    int min = INT32_MAX;
    int max = 1;
    for (int i = 0; i < count; i++) {
        min = sp_min(min, values[i]);
        max = sp_max(max, values[i]);
    }
    return (int)(((int64_t)100 * min + max / 2) / max);
}

static void measure(search *state, const sp_point *starts, int teams) {
    enum { WHOLE = 720720 }; /* parts of a cell: any number up to 16 divides it */
    sp_fairness *fairness = state->fairness;
    int64_t parts[SP_MAX_FAIR_TEAMS] = {0};
    for (int team = 0; team < teams; team++) {
        int cell = starts[team].y * state->map->width + starts[team].x;
        fairness->nearest[cell] = 1U << team;
        fairness->to_rival[team] = INT32_MAX;
        *state->tails[0]++ = (visit){cell, 0};
    }
    while (state->heads[0] < state->tails[0] || state->heads[1] < state->tails[1]) {
        int queue = state->heads[0] == state->tails[0] ||
                    (state->heads[1] < state->tails[1] &&
                     state->heads[1]->distance < state->heads[0]->distance);
        visit next = *state->heads[queue]++;
        if (next.distance > state->fairness->distances[next.cell]) continue;
        uint32_t owners = fairness->nearest[next.cell];
        for (uint32_t left = owners; left; left &= left - 1)
            parts[sp_lowest_bit(left)] += WHOLE / __builtin_popcount(owners);
        expand(state, next);
    }
    for (int team = 0; team < teams; team++) {
        fairness->floor[team] = (int)(parts[team] / WHOLE);
        int way = fairness->to_rival[team];
        fairness->to_rival[team] = way == INT32_MAX ? 0 : way / STEPS[0];
    }
    fairness->floor_evenness = evenness(fairness->floor, teams);
    fairness->rival_evenness = evenness(fairness->to_rival, teams);
}

bool sp_fairness_measure(sp_fairness *fairness, const sp_map *map, const sp_point *starts,
                         int teams, sp_error *error) {
    size_t cells = (size_t)map->width * map->height;
    *fairness = (sp_fairness){.nearest = calloc(cells, sizeof(uint32_t)),
                              .distances = calloc(cells, sizeof(int)),
                              .first_steps = calloc(cells, 1)};
    visit *straight = calloc(2 * (size_t)map->floor_cells, sizeof *straight);
    bool ready = fairness->nearest && fairness->distances && fairness->first_steps && straight;
    if (ready) {
        visit *diagonal = straight + map->floor_cells;
        measure(&(search){map, fairness, {straight, diagonal}, {straight, diagonal}}, starts,
                teams);
    }
    free(straight);
    return ready || sp_fail(error, "out of memory.");
}

void sp_fairness_destroy(sp_fairness *fairness) {
    free(fairness->nearest);
    free(fairness->distances);
    free(fairness->first_steps);
    fairness->nearest = NULL;
    fairness->distances = NULL;
    fairness->first_steps = NULL;
}
