/* Dijkstra with a ring of buckets. A bucket is one cell wide and no edge is shorter, so every leaf
 * in the current bucket is final and their order cannot matter.
 *
 * A leaf's key is its distance times 256, plus the rank of its heading. Keeping the least key
 * breaks ties by the final distances alone, whatever the order of the queue. */
#include "server/sim/field.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUCKET_SHIFT = 12, /* a key's bucket is its distance in whole cells */
    BUCKETS = 32,      /* more than the longest edge, which is 23 cells */
    LAST_BUCKET = SP_UNREACHED / SP_CELL_LENGTH,
    BATCH = 256,
    AIMED_SIDE = 4,   /* leaves this wide get a better heading than that of one edge */
    DETOUR_SHARE = 8, /* an edge is good if its detour is less than this part of its length */
    WIDEST_TURN = 48, /* from the best edge; a good edge beyond it goes another way round a wall */
};

struct sp_solver {
    const sp_quadtree *tree;
    uint32_t *keys;
    sp_leaf_id *buckets; /* a leaf enters a bucket at most once, so each has room for them all */
    size_t bucket_capacity;
};

bool sp_field_create(sp_field *field, const sp_quadtree *tree) {
    *field = (sp_field){.ways = calloc(tree->leaf_count, sizeof *field->ways)};
    return field->ways;
}

void sp_field_destroy(sp_field *field) {
    free(field->ways);
    field->ways = NULL;
}

sp_solver *sp_solver_create(const sp_quadtree *tree) {
    sp_solver *solver = malloc(sizeof *solver);
    if (!solver) return NULL;
    /* An odd number of cache lines, so that the buckets do not fight over one set of the cache. */
    size_t capacity = (((size_t)tree->leaf_count / 16 + 1) | 1) * 16;
    *solver = (sp_solver){.tree = tree,
                          .keys = malloc(tree->leaf_count * sizeof *solver->keys),
                          .buckets = malloc(BUCKETS * capacity * sizeof *solver->buckets),
                          .bucket_capacity = capacity};
    if (solver->keys && solver->buckets) return solver;
    sp_solver_destroy(solver);
    return NULL;
}

void sp_solver_destroy(sp_solver *solver) {
    if (!solver) return;
    free(solver->keys);
    free(solver->buckets);
    free(solver);
}

/* Leaves whose keys have fallen into an earlier bucket, and that wait to be put there. */
typedef struct {
    size_t count;
    sp_leaf_id leaves[BATCH + SP_MOST_EDGES];
    uint32_t keys[BATCH + SP_MOST_EDGES];
} batch;

/* Whether an edge wins is too random to predict, so there is no branch on it: every leaf is written
 * to the batch, and counted only if its bucket fell. */
static inline void relax(const sp_quadtree *tree, uint32_t *restrict keys, sp_leaf_id leaf,
                         batch *restrict moved) {
    uint32_t distance = keys[leaf] & ~0xffU;
    size_t count = moved->count;
    const sp_edge *end = tree->edges + tree->first_edge[leaf + 1];
    for (const sp_edge *edge = tree->edges + tree->first_edge[leaf]; edge < end; edge++) {
        sp_leaf_id to = edge->to;
        uint32_t key = distance + edge->weight;
        uint32_t old = keys[to];
        keys[to] = key < old ? key : old;
        moved->leaves[count] = to;
        moved->keys[count] = key;
        count += (key | ((1U << BUCKET_SHIFT) - 1)) < old;
    }
    moved->count = count;
}

/* Empties the batch into the buckets, and returns its size. */
static inline size_t enqueue(batch *moved, sp_leaf_id **tails) {
    size_t count = moved->count;
    for (size_t i = 0; i < count; i++)
        *tails[(moved->keys[i] >> BUCKET_SHIFT) % BUCKETS]++ = moved->leaves[i];
    moved->count = 0;
    return count;
}

/* Drops the leaves that have since moved to an earlier bucket, and returns the new tail. */
static inline sp_leaf_id *drop_stale(const uint32_t *keys, uint32_t bucket, sp_leaf_id *head,
                                     const sp_leaf_id *tail) {
    sp_leaf_id *kept = head;
    for (; head < tail; head++) {
        sp_leaf_id leaf = *head;
        *kept = leaf;
        kept += keys[leaf] >> BUCKET_SHIFT == bucket;
    }
    return kept;
}

