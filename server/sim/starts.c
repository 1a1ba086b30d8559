/* The floor is first reduced to a few dozen sites, spread evenly over it. The starts are the
 * sites that a local search finds fairest. */
#include "server/sim/starts.h"

#include "common/base/limits.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { SPARE_SITES = 48, MOST_SITES = SPARE_SITES + SP_MAX_TEAMS, SEARCHES = 8 };

typedef struct {
    int count;
    sp_leaf_id leaves[MOST_SITES];
    uint32_t floor[MOST_SITES]; /* cells nearer to this site than to any other */
    uint32_t distances[MOST_SITES][MOST_SITES];
} sites;

typedef struct {
    uint32_t distance;
    int site;
} nearest_site;

static sp_leaf_id farthest_leaf(const sp_quadtree *tree, const nearest_site *nearest) {
    sp_leaf_id farthest = 0;
    for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++)
        if (nearest[leaf].distance > nearest[farthest].distance) farthest = leaf;
    return farthest;
}

/* No way is more than twice as long as the longest from one leaf, so this vouches for all fields.
 */
static bool check_longest_way(uint32_t from_one_leaf, sp_error *error) {
    return from_one_leaf < SP_UNREACHED / 2 ||
           sp_fail(error,
                   "a way along the floor is longer than the limit of %s cells.\n"
                   "Open some gaps in the walls.",
                   sp_grouped(SP_UNREACHED / 2 / SP_CELL_LENGTH).text);
}

/* Each site is the leaf farthest from those before it. */
static bool spread_sites(sites *all, int wanted, const sp_quadtree *tree, sp_solver *solver,
                         sp_field *field, nearest_site *nearest, sp_error *error) {
    sp_solver_run(solver, 0, field);
    for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++)
        nearest[leaf].distance = sp_field_distance(field, leaf);
    sp_leaf_id next = farthest_leaf(tree, nearest);
    if (!check_longest_way(nearest[next].distance, error)) return false;

    do {
        int site = all->count++;
        all->leaves[site] = next;
        sp_solver_run(solver, next, field);
        for (int other = 0; other < site; other++)
            all->distances[site][other] = all->distances[other][site] =
                sp_field_distance(field, all->leaves[other]);
        for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++) {
            uint32_t distance = sp_field_distance(field, leaf);
            if (site == 0 || distance < nearest[leaf].distance)
                nearest[leaf] = (nearest_site){distance, site};
        }
        next = farthest_leaf(tree, nearest);
    } while (all->count < wanted && nearest[next].distance > 0);

    for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++)
        all->floor[nearest[leaf].site] += tree->leaves[leaf].side * tree->leaves[leaf].side;
    return true;
}

/* The least of the values over the greatest, in 1024ths. */
static uint64_t evenness(const uint64_t *values, int count, uint64_t *least) {
    uint64_t greatest = 1;
    *least = UINT64_MAX;
    for (int i = 0; i < count; i++) {
        if (values[i] < *least) *least = values[i];
        if (values[i] > greatest) greatest = values[i];
    }
    return *least * 1024 / greatest;
}

/* A site's floor goes to the nearest start. Starts that are nearly as near get a share, or else
 * the sites on a border would swing the totals. */
static void share_floor(const sites *all, int site, const int *chosen, int teams, uint64_t *floor) {
    const uint32_t *distances = all->distances[site];
    uint32_t least = UINT32_MAX;
    for (int team = 0; team < teams; team++)
        if (distances[chosen[team]] < least) least = distances[chosen[team]];
    uint32_t reach = least + least / 4 + 1;
    uint64_t total = 0;
    for (int team = 0; team < teams; team++)
        if (distances[chosen[team]] < reach) total += reach - distances[chosen[team]];
    for (int team = 0; team < teams; team++)
        if (distances[chosen[team]] < reach)
            floor[team] += (uint64_t)all->floor[site] * (reach - distances[chosen[team]]) / total;
}

/* Distance weighs a little more than evenness, or starts that huddle evenly would do. */
static uint64_t fairness(const sites *all, const int *chosen, int teams) {
    uint64_t floor[SP_MAX_TEAMS] = {0};
    for (int site = 0; site < all->count; site++)
        share_floor(all, site, chosen, teams, floor);
    uint64_t to_rival[SP_MAX_TEAMS];
    for (int team = 0; team < teams; team++) {
        to_rival[team] = UINT64_MAX;
        for (int rival = 0; rival < teams; rival++) {
            uint32_t distance = all->distances[chosen[team]][chosen[rival]];
            if (rival != team && distance < to_rival[team]) to_rival[team] = distance;
        }
    }
    uint64_t least_floor;
    uint64_t closest;
    uint64_t even = evenness(floor, teams, &least_floor) * evenness(to_rival, teams, &closest);
    return (even + 1) * closest * sp_square_root(closest);
}

/* Moves one start at a time to a better site, until none can be moved. */
static uint64_t improve(const sites *all, int *chosen, int teams) {
    uint64_t best = fairness(all, chosen, teams);
    for (uint64_t before = UINT64_MAX; before != best;) {
        before = best;
        for (int team = 0; team < teams; team++) {
            for (int site = 0; site < all->count; site++) {
                int kept = chosen[team];
                chosen[team] = site;
                uint64_t score = fairness(all, chosen, teams);
                if (score > best)
                    best = score;
                else
                    chosen[team] = kept;
            }
        }
    }
    return best;
}

static void search(const sites *all, const sp_quadtree *tree, int teams, sp_point *starts) {
    uint64_t best = 0;
    for (int attempt = 0; attempt < SEARCHES; attempt++) {
        int chosen[SP_MAX_TEAMS];
        for (int team = 0; team < teams; team++)
            chosen[team] = (attempt + team) % all->count;
        uint64_t score = improve(all, chosen, teams);
        if (attempt > 0 && score <= best) continue;
        best = score;
        for (int team = 0; team < teams; team++) {
            sp_leaf leaf = tree->leaves[all->leaves[chosen[team]]];
            starts[team] = (sp_point){leaf.x + leaf.side / 2, leaf.y + leaf.side / 2};
        }
    }
}

bool sp_starts_choose(const sp_quadtree *tree, int teams, sp_point *starts, sp_error *error) {
    sites all = {0};
    sp_field field = {0};
    sp_solver *solver = sp_solver_create(tree);
    nearest_site *nearest = calloc(tree->leaf_count, sizeof *nearest);
    bool fixed = teams <= tree->map->start_count;
    int wanted = fixed ? 1 : SPARE_SITES + teams; /* the longest way is checked either way */
    bool done = solver && nearest && sp_field_create(&field, tree)
                    ? spread_sites(&all, wanted, tree, solver, &field, nearest, error)
                    : sp_fail(error, "out of memory.");
    if (done && fixed) memcpy(starts, tree->map->starts, (size_t)teams * sizeof *starts);
    if (done && !fixed) search(&all, tree, teams, starts);
    free(nearest);
    sp_solver_destroy(solver);
    sp_field_destroy(&field);
    return done;
}
