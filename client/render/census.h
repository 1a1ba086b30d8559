/* Where the armies of a crowded match are, who is near whom, and where they fight. It is taken from
 * a bounded sample of a picture of the whole map, so it also knows armies that no frame lists. */
#pragma once

#include "common/base/limits.h"
#include "common/base/position.h"
#include "common/snapshot/picture.h"

enum {
    SP_CENSUS_MAX_TILES = 4096,
    SP_CENSUS_TILE_TEAMS = 4, /* any more in one tile are not counted */
};

typedef struct {
    uint8_t team, samples;
    uint8_t x, y; /* the sums of their places in the tile */
} sp_census_entry;

/* A square of the map. */
typedef struct {
    sp_census_entry entries[SP_CENSUS_TILE_TEAMS];
    uint8_t count;
    uint8_t fighting; /* how many of its samples touch an enemy or are hurt */
} sp_census_tile;

typedef struct {
    float cells;        /* that it covers; 0 if it was not found */
    sp_position centre; /* of its main body */
} sp_census_army;

/* Starts zeroed. */
typedef struct {
    int columns, rows;
    int sample_side; /* in cells */
    sp_census_tile tiles[SP_CENSUS_MAX_TILES];
    sp_census_army armies[SP_MAX_TEAMS];
    /* How much of two armies lies in the same or in adjacent tiles. */
    uint8_t nearness[SP_MAX_TEAMS][SP_MAX_TEAMS];
} sp_census;

/* Teams with the same number in `alliances`, other than 0, do not fight. An army's centre stays
 * with the body that had it in the census before, unless that has become a small part. */
void sp_census_take(sp_census *census, const sp_picture *picture,
                    const int alliances[SP_MAX_TEAMS]);

typedef struct {
    sp_position centre;
    int size; /* in no unit; 0 for no fight */
} sp_fight;

/* The fighting in a rectangle of so many cells: one round a place, or the one that has most. */
sp_fight sp_census_fight_at(const sp_census *census, sp_position place, sp_position extent);
sp_fight sp_census_biggest_fight(const sp_census *census, sp_position extent);
