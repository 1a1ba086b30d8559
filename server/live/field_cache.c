#include "server/live/field_cache.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    sp_box goal_box;
    bool used; /* since the hand last passed */
    uint32_t entries[];
} kept_field;

struct sp_field_cache {
    sp_solver *solver;
    sp_leaf_id leaves;
    size_t count, capacity;
    sp_leaf_id hand;    /* of the clock algorithm, which goes round the goals */
    kept_field *kept[]; /* for each goal, or NULL */
};

/* A field that is being filled belongs to one thread, so it may be copied as plain words. */
_Static_assert(sizeof(atomic_uint) == sizeof(uint32_t), "entries are copied with memcpy");

static size_t entry_bytes(const sp_field_cache *cache) {
    return cache->leaves * sizeof(uint32_t);
}

sp_field_cache *sp_field_cache_create(const sp_quadtree *tree) {
    sp_field_cache *cache = calloc(1, sizeof *cache + tree->leaf_count * sizeof(kept_field *));
    if (!cache) return NULL;
    cache->leaves = tree->leaf_count;
    cache->solver = sp_solver_create(tree);
    if (cache->solver) return cache;
    free(cache);
    return NULL;
}

void sp_field_cache_destroy(sp_field_cache *cache) {
    if (!cache) return;
    sp_field_cache_set_limit(cache, 0);
    sp_solver_destroy(cache->solver);
    free(cache);
}

/* Takes a field out of a cache that has some, and gives the caller its memory. */
static kept_field *evict(sp_field_cache *cache) {
    for (;;) {
        if (++cache->hand == cache->leaves) cache->hand = 0;
        kept_field *kept = cache->kept[cache->hand];
        if (!kept) continue;
        if (kept->used) {
            kept->used = false;
            continue;
        }
        cache->kept[cache->hand] = NULL;
        cache->count--;
        return kept;
    }
}

void sp_field_cache_set_limit(sp_field_cache *cache, size_t bytes) {
    cache->capacity = bytes / (sizeof(kept_field) + entry_bytes(cache));
    while (cache->count > cache->capacity)
        free(evict(cache));
}

static void keep(sp_field_cache *cache, const sp_field *field) {
    if (!cache->capacity) return;
    kept_field *kept =
        cache->count < cache->capacity ? malloc(sizeof *kept + entry_bytes(cache)) : evict(cache);
    if (!kept) return;
    kept->goal_box = field->goal_box;
    kept->used = false;
    memcpy(kept->entries, field->entries, entry_bytes(cache));
    cache->kept[field->goal] = kept;
    cache->count++;
}

bool sp_field_cache_get(sp_field_cache *cache, sp_leaf_id goal, sp_field *field) {
    kept_field *kept = cache->kept[goal];
    if (!kept) {
        sp_solver_run(cache->solver, goal, field);
        keep(cache, field);
        return false;
    }
    kept->used = true;
    field->goal = goal;
    field->goal_box = kept->goal_box;
    memcpy(field->entries, kept->entries, entry_bytes(cache));
    return true;
}
