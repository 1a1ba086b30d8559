/* The floor is reduced to probes, which each stand for as much of it, and to a few dozen sites,
 * which are spread evenly over it. A local search picks the fairest sites. Then the starts are
 * nudged, one at a time, to wherever nearby is fairer still. Last, they are balanced cell by cell.
 */
#include "server/engine/world/starts.h"

#include "common/base/grouped.h"
#include "server/engine/field/currents.h"
#include "server/engine/world/fairness.h"
#include "server/engine/world/start_balance.h"
#include "server/engine/world/start_merit.h"
#include "server/engine/world/start_spread.h"

#include <stdlib.h>
#include <string.h>

enum {
    SPARE_SITES = 40,
    MAX_SITES = SPARE_SITES + SP_MAX_FAIR_TEAMS,
    MAX_PROBES = 4096,
    LEAF_VISITS = 4 << 20, /* what the spare sites may cost, and the nudges too */
    ONE = 1024,
};

typedef struct {
    sp_leaf_id leaf;
    sp_point offset; /* from the leaf's centre, in half cells */
} probe;

typedef struct {
    sp_leaf_id leaf;
    uint32_t to_sites[MAX_SITES];
    uint32_t to_probes[MAX_PROBES];
} site;

typedef struct {
    const sp_quadtree *tree;
    sp_solver *solver;
    const sp_field *field; /* the last that it solved */

    /* `solver` ignores currents. If there are any, this one works on the map with each turned
     * round, so that its distances to a site are the real ones from it. */
    sp_map reversed;
    sp_quadtree reversed_tree;
    sp_solver *reversed_solver;

    int teams, probe_count, site_count;
    probe probes[MAX_PROBES];
    site sites[MAX_SITES];
    int chosen[SP_MAX_FAIR_TEAMS];

    /* How the floor is shared among all teams but the one that is being moved. */
    int mover;
    uint32_t distances[MAX_PROBES];
    uint8_t owners[MAX_PROBES];
    int shares[SP_MAX_FAIR_TEAMS];
} search;

/* One probe falls at random in each equal stretch of the floor, taken leaf by leaf. */
static void place_probes(search *state) {
    const sp_quadtree *tree = state->tree;
    int cells = tree->map->floor_cells;
    state->probe_count = sp_min(sp_clamp(128 * state->teams, 1024, MAX_PROBES), cells);
    sp_leaf_id id = 0;
    int passed = 0;
    uint64_t chance = 0;
    for (int i = 0; i < state->probe_count; i++) {
        int cell =
            (int)(((int64_t)i * cells + sp_random(&chance, (uint32_t)cells)) / state->probe_count);
        int side = tree->leaves[id].side;
        for (; cell >= passed + side * side; side = tree->leaves[++id].side)
            passed += side * side;
        cell -= passed;
        state->probes[i] = (probe){id, {cell % side * 2 + 1 - side, cell / side * 2 + 1 - side}};
    }
}

/* A probe is nearer than its leaf's centre by as much as it lies ahead of it. */
static void measure_probes(const search *state, const sp_field *field, site *place) {
    for (int i = 0; i < state->probe_count; i++) {
        probe at = state->probes[i];
        sp_point way = sp_heading_vector(sp_field_heading(field, at.leaf), ONE);
        int ahead = (way.x * at.offset.x + way.y * at.offset.y) * SP_CELL_LENGTH / (2 * ONE);
        place->to_probes[i] = (uint32_t)abs((int)sp_field_distance(field, at.leaf) - ahead);
    }
}

/* With currents, the way between two sites is the shortest by which their armies can meet. */
static uint32_t way_between(const search *state, const site *place, const site *other) {
    if (!state->reversed_solver || place->leaf == other->leaf)
        return sp_field_distance(state->field, other->leaf);
    uint32_t way = UINT32_MAX;
    for (int i = 0; i < state->probe_count; i++) {
        uint32_t both = place->to_probes[i] + other->to_probes[i];
        if (both < way) way = both;
    }
    return way < SP_AGAINST_CURRENT ? way : 0;
}

static void place_site(search *state, int index, sp_leaf_id leaf) {
    site *place = &state->sites[index];
    place->leaf = leaf;
    state->field = sp_solver_field(state->solver, leaf);
    measure_probes(state,
                   state->reversed_solver ? sp_solver_field(state->reversed_solver, leaf)
                                          : state->field,
                   place);
    for (int other = 0; other < state->site_count; other++)
        place->to_sites[other] = state->sites[other].to_sites[index] =
            way_between(state, place, &state->sites[other]);
}

static bool is_calm(const sp_quadtree *tree, sp_leaf_id leaf) {
    return sp_leaf_current(tree, leaf) == SP_NO_CURRENT;
}

