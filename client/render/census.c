#include "client/render/census.h"

#include "client/particles/limit.h"

#include <string.h>

enum { TILE = 4 /* samples a side */ };

#define BODY_REACH 0.75F /* from an army's centre, in sides of a square of its size */
#define MIN_BODY_SHARE 0.2F

static void count_sample(sp_census_tile *tile, int team, int x, int y) {
    int i = 0;
    while (i < tile->count && tile->entries[i].team != team)
        i++;
    if (i == SP_CENSUS_TILE_TEAMS) return;
    if (i == tile->count) tile->entries[tile->count++].team = (uint8_t)team;
    tile->entries[i].samples++;
    tile->entries[i].x += x;
    tile->entries[i].y += y;
}

/* A picture can name more teams than a match has. */
static int team_of(uint16_t block) {
    return sp_block_team(block) % SP_MAX_TEAMS;
}

static bool are_enemies(int team, uint16_t block, const int *alliances) {
    int other = team_of(block);
    return block && other != team && (!alliances[team] || alliances[team] != alliances[other]);
}

static void fill_tiles(sp_census *self, const sp_picture *picture, const int *alliances) {
    int skip = 0;
    do {
        skip++;
        self->columns = sp_divide_up(picture->width, skip * TILE);
        self->rows = sp_divide_up(picture->height, skip * TILE);
    } while (self->columns * self->rows > SP_CENSUS_MAX_TILES);
    self->sample_side = skip * picture->detail;
    memset(self->tiles, 0, (size_t)self->columns * self->rows * sizeof self->tiles[0]);
    int reach = sp_min(skip, SP_PICTURE_MARGIN);
    for (int y = 0; y * skip < picture->height; y++) {
        const uint16_t *block = picture->blocks + y * skip * picture->stride;
        for (int x = 0; x * skip < picture->width; x++, block += skip) {
            if (!*block) continue;
            int team = team_of(*block);
            sp_census_tile *tile = &self->tiles[y / TILE * self->columns + x / TILE];
            count_sample(tile, team, x % TILE, y % TILE);
            tile->fighting += sp_block_hurt(*block) || are_enemies(team, block[reach], alliances) ||
                              are_enemies(team, block[reach * picture->stride], alliances);
        }
    }
}

static void add_nearness(sp_census *self, const sp_census_tile *one, const sp_census_tile *other) {
    for (const sp_census_entry *a = one->entries; a < one->entries + one->count; a++) {
        for (const sp_census_entry *b = other->entries; b < other->entries + other->count; b++) {
            if (a->team == b->team) continue;
            int sum = self->nearness[a->team][b->team] + sp_min(a->samples, b->samples);
            self->nearness[a->team][b->team] = (uint8_t)sp_min(sum, UINT8_MAX);
        }
    }
}

static void find_neighbours(sp_census *self) {
    memset(self->nearness, 0, sizeof self->nearness);
    for (int row = 0; row < self->rows; row++) {
        for (int column = 0; column < self->columns; column++) {
            const sp_census_tile *tile = &self->tiles[row * self->columns + column];
            if (!tile->count) continue;
            sp_box near = sp_box_overlap((sp_box){column - 1, row - 1, column + 2, row + 2},
                                         (sp_box){0, 0, self->columns, self->rows});
            for (int y = near.top; y < near.bottom; y++)
                for (int x = near.left; x < near.right; x++)
                    add_nearness(self, tile, &self->tiles[y * self->columns + x]);
        }
    }
}

static sp_position place_of(const sp_census *self, int tile, const sp_census_entry *entry) {
    int left = tile % self->columns * TILE;
    int top = tile / self->columns * TILE;
    float samples = entry->samples;
    return (sp_position){
        ((float)left + (float)entry->x / samples + 0.5F) * (float)self->sample_side,
        ((float)top + (float)entry->y / samples + 0.5F) * (float)self->sample_side};
}

/* The part of an army that is within reach of its centre, and its fullest tile out of reach. */
typedef struct {
    float cells, x, y;
    int most_samples;
    sp_position fullest;
} body;

