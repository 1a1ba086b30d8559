/* The names that no player or room may have. They are held in memory, and each change is passed on
 * to the store. They belong to the network thread. */
#pragma once

#include "common/base/limits.h"
#include "server/store/store.h"

enum { SP_MAX_FORBIDDEN_NAMES = 500 };

/* Its owner sets `store`, which may be NULL, and zeroes the rest. */
typedef struct {
    sp_store *store;
    char patterns[SP_MAX_FORBIDDEN_NAMES][SP_NAME_BYTES]; /* as they were written */
    char shapes[SP_MAX_FORBIDDEN_NAMES][SP_NAME_BYTES];   /* see `sp_name_shape_of` */
    int count;
} sp_forbidden_names;

/* An `sp_transaction`, whose data is what it fills. */
void sp_forbidden_names_load(sp_database *database, void *data);

/* In a pattern, * stands for any run of characters. Look-alikes count as the same. */
bool sp_forbidden_names_add(sp_forbidden_names *names, const char *pattern, sp_error *error);
bool sp_forbidden_names_remove(sp_forbidden_names *names, const char *pattern, sp_error *error);

bool sp_forbidden_names_include(const sp_forbidden_names *names, const char *name);