/* A leaf with a current is taken only if no calm one is left. */
static sp_leaf_id farthest_leaf(const sp_quadtree *tree, const uint32_t *distances) {
    sp_leaf_id farthest = 0;
    uint32_t best = 0;
    for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++) {
        uint32_t rank =
            distances[leaf] + (distances[leaf] && is_calm(tree, leaf) ? SP_UNREACHED : 0);
        if (rank <= best) continue;
        best = rank;
        farthest = leaf;
    }
    return farthest;
}

/* No path is over twice as long as the longest from one leaf, so one field checks them all. */
static bool check_longest_way(search *state, uint32_t *distances, sp_error *error) {
    state->field = sp_solver_field(state->solver, 0);
    uint32_t longest = 0;
    for (sp_leaf_id leaf = 0; leaf < state->tree->leaf_count; leaf++) {
        distances[leaf] = sp_field_distance(state->field, leaf);
        if (distances[leaf] > longest) longest = distances[leaf];
    }
    return longest < SP_UNREACHED / 2 ||
           sp_fail(error,
                   "a way along the floor is longer than the limit of %s cells.\n"
                   "Open some gaps in the walls.",
                   sp_grouped(SP_UNREACHED / 2 / SP_CELL_LENGTH).text);
}

static int affordable_solves(const search *state) {
    return (int)(LEAF_VISITS / state->tree->leaf_count) / (state->reversed_solver ? 2 : 1);
}

/* Each site is the leaf farthest from those before it. */
static void spread_sites(search *state, uint32_t *distances) {
    int wanted = state->teams + sp_clamp(affordable_solves(state), 8, SPARE_SITES);
    sp_leaf_id next = farthest_leaf(state->tree, distances);
    do {
        int index = state->site_count++;
        place_site(state, index, next);
        for (sp_leaf_id leaf = 0; leaf < state->tree->leaf_count; leaf++) {
            uint32_t distance = sp_field_distance(state->field, leaf);
            if (index == 0 || distance < distances[leaf]) distances[leaf] = distance;
        }
        next = farthest_leaf(state->tree, distances);
    } while (state->site_count < wanted && distances[next] > 0);
}

static void lift(search *state, int mover) {
    state->mover = mover;
    memset(state->distances, 0xff, sizeof state->distances);
    for (int team = 0; team < state->teams; team++) {
        const uint32_t *to_probes = state->sites[state->chosen[team]].to_probes;
        for (int i = 0; team != mover && i < state->probe_count; i++) {
            if (to_probes[i] >= state->distances[i]) continue;
            state->distances[i] = to_probes[i];
            state->owners[i] = (uint8_t)team;
        }
    }
    memset(state->shares, 0, sizeof state->shares);
    for (int i = 0; i < state->probe_count; i++)
        state->shares[state->owners[i]]++;
}

/* How good the starts would be with the lifted team at this site. */
static int64_t merit(const search *state, int candidate) {
    int shares[SP_MAX_FAIR_TEAMS];
    int chosen[SP_MAX_FAIR_TEAMS];
    memcpy(shares, state->shares, sizeof shares);
    memcpy(chosen, state->chosen, sizeof chosen);
    chosen[state->mover] = candidate;
    for (int i = 0; i < state->probe_count; i++) {
        if (state->sites[candidate].to_probes[i] >= state->distances[i]) continue;
        shares[state->owners[i]]--;
        shares[state->mover]++;
    }
    int to_rival[SP_MAX_FAIR_TEAMS];
    for (int team = 0; team < state->teams; team++) {
        const uint32_t *to_sites = state->sites[chosen[team]].to_sites;
        to_rival[team] = INT32_MAX;
        for (int rival = 0; rival < state->teams; rival++)
            if (rival != team)
                to_rival[team] = sp_min(to_rival[team], (int)to_sites[chosen[rival]]);
    }
    return sp_start_merit(shares, to_rival, state->teams, 1);
}

/* Moves one start at a time to a better site, until none can be moved. Ties for a probe make the
 * merit depend a little on who is lifted, so the rounds are counted too. */
static int64_t improve(search *state) {
    int64_t best = 0;
    for (int turn = 0, settled = 0; settled < state->teams && turn < 8 * state->teams; turn++) {
        int team = turn % state->teams;
        lift(state, team);
        best = merit(state, state->chosen[team]);
        settled++;
        for (int candidate = 0; candidate < state->site_count; candidate++) {
            int64_t score = merit(state, candidate);
            if (score <= best) continue;
            best = score;
            state->chosen[team] = candidate;
            settled = 1;
        }
    }
    return best;
}

