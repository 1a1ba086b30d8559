/* First the distances: Dijkstra climbs the hierarchy with a ring of buckets, and a sweep comes down
 * it. A bucket is one cell wide and no edge is shorter, so every leaf in the current bucket is
 * final and their order cannot matter. Then the headings, which follow from the distances alone. */
#include "server/engine/field/field.h"

#include "server/engine/field/contraction.h"
#include "server/engine/field/currents.h"
#include "server/engine/field/headings.h"

#include <stdlib.h>

#define INLINE static inline __attribute__((always_inline))

enum {
    BUCKETS = SP_MAX_PATH_LENGTH / SP_PATH_UNITS_IN_CELL + 2,
    LAST_BUCKET = SP_UNREACHED / SP_CELL_LENGTH,
};

_Static_assert(SP_UNREACHED + (SP_MAX_PATH_LENGTH >> 8) < 1 << 24, "an offer must not wrap round");

typedef struct {
    sp_leaf_id leaf;
    uint32_t distance;
} queue_entry;

struct sp_solver {
    const sp_quadtree *tree;
    sp_field field;
    uint32_t *distances; /* times 256 */
    sp_leaf_id *buckets; /* a leaf enters a bucket at most once, so each has room for them all */
    size_t bucket_capacity;
    queue_entry *queued; /* what one bucket's leaves add to the others; at most one for each edge */
    sp_leaf_id *wide;    /* the leaves of SP_AIMED_SIDE or more */
    uint32_t wide_count;
    bool obeys_currents;
    uint32_t *plain_distances; /* as if there were no currents; NULL if there are none */
};

bool sp_field_create(sp_field *field, const sp_quadtree *tree) {
    *field = (sp_field){.entries = calloc(tree->leaf_count, sizeof *field->entries)};
    return field->entries;
}

void sp_field_destroy(sp_field *field) {
    free(field->entries);
    field->entries = NULL;
}

sp_solver *sp_solver_create(const sp_quadtree *tree) {
    sp_solver *solver = malloc(sizeof *solver);
    if (!solver) return NULL;
    /* An odd number of cache lines, so that the buckets do not fight over one set of the cache. */
    size_t capacity = (((size_t)tree->leaf_count / 16 + 1) | 1) * 16;
    size_t edges = tree->contraction->nodes[tree->leaf_count].first_edge;
    const sp_contraction *one_way = tree->one_way_contraction;
    if (one_way) edges += one_way->nodes[tree->leaf_count].first_edge;
    *solver =
        (sp_solver){.tree = tree,
                    .obeys_currents = one_way,
                    .plain_distances = one_way ? malloc(tree->leaf_count * sizeof(uint32_t)) : NULL,
                    .distances = malloc(tree->leaf_count * sizeof *solver->distances),
                    .buckets = malloc(BUCKETS * capacity * sizeof *solver->buckets),
                    .bucket_capacity = capacity,
                    .queued = malloc((edges + 1) * sizeof *solver->queued),
                    .wide = malloc(tree->leaf_count * sizeof *solver->wide)};
    for (sp_leaf_id leaf = 0; solver->wide && leaf < tree->leaf_count; leaf++)
        if (tree->leaves[leaf].side >= SP_AIMED_SIDE) solver->wide[solver->wide_count++] = leaf;
    if (solver->distances && solver->buckets && solver->queued && solver->wide &&
        (solver->plain_distances || !one_way) && sp_field_create(&solver->field, tree))
        return solver;
    sp_solver_destroy(solver);
    return NULL;
}

void sp_solver_destroy(sp_solver *solver) {
    if (!solver) return;
    sp_field_destroy(&solver->field);
    free(solver->distances);
    free(solver->buckets);
    free(solver->queued);
    free(solver->wide);
    free(solver->plain_distances);
    free(solver);
}

void sp_solver_ignore_currents(sp_solver *solver) {
    solver->obeys_currents = false;
}

/* Whether an edge wins is too random to predict, so there is no branch on it: every offer is
 * written to `queued`, and kept only if its leaf moved to an earlier bucket. Returns the end. */
static inline queue_entry *relax(const sp_contraction *contraction, uint32_t *restrict distances,
                                 sp_leaf_id leaf, queue_entry *restrict queued) {
    const sp_contraction_node *node = &contraction->nodes[contraction->node_of[leaf]];
    uint32_t own = distances[leaf];
    const sp_edge *end = contraction->up_edges + node[1].first_edge;
    for (const sp_edge *edge = contraction->up_edges + node->first_edge; edge < end; edge++) {
        uint32_t offer = own + edge->weight;
        uint32_t old = distances[edge->to];
        distances[edge->to] = offer < old ? offer : old;
        *queued = (queue_entry){edge->to, offer};
        queued += (offer | (SP_PATH_UNITS_IN_CELL - 1)) < old;
    }
    return queued;
}

