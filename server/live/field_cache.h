/* A solver that keeps its fields for when their goals come again. A field depends only on the tree
 * and the goal, so matches on one layout can use each other's, and a copy costs a tenth of a solve.
 * A cache belongs to one thread. The tree must outlive it. */
#pragma once

#include "server/engine/field/field.h"

typedef struct sp_field_cache sp_field_cache;

/* It keeps nothing until it is given a limit. Returns NULL when memory runs out. */
sp_field_cache *sp_field_cache_create(const sp_quadtree *tree);
void sp_field_cache_destroy(sp_field_cache *cache); /* accepts NULL */

/* Its fields take at most this much. To stay under it, it drops those that were not used lately. */
void sp_field_cache_set_limit(sp_field_cache *cache, size_t bytes);

/* Fills `field` as `sp_solver_run` does, and returns whether that took only a copy. It may
 * allocate, and if memory runs out it only fails to keep the field. */
bool sp_field_cache_get(sp_field_cache *cache, sp_leaf_id goal, sp_field *field);
