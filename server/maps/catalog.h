/* The maps that a server offers: those built in, and any loaded from files. */
#pragma once

#include "common/base/limits.h"
#include "server/sim/map.h"

#define SP_DEFAULT_MAP "confluence"

enum { SP_MOST_MAPS = 128 };

typedef struct {
    char name[SP_NAME_BYTES];
    sp_map map;
} sp_named_map;

/* Starts zeroed. Its maps stay where they are until it is destroyed. */
typedef struct {
    int count;
    sp_named_map maps[SP_MOST_MAPS];
} sp_catalog;

/* Loads a built-in map by its name, or else a file by its path. The error names the file. */
const sp_named_map *sp_catalog_load(sp_catalog *catalog, const char *name_or_path, sp_error *error);

bool sp_catalog_load_built_ins(sp_catalog *catalog, sp_error *error);

/* Returns NULL unless a map of that name is loaded. */
const sp_named_map *sp_catalog_find(const sp_catalog *catalog, const char *name);

void sp_catalog_destroy(sp_catalog *catalog);
