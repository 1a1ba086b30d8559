/* Maps made from a seed. The same config gives the same map on every machine. */
#pragma once

#include "server/engine/map/map.h"

typedef enum {
    SP_CAVES,
    SP_MAZE,
    SP_ROOMS,
    SP_PILLARS,
    SP_ISLANDS,
    SP_TERRAIN_KINDS
} sp_terrain_kind;

/* Under a mirror from left to right, under a half turn, or under both. */
typedef enum { SP_ASYMMETRIC, SP_MIRRORED, SP_TURNED, SP_FOURFOLD, SP_SYMMETRIES } sp_symmetry;

/* Each ends with NULL. */
extern const char *const SP_TERRAIN_NAMES[SP_TERRAIN_KINDS + 1];
extern const char *const SP_SYMMETRY_NAMES[SP_SYMMETRIES + 1];

enum { SP_MIN_GENERATED_SIDE = 40 };

typedef struct {
    int kind;     /* an `sp_terrain_kind` */
    int symmetry; /* an `sp_symmetry` */
    int width, height;
    int64_t seed;
} sp_generator_config;

/* Makes a map with room for four teams, or says why not. On failure there is nothing to destroy. */
bool sp_map_generate(sp_map *map, const sp_generator_config *config, sp_error *error);
