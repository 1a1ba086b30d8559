/* A trust-region search. One measurement of the floor also tells how each border between two teams
 * would shift if either start moved. All starts are moved on that linear model, which is cheap, and
 * the next measurement says whether to keep the moves, and how far to trust the model. */
#include "server/engine/world/start_balance.h"

#include "server/engine/world/fairness.h"
#include "server/engine/world/start_merit.h"

#include <stdlib.h>
#include <string.h>

enum {
    EVEN_ENOUGH = 92,      /* percent */
    CELL_VISITS = 4 << 20, /* what all measurements together may cost */
    MAX_MEASUREMENTS = 32,
    STRICTNESS = 8,
    SWEEPS = 4,
    UNIT = 64, /* the length of a unit vector */
};

/* One team's side of its border with another. A pull is a sum of unit vectors, each the way in
 * which the start would move to come nearer to a cell. */
typedef struct {
    int way;             /* the shortest between the two starts, or 0 if they have no border */
    sp_point way_pull;   /* to where that way crosses the border */
    sp_point floor_pull; /* to all cells along the border */
} border;

typedef struct {
    const sp_map *map;
    int teams;
    sp_point pulls[256]; /* for each set of first steps */

    /* The model, made where the starts had the most merit. */
    sp_point starts[SP_MAX_FAIR_TEAMS];
    int floor[SP_MAX_FAIR_TEAMS];
    border borders[SP_MAX_FAIR_TEAMS][SP_MAX_FAIR_TEAMS];
    uint32_t neighbours[SP_MAX_FAIR_TEAMS];

    sp_point moves[SP_MAX_FAIR_TEAMS]; /* from `starts` */
} model;

static sp_point sum(sp_point a, sp_point b) {
    return (sp_point){a.x + b.x, a.y + b.y};
}

static int dot(sp_point a, sp_point b) {
    return a.x * b.x + a.y * b.y;
}

static sp_point pull_of(unsigned first_steps) {
    sp_point all = {0};
    for (; first_steps; first_steps &= first_steps - 1)
        all = sum(all, sp_heading_vector((sp_heading)(32 * sp_lowest_bit(first_steps)), UNIT));
    return all.x || all.y ? sp_heading_vector(sp_heading_of(all.x, all.y), UNIT) : all;
}

static void add_to_border(model *state, const sp_fairness *measured, int cell, int beyond) {
    int team = sp_lowest_bit(measured->nearest[cell]);
    int rival = sp_lowest_bit(measured->nearest[beyond]);
    if (team == rival) return;
    border *side = &state->borders[team][rival];
    sp_point pull = state->pulls[measured->first_steps[cell]];
    int way = measured->distances[cell] + SP_STRAIGHT_STEP + measured->distances[beyond];
    state->neighbours[team] |= 1U << rival;
    side->floor_pull = sum(side->floor_pull, pull);
    if (side->way && side->way <= way) return;
    side->way = way;
    side->way_pull = pull;
}

static void fit(model *state, const sp_point *starts, const sp_fairness *measured) {
    const sp_map *map = state->map;
    memcpy(state->starts, starts, (size_t)state->teams * sizeof *starts);
    memcpy(state->floor, measured->floor, sizeof state->floor);
    memset(state->borders, 0, sizeof state->borders);
    memset(state->neighbours, 0, sizeof state->neighbours);
    for (int y = 1; y < map->height - 1; y++) {
        for (int x = 1; x < map->width - 1; x++) {
            int cell = y * map->width + x;
            for (int d = 0; measured->nearest[cell] && d <= 2; d += 2) {
                sp_point next = sp_map_neighbour(map, (sp_point){x, y}, d);
                int beyond = next.y * map->width + next.x;
                if (!measured->nearest[beyond] ||
                    measured->nearest[cell] == measured->nearest[beyond])
                    continue;
                add_to_border(state, measured, cell, beyond);
                add_to_border(state, measured, beyond, cell);
            }
        }
    }
}

