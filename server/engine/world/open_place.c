#include "server/engine/world/open_place.h"

#include <stdlib.h>

enum {
    MAX_BLOCKS = 4096,
    SAMPLES_ACROSS = 4, /* a block */
    /* What one sample adds to its block's burden. An army of average size has twice the least. */
    WALL_BURDEN = 48,
    LEAST_ARMY_BURDEN = 64,
    MOST_ARMY_BURDEN = 1024,
    WALL_BLOCK = WALL_BURDEN * SAMPLES_ACROSS * SAMPLES_ACROSS,
    HARMLESS = 1 << 8,
};

typedef struct {
    sp_point cell; /* where an army would land */
    int fitness;   /* of that cell: its leaf's side, plus HARMLESS; 0 if the block has none */
    int walls;     /* their burden */
} block;

struct sp_open_places {
    int side, columns, rows; /* of blocks */
    int best_ground;         /* HARMLESS, unless no block is */
    block blocks[MAX_BLOCKS];
    int burdens[MAX_BLOCKS];
    int near[MAX_BLOCKS], far[MAX_BLOCKS], spare[MAX_BLOCKS]; /* the burdens, blurred */
};

static int block_at(const sp_open_places *places, sp_point cell) {
    return cell.y / places->side * places->columns + cell.x / places->side;
}

static void find_landings(sp_open_places *places, const sp_quadtree *tree) {
    for (sp_leaf_id id = 0; id < tree->leaf_count; id++) {
        sp_point cell = sp_leaf_middle(tree->leaves[id]);
        int ground = sp_map_is_harmless(tree->map, cell) ? HARMLESS : 0;
        block *own = &places->blocks[block_at(places, cell)];
        places->best_ground |= ground;
        if (ground + tree->leaves[id].side <= own->fitness) continue;
        own->fitness = ground + tree->leaves[id].side;
        own->cell = cell;
    }
}

static void find_walls(sp_open_places *places, const sp_map *map) {
    int pitch = places->side / SAMPLES_ACROSS;
    for (int y = pitch / 2; y < places->rows * places->side; y += pitch)
        for (int x = pitch / 2; x < places->columns * places->side; x += pitch)
            if (x >= map->width || y >= map->height || !map->floor[y * map->width + x])
                places->blocks[block_at(places, (sp_point){x, y})].walls += WALL_BURDEN;
}

sp_open_places *sp_open_places_create(const sp_quadtree *tree) {
    sp_open_places *places = calloc(1, sizeof *places);
    if (!places) return NULL;
    do {
        places->side = places->side ? 2 * places->side : SAMPLES_ACROSS;
        places->columns = sp_divide_up(tree->map->width, places->side);
        places->rows = sp_divide_up(tree->map->height, places->side);
    } while (places->columns * places->rows > MAX_BLOCKS);
    find_landings(places, tree);
    find_walls(places, tree->map);
    return places;
}

void sp_open_places_destroy(sp_open_places *places) {
    free(places);
}

void sp_open_places_survey(sp_open_places *places, const sp_board *board, const int *armies,
                           int teams) {
    int64_t particles = 1;
    int64_t living = 0;
    for (int team = 0; team < teams; team++) {
        particles += armies[team];
        living += armies[team] > 0;
    }
    int by_owner[SP_MAX_TEAMS + 1] = {0};
    for (int team = 0; team < teams; team++)
        by_owner[team + 1] =
            (int)sp_min64(LEAST_ARMY_BURDEN + LEAST_ARMY_BURDEN * living * armies[team] / particles,
                          MOST_ARMY_BURDEN);
    for (int i = 0; i < places->columns * places->rows; i++)
        places->burdens[i] = places->blocks[i].walls;
    int pitch = places->side / SAMPLES_ACROSS;
    for (int y = pitch / 2; y < board->height; y += pitch) {
        int *row = &places->burdens[block_at(places, (sp_point){0, y})];
        for (int i = 0, x = pitch / 2; x < board->width; i++, x += pitch)
            row[i / SAMPLES_ACROSS] += by_owner[sp_board_owner(board, x, y)];
    }
}

/* Averages each row over `reach` blocks either way, and writes it as a column. Beyond the map's
 * edge is wall. */
static void blur_rows(const int *from, int *to, int columns, int rows, int reach) {
    int64_t reciprocal = (1 << 24) / (2 * reach + 1);
    for (int y = 0; y < rows; y++, from += columns) {
        int64_t sum = (int64_t)WALL_BLOCK * (reach + 1);
        for (int x = 0; x < reach; x++)
            sum += x < columns ? from[x] : WALL_BLOCK;
        for (int x = 0; x < columns; x++) {
            sum += x + reach < columns ? from[x + reach] : WALL_BLOCK;
            sum -= x > reach ? from[x - reach - 1] : WALL_BLOCK;
            to[x * rows + y] = (int)(sum * reciprocal >> 24);
        }
    }
}

/* Twice, so that what is nearer counts for more. */
static void blur(sp_open_places *places, int *to, int reach) {
    for (int round = 0; round < 2; round++) {
        blur_rows(round ? to : places->burdens, places->spare, places->columns, places->rows,
                  reach);
        blur_rows(places->spare, to, places->rows, places->columns, reach);
    }
}

sp_point sp_open_places_take(sp_open_places *places, int size, uint64_t chance) {
    int radius = sp_max((int)sp_square_root((uint64_t)size / 3) / places->side, 1);
    blur(places, places->near, radius);
    blur(places, places->far, 3 * radius);
    int best = 0;
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < places->columns * places->rows; i++) {
        uint64_t cost = (uint64_t)(2 * (int64_t)places->near[i] + places->far[i]) << 32;
        if (places->blocks[i].fitness <= places->best_ground || cost > least) continue;
        cost |= sp_mix(chance + (uint64_t)i) >> 32;
        if (cost >= least) continue;
        least = cost;
        best = i;
    }
    int pitch = places->side / SAMPLES_ACROSS;
    int64_t burden = places->burdens[best] + (int64_t)size * 2 * LEAST_ARMY_BURDEN / pitch / pitch;
    places->burdens[best] = (int)sp_min64(burden, INT32_MAX);
    return places->blocks[best].cell;
}