static void add_to_body(body *sum, const sp_census *self, int tile, const sp_census_entry *entry) {
    const sp_census_army *army = &self->armies[entry->team];
    sp_position place = place_of(self, tile, entry);
    float reach = BODY_REACH * sqrtf(army->cells) + (float)self->sample_side;
    if (fabsf(place.x - army->centre.x) < reach && fabsf(place.y - army->centre.y) < reach) {
        float cells = (float)(entry->samples * self->sample_side * self->sample_side);
        sum->cells += cells;
        sum->x += cells * place.x;
        sum->y += cells * place.y;
    } else if (entry->samples > sum->most_samples) {
        sum->most_samples = entry->samples;
        sum->fullest = place;
    }
}

static void find_centres(sp_census *self) {
    body bodies[SP_MAX_TEAMS] = {{0}};
    for (int tile = 0; tile < self->columns * self->rows; tile++) {
        const sp_census_entry *entries = self->tiles[tile].entries;
        for (int i = 0; i < self->tiles[tile].count; i++)
            add_to_body(&bodies[entries[i].team], self, tile, &entries[i]);
    }
    for (int team = 0; team < SP_MAX_TEAMS; team++) {
        sp_census_army *army = &self->armies[team];
        const body *own = &bodies[team];
        if (own->cells > MIN_BODY_SHARE * army->cells)
            army->centre = (sp_position){own->x / own->cells, own->y / own->cells};
        else if (own->most_samples)
            army->centre = own->fullest;
    }
}

void sp_census_take(sp_census *census, const sp_picture *picture,
                    const int alliances[SP_MAX_TEAMS]) {
    fill_tiles(census, picture, alliances);
    find_neighbours(census);
    for (int team = 0; team < SP_MAX_TEAMS; team++)
        census->armies[team].cells = 0;
    for (int tile = 0; tile < census->columns * census->rows; tile++) {
        const sp_census_entry *entries = census->tiles[tile].entries;
        for (int i = 0; i < census->tiles[tile].count; i++)
            census->armies[entries[i].team].cells +=
                (float)(entries[i].samples * census->sample_side * census->sample_side);
    }
    /* The first pass may only find a tile of the body. */
    find_centres(census);
    find_centres(census);
}

static int tile_at(const sp_census *self, float cell, int tiles) {
    return (int)sp_limit(cell / (float)(TILE * self->sample_side) + 0.5F, 0, (float)tiles);
}

sp_fight sp_census_fight_at(const sp_census *census, sp_position place, sp_position extent) {
    if (!census->columns) return (sp_fight){place, 0};
    sp_box tiles = {tile_at(census, place.x - extent.x / 2, census->columns),
                    tile_at(census, place.y - extent.y / 2, census->rows),
                    tile_at(census, place.x + extent.x / 2, census->columns),
                    tile_at(census, place.y + extent.y / 2, census->rows)};
    int size = 0;
    sp_point sum = {0};
    for (int row = tiles.top; row < tiles.bottom; row++) {
        for (int column = tiles.left; column < tiles.right; column++) {
            int fighting = census->tiles[row * census->columns + column].fighting;
            size += fighting;
            sum = (sp_point){sum.x + fighting * column, sum.y + fighting * row};
        }
    }
    if (!size) return (sp_fight){place, 0};
    float side = (float)(TILE * census->sample_side);
    return (sp_fight){
        {((float)sum.x / (float)size + 0.5F) * side, ((float)sum.y / (float)size + 0.5F) * side},
        size};
}

sp_fight sp_census_biggest_fight(const sp_census *census, sp_position extent) {
    int side = TILE * census->sample_side;
    int step = sp_max((int)fminf(extent.x, extent.y) / 3, side);
    sp_fight biggest = {0};
    for (int y = 0; y < census->rows * side; y += step) {
        for (int x = 0; x < census->columns * side; x += step) {
            sp_fight fight = sp_census_fight_at(census, (sp_position){(float)x, (float)y}, extent);
            if (fight.size > biggest.size) biggest = fight;
        }
    }
    return biggest;
}