static void choose_sites(search *state) {
    int64_t best = -1;
    int kept[SP_MAX_FAIR_TEAMS] = {0};
    for (int attempt = 0; attempt < sp_clamp(48 / state->teams, 1, 8); attempt++) {
        for (int team = 0; team < state->teams; team++)
            state->chosen[team] = (attempt + team) % state->site_count;
        int64_t score = improve(state);
        if (score <= best) continue;
        best = score;
        memcpy(kept, state->chosen, sizeof kept);
    }
    memcpy(state->chosen, kept, sizeof kept);
}

static int unchosen_site(const search *state) {
    bool taken[MAX_SITES] = {0};
    for (int team = 0; team < state->teams; team++)
        taken[state->chosen[team]] = true;
    int index = 0;
    while (taken[index])
        index++;
    return index;
}

/* The leaf of the nearest of so many random probes. */
static sp_leaf_id leaf_near(const search *state, const site *from, int draws, uint64_t *chance) {
    sp_leaf_id leaf = from->leaf;
    for (uint32_t min = UINT32_MAX; draws--;) {
        uint32_t i = sp_random(chance, (uint32_t)state->probe_count);
        if (from->to_probes[i] >= min || state->probes[i].leaf == from->leaf ||
            !is_calm(state->tree, state->probes[i].leaf))
            continue;
        min = from->to_probes[i];
        leaf = state->probes[i].leaf;
    }
    return leaf;
}

/* The nudges get shorter as they go on. */
static void nudge(search *state) {
    int nudges = sp_min(32 + 20 * state->teams, affordable_solves(state));
    uint64_t chance = 0;
    for (int turn = 0; turn < nudges && state->site_count > state->teams; turn++) {
        int team = turn % state->teams;
        int spare = unchosen_site(state);
        int draws = state->teams * (3 + 12 * turn / nudges);
        place_site(state, spare,
                   leaf_near(state, &state->sites[state->chosen[team]], draws, &chance));
        lift(state, team);
        if (merit(state, spare) > merit(state, state->chosen[team])) state->chosen[team] = spare;
    }
}

/* The leaves of the two trees are the same, since they depend only on where currents differ. */
static bool reverse_currents(search *state, sp_error *error) {
    const sp_map *map = state->tree->map;
    if (!map->currents) return true;
    size_t cells = (size_t)map->width * map->height;
    state->reversed = *map;
    state->reversed.currents = calloc(cells, 1);
    if (!state->reversed.currents) return sp_fail(error, "out of memory.");
    for (size_t cell = 0; cell < cells; cell++)
        if (map->currents[cell])
            state->reversed.currents[cell] = (map->currents[cell] + 3) % SP_DIRECTIONS + 1;
    if (!sp_quadtree_build(&state->reversed_tree, &state->reversed, state->tree->leaf_count, error))
        return false;
    state->reversed_solver = sp_solver_create(&state->reversed_tree);
    return state->reversed_solver || sp_fail(error, "out of memory.");
}

static bool choose(search *state, uint32_t *distances, sp_point *starts, sp_error *error) {
    if (!reverse_currents(state, error)) return false;
    place_probes(state);
    spread_sites(state, distances);
    choose_sites(state);
    nudge(state);
    for (int team = 0; team < state->teams; team++) {
        sp_leaf leaf = state->tree->leaves[state->sites[state->chosen[team]].leaf];
        starts[team] = (sp_point){leaf.x + leaf.side / 2, leaf.y + leaf.side / 2};
    }
    return sp_starts_balance(state->tree->map, state->teams, starts, error);
}

bool sp_starts_choose(const sp_quadtree *tree, int teams, sp_point *starts, sp_error *error) {
    search *state = calloc(1, sizeof *state);
    if (!state) return sp_fail(error, "out of memory.");
    state->tree = tree;
    state->teams = teams;
    state->solver = sp_solver_create(tree);
    if (state->solver) sp_solver_ignore_currents(state->solver);
    uint32_t *distances = calloc(tree->leaf_count, sizeof *distances);
    bool done = state->solver && distances ? check_longest_way(state, distances, error)
                                           : sp_fail(error, "out of memory.");
    if (done && sp_map_has_starts(tree->map, teams)) {
        memcpy(starts, tree->map->starts, (size_t)teams * sizeof *starts);
    } else if (done && teams > SP_MAX_FAIR_TEAMS) {
        done = sp_starts_spread(tree, teams, starts, error);
    } else if (done) {
        done = choose(state, distances, starts, error);
    }
    free(distances);
    sp_solver_destroy(state->solver);
    sp_solver_destroy(state->reversed_solver);
    sp_quadtree_destroy(&state->reversed_tree);
    free(state->reversed.currents);
    free(state);
    return done;
}