static void find_distances(sp_solver *solver, sp_leaf_id goal) {
    const sp_quadtree tree = *solver->tree;
    uint32_t *keys = solver->keys;
    for (sp_leaf_id leaf = 0; leaf < tree.leaf_count; leaf++)
        keys[leaf] = (uint32_t)SP_UNREACHED << 8;
    sp_leaf_id *tails[BUCKETS];
    for (size_t i = 0; i < BUCKETS; i++)
        tails[i] = solver->buckets + i * solver->bucket_capacity;

    keys[goal] = 0;
    *tails[0]++ = goal;
    batch moved = {0};
    size_t waiting = 1;
    for (uint32_t bucket = 0; waiting && bucket < LAST_BUCKET; bucket++) {
        sp_leaf_id *head = solver->buckets + bucket % BUCKETS * solver->bucket_capacity;
        const sp_leaf_id *tail = tails[bucket % BUCKETS];
        tails[bucket % BUCKETS] = head;
        waiting -= (size_t)(tail - head);
        for (tail = drop_stale(keys, bucket, head, tail); head < tail; head++) {
            relax(&tree, keys, *head, &moved);
            if (moved.count >= BATCH) waiting += enqueue(&moved, tails);
        }
        waiting += enqueue(&moved, tails);
    }
}

/* Headings along single edges would herd an army into eight spokes. In the open, two or more edges
 * are about equally good, and so is every heading between them. This takes the straight line to
 * the goal if that is among them, and otherwise their mean. */
static sp_heading aim(const sp_solver *solver, sp_leaf_id leaf, sp_heading best, sp_leaf_id goal) {
    const sp_quadtree *tree = solver->tree;
    int distance = (int)(solver->keys[leaf] >> 8);
    int leftmost = 0;
    int rightmost = 0;
    int turns = 0;
    int merits = 1;
    for (uint32_t i = tree->first_edge[leaf]; i < tree->first_edge[leaf + 1]; i++) {
        sp_edge edge = tree->edges[i];
        int length = (int)(edge.weight >> 8);
        int detour = (int)(solver->keys[edge.to] >> 8) + length - distance;
        int turn = sp_turn_between(best, sp_leaf_rank(edge.to, (uint8_t)edge.weight) + 128);
        int merit = sp_max(length - DETOUR_SHARE * detour, 0) * (abs(turn) <= WIDEST_TURN);
        turn *= merit > 0;
        leftmost = sp_min(leftmost, turn);
        rightmost = sp_max(rightmost, turn);
        turns += merit * turn;
        merits += merit;
    }
    sp_point line = sp_leaf_offset(tree->leaves[leaf], tree->leaves[goal]);
    int straight = sp_turn_between(best, sp_heading_of(line.x, line.y));
    return (sp_heading)(best + (straight >= leftmost && straight <= rightmost ? straight
                                                                              : turns / merits));
}

static bool is_floor(const sp_map *map, sp_box box) {
    for (int y = box.top; y < box.bottom; y++)
        if (memchr(map->floor + (size_t)y * map->width + box.left, 0, box.right - box.left))
            return false;
    return true;
}

/* Pushes each side of the goal's leaf outward until it meets a wall. */
static sp_box open_window(const sp_map *map, sp_leaf goal) {
    sp_box box = sp_leaf_box(goal);
    for (int i = 0; i < (SP_WINDOW_SIDE - goal.side) / 2; i++) {
        box.left -= is_floor(map, (sp_box){box.left - 1, box.top, box.left, box.bottom});
        box.right += is_floor(map, (sp_box){box.right, box.top, box.right + 1, box.bottom});
        box.top -= is_floor(map, (sp_box){box.left, box.top - 1, box.right, box.top});
        box.bottom += is_floor(map, (sp_box){box.left, box.bottom, box.right, box.bottom + 1});
    }
    return box;
}

void sp_solver_run(sp_solver *solver, sp_leaf_id goal, sp_field *field) {
    const sp_quadtree *tree = solver->tree;
    find_distances(solver, goal);
    field->goal = goal;
    field->window = open_window(tree->map, tree->leaves[goal]);
    for (sp_leaf_id leaf = 0; leaf < tree->leaf_count; leaf++) {
        uint32_t key = solver->keys[leaf];
        sp_heading heading = sp_leaf_rank(leaf, (uint8_t)key);
        if (tree->leaves[leaf].side >= AIMED_SIDE) heading = aim(solver, leaf, heading, goal);
        /* Relaxed: see `sp_field_way`. */
        atomic_store_explicit(&field->ways[leaf], (key & ~0xffU) | heading, memory_order_relaxed);
    }
}