/* A border shifts by half of what either start moves towards it. */
static int64_t predicted_merit(const model *state) {
    int floors[SP_MAX_FAIR_TEAMS];
    int ways[SP_MAX_FAIR_TEAMS];
    for (int team = 0; team < state->teams; team++) {
        int gain = 0;
        ways[team] = INT32_MAX;
        for (uint32_t left = state->neighbours[team]; left; left &= left - 1) {
            int rival = sp_lowest_bit(left);
            const border *ours = &state->borders[team][rival];
            const border *theirs = &state->borders[rival][team];
            gain += (dot(ours->floor_pull, state->moves[team]) -
                     dot(theirs->floor_pull, state->moves[rival])) /
                    (2 * UNIT);
            int closer = dot(ours->way_pull, state->moves[team]) +
                         dot(theirs->way_pull, state->moves[rival]);
            ways[team] = sp_min(ways[team], ours->way - closer * SP_STRAIGHT_STEP / UNIT);
        }
        if (!state->neighbours[team]) ways[team] = 0;
        floors[team] = sp_max(state->floor[team] + gain, 0);
    }
    return sp_start_merit(floors, ways, state->teams, STRICTNESS);
}

/* Adds so many steps to a team's move. Fails at a wall, a join, a current, another start or the end
 * of its reach. */
static bool walk(model *state, int team, int direction, int steps, int reach) {
    sp_point *move = &state->moves[team];
    sp_point at = sum(state->starts[team], *move);
    for (; steps; steps--) {
        if (!(sp_map_exits(state->map, at.x, at.y) >> direction & 1)) return false;
        at = sum(at, (sp_point){SP_DX[direction], SP_DY[direction]});
        if (!state->map->floor[at.y * state->map->width + at.x] ||
            sp_map_current(state->map, at.x, at.y) != SP_NO_CURRENT)
            return false;
    }
    *move = (sp_point){at.x - state->starts[team].x, at.y - state->starts[team].y};
    for (int other = 0; other < state->teams; other++) {
        sp_point taken = sum(state->starts[other], state->moves[other]);
        if (other != team && taken.x == at.x && taken.y == at.y) return false;
    }
    return dot(*move, *move) <= reach * reach + 1;
}

/* Returns false if no move looks better than none. */
static bool plan_moves(model *state, int reach) {
    memset(state->moves, 0, sizeof state->moves);
    int64_t unmoved = predicted_merit(state);
    int64_t best = unmoved;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        int steps = sp_max(reach * (SWEEPS - sweep) / (2 * SWEEPS), 1);
        for (int team = 0; team < state->teams; team++) {
            sp_point from = state->moves[team];
            sp_point kept = from;
            for (int d = 0; d < SP_DIRECTIONS; d++) {
                state->moves[team] = from;
                int64_t merit = walk(state, team, d, steps, reach) ? predicted_merit(state) : 0;
                if (merit <= best) continue;
                best = merit;
                kept = state->moves[team];
            }
            state->moves[team] = kept;
        }
    }
    return best > unmoved;
}

static bool search(model *state, int measurements, sp_point *starts, sp_error *error) {
    size_t size = (size_t)state->teams * sizeof *starts;
    int max_reach = (int)sp_square_root((uint64_t)(state->map->floor_cells / state->teams)) / 4;
    int reach = max_reach;
    int best_evenness = -1;
    int64_t best_merit = -1;
    sp_point trial[SP_MAX_FAIR_TEAMS];
    memcpy(trial, starts, size);
    while (measurements--) {
        sp_fairness measured;
        if (!sp_fairness_measure(&measured, state->map, trial, state->teams, error)) {
            sp_fairness_destroy(&measured);
            return false;
        }
        int evenness = sp_min(measured.floor_evenness, measured.rival_evenness);
        if (evenness > best_evenness) {
            best_evenness = evenness;
            memcpy(starts, trial, size);
        }
        int64_t merit = sp_start_merit(measured.floor, measured.to_rival, state->teams, STRICTNESS);
        if (merit > best_merit) {
            best_merit = merit;
            fit(state, trial, &measured);
            reach = sp_min(reach + 1 + reach / 4, max_reach);
        } else {
            reach /= 2;
        }
        sp_fairness_destroy(&measured);
        if (evenness >= EVEN_ENOUGH || !reach || !plan_moves(state, reach)) break;
        for (int team = 0; team < state->teams; team++)
            trial[team] = sum(state->starts[team], state->moves[team]);
    }
    return true;
}

bool sp_starts_balance(const sp_map *map, int teams, sp_point *starts, sp_error *error) {
    int measurements = sp_min(CELL_VISITS / map->floor_cells, MAX_MEASUREMENTS);
    if (measurements < 4) return true;
    model *state = calloc(1, sizeof *state);
    if (!state) return sp_fail(error, "out of memory.");
    state->map = map;
    state->teams = teams;
    for (int steps = 0; steps < SP_COUNT(state->pulls); steps++)
        state->pulls[steps] = pull_of((unsigned)steps);
    bool done = search(state, measurements, starts, error);
    free(state);
    return done;
}
