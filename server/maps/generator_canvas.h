/* The canvas that the map generators draw on. Each stroke is repeated as the symmetry asks.
 * The outer ring stays wall. */
#pragma once

#include "server/maps/generate.h"

enum { SP_PAINT_WALL, SP_PAINT_FLOOR };

typedef struct {
    sp_map *map;
    sp_symmetry symmetry;
    uint64_t random_state;
    int unit; /* a length that grows more slowly than the map, so large maps have more in them */
} sp_generator_canvas;

/* Fills `places` with where the symmetry takes `place` in a grid of this size, itself first, and
 * returns how many there are. Some may coincide. */
int sp_generator_canvas_images(const sp_generator_canvas *canvas, sp_point place, sp_point size,
                               sp_point places[4]);

static inline int sp_generator_canvas_random(sp_generator_canvas *canvas, int min, int max) {
    return min + (int)sp_random(&canvas->random_state, (uint32_t)sp_max(max - min + 1, 1));
}

void sp_generator_canvas_box(sp_generator_canvas *canvas, sp_box box, uint8_t paint);

/* The disc that fits in the box's width, centred in the box. */
void sp_generator_canvas_disc(sp_generator_canvas *canvas, sp_box box, uint8_t paint);

/* Digs tunnels until all floor is joined, and fills the pockets that are not worth one. These
 * return false when memory runs out. */
bool sp_generator_canvas_join(sp_generator_canvas *canvas);

/* The generators, which start from a canvas that is all wall. */
bool sp_draw_caves(sp_generator_canvas *canvas);
bool sp_draw_islands(sp_generator_canvas *canvas);
bool sp_draw_maze(sp_generator_canvas *canvas);
bool sp_draw_rooms(sp_generator_canvas *canvas);
bool sp_draw_pillars(sp_generator_canvas *canvas);

/* Disjoint sets of the numbers below some count, which start as `parents[i] = i`. */
static inline int sp_set_of(int *parents, int member) {
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

/* Returns false if they were one set already. */
static inline bool sp_sets_join(int *parents, int a, int b) {
    a = sp_set_of(parents, a);
    b = sp_set_of(parents, b);
    parents[sp_max(a, b)] = sp_min(a, b);
    return a != b;
}