/* Dijkstra visits leaves in no order that the processor could guess, but it knows them early.
 * Unless this is inlined first, gcc finds that it has no effect and drops the call. */
INLINE void prefetch_edges(const sp_contraction *contraction, sp_leaf_id leaf) {
    const sp_contraction_node *node = &contraction->nodes[contraction->node_of[leaf]];
    __builtin_prefetch(contraction->up_edges + node[0].first_edge);
    __builtin_prefetch(contraction->up_edges +
                       (node[0].first_edge + (size_t)node[1].first_edge) / 2);
    __builtin_prefetch(contraction->up_edges + node[1].first_edge);
}

/* Drops the leaves that have since moved to an earlier bucket, and returns the new tail. */
static inline sp_leaf_id *drop_stale(const uint32_t *distances, uint32_t bucket, sp_leaf_id *head,
                                     const sp_leaf_id *tail) {
    sp_leaf_id *kept = head;
    for (; head < tail; head++) {
        sp_leaf_id leaf = *head;
        *kept = leaf;
        kept += distances[leaf] / SP_PATH_UNITS_IN_CELL == bucket;
    }
    return kept;
}

static void climb(sp_solver *solver, sp_contraction contraction, uint32_t *distances,
                  const sp_leaf_id *goals, size_t goal_count) {
    for (sp_leaf_id leaf = 0, count = solver->tree->leaf_count; leaf < count; leaf++)
        distances[leaf] = (uint32_t)SP_UNREACHED << 8;
    sp_leaf_id *tails[BUCKETS];
    for (size_t i = 0; i < BUCKETS; i++)
        tails[i] = solver->buckets + i * solver->bucket_capacity;

    for (size_t i = 0; i < goal_count; i++) {
        distances[goals[i]] = 0;
        *tails[0]++ = goals[i];
    }
    size_t waiting = goal_count;
    for (uint32_t bucket = 0; waiting && bucket < LAST_BUCKET; bucket++) {
        sp_leaf_id *head = solver->buckets + bucket % BUCKETS * solver->bucket_capacity;
        const sp_leaf_id *tail = tails[bucket % BUCKETS];
        tails[bucket % BUCKETS] = head;
        waiting -= (size_t)(tail - head);
        queue_entry *end = solver->queued;
        for (tail = drop_stale(distances, bucket, head, tail); head < tail; head++)
            end = relax(&contraction, distances, *head, end);
        for (const queue_entry *next = solver->queued; next < end; next++) {
            *tails[next->distance / SP_PATH_UNITS_IN_CELL % BUCKETS]++ = next->leaf;
            prefetch_edges(&contraction, next->leaf);
        }
        waiting += (size_t)(end - solver->queued);
    }
}

/* Leaves come grouped by their count of edges. This calls a sweep over one group with that count as
 * a constant, if it is a usual one, so that the sweep is unrolled. */
#define WITH_COUNT(count, result, sweep, ...)             \
    switch (count) {                                      \
    case 3: (result) = sweep(__VA_ARGS__, 3); break;      \
    case 4: (result) = sweep(__VA_ARGS__, 4); break;      \
    case 5: (result) = sweep(__VA_ARGS__, 5); break;      \
    case 6: (result) = sweep(__VA_ARGS__, 6); break;      \
    case 7: (result) = sweep(__VA_ARGS__, 7); break;      \
    case 8: (result) = sweep(__VA_ARGS__, 8); break;      \
    default: (result) = sweep(__VA_ARGS__, count); break; \
    }

/* Goes down from the node below `above` while nodes have `count` edges. Returns the last. */
INLINE size_t descend_group(const sp_contraction *contraction, uint32_t *restrict distances,
                            size_t above, size_t count) {
    const sp_contraction_node *nodes = contraction->nodes;
    size_t first = nodes[above].first_edge - count;
    do {
        uint32_t *own = &distances[nodes[--above].leaf];
        *own = sp_best_offer(distances, contraction->up_edges + first, count, *own);
        first -= count;
    } while (above && nodes[above - 1].first_edge == first);
    return above;
}

static void descend(sp_contraction contraction, uint32_t *restrict distances) {
    for (size_t above = contraction.core; above;) {
        size_t count =
            contraction.nodes[above].first_edge - contraction.nodes[above - 1].first_edge;
        WITH_COUNT(count, above, descend_group, &contraction, distances, above)
    }
}

static void find_distances(sp_solver *solver, const sp_contraction *contraction,
                           uint32_t *distances, const sp_leaf_id *goals, size_t goal_count) {
    climb(solver, *contraction, distances, goals, goal_count);
    descend(*contraction, distances);
}

/* Gives a distance to each leaf from which currents leave no way to the goal. */
static void measure_barred_leaves(sp_solver *solver, sp_leaf_id goal) {
    bool measured = false;
    for (sp_leaf_id leaf = 0; leaf < solver->tree->leaf_count; leaf++) {
        if (solver->distances[leaf] >> 8 < SP_UNREACHED) continue;
        if (!measured)
            find_distances(solver, solver->tree->contraction, solver->plain_distances, &goal, 1);
        measured = true;
        solver->distances[leaf] = sp_barred_distance(solver->plain_distances[leaf]);
    }
}

/* Relaxed: see `sp_field_entry`. */
INLINE void put_entry(atomic_uint *entries, const uint32_t *distances, sp_leaf_id leaf,
                      sp_heading heading) {
    atomic_store_explicit(&entries[leaf], distances[leaf] | heading, memory_order_relaxed);
}

/* Goes on from `leaf` while leaves have `count` edges. Returns the next. */
INLINE sp_leaf_id head_group(const sp_quadtree *tree, const uint32_t *distances,
                             atomic_uint *entries, sp_leaf_id leaf, size_t count) {
    size_t first = tree->first_edge[leaf];
    do {
        put_entry(entries, distances, leaf,
                  sp_best_heading(distances, leaf, tree->edges + first, count));
        first += count;
    } while (++leaf < tree->leaf_count && tree->first_edge[leaf + 1] == first + count);
    return leaf;
}

static void find_headings(sp_quadtree tree, const uint32_t *distances, sp_leaf_id goal,
                          atomic_uint *entries) {
    for (sp_leaf_id leaf = 0; leaf < tree.leaf_count;) {
        size_t count = tree.first_edge[leaf + 1] - tree.first_edge[leaf];
        WITH_COUNT(count, leaf, head_group, &tree, distances, entries, leaf)
    }
    put_entry(entries, distances, goal, sp_leaf_rank(goal, 0));
}

static void aim_wide_leaves(const sp_solver *solver, sp_field *field) {
    const sp_quadtree *tree = solver->tree;
    for (uint32_t i = 0; i < solver->wide_count; i++) {
        sp_leaf_id leaf = solver->wide[i];
        if (solver->obeys_currents && sp_leaf_current(tree, leaf) != SP_NO_CURRENT) continue;
        sp_heading best = sp_field_heading(field, leaf);
        uint32_t first = tree->first_edge[leaf];
        put_entry(field->entries, solver->distances, leaf,
                  sp_aim(solver->distances, solver->distances[leaf], leaf, tree->edges + first,
                         tree->first_edge[leaf + 1] - first, best,
                         sp_quadtree_offset(tree, leaf, field->goal)));
    }
}

static void head_with_currents(const sp_solver *solver, sp_field *field) {
    for (sp_leaf_id leaf = 0; leaf < solver->tree->leaf_count; leaf++) {
        int current = sp_leaf_current(solver->tree, leaf);
        if (current != SP_NO_CURRENT)
            put_entry(field->entries, solver->distances, leaf, sp_direction_heading(current));
    }
}

void sp_solver_run(sp_solver *solver, sp_leaf_id goal, sp_field *field) {
    const sp_quadtree *tree = solver->tree;
    find_distances(solver, solver->obeys_currents ? tree->one_way_contraction : tree->contraction,
                   solver->distances, &goal, 1);
    if (solver->obeys_currents) measure_barred_leaves(solver, goal);
    find_headings(*tree, solver->distances, goal, field->entries);
    field->goal = goal;
    aim_wide_leaves(solver, field);
    if (solver->obeys_currents) head_with_currents(solver, field);
    field->goal_box = sp_goal_box(tree->map, tree->leaves[goal]);
}

const sp_field *sp_solver_field(sp_solver *solver, sp_leaf_id goal) {
    sp_solver_run(solver, goal, &solver->field);
    return &solver->field;
}

const uint32_t *sp_solver_distances(sp_solver *solver, const sp_leaf_id *goals, size_t count) {
    find_distances(solver, solver->tree->contraction, solver->distances, goals, count);
    return solver->distances;
}
