/* A map: which cells are floor. The floor is one area joined side by side, inside a ring of wall.
 * A map never changes once it is made, so any thread may read it. */
#pragma once

#include "common/image/image.h"

typedef struct {
    int width, height;
    int floor_cells;
    uint8_t *floor; /* `width` bytes a row: 1 for floor, 0 for wall */
} sp_map;

/* Light or transparent pixels are floor. Only the largest area of them is kept, but a blank
 * margin round a closed arena is passed over. Fails only when memory runs out. */
bool sp_map_from_image(sp_map *map, const sp_image *image, sp_error *error);
void sp_map_destroy(sp_map *map);

/* The directions in which a particle may leave this cell: to floor, and never between two walls
 * that touch at a corner. None, for a wall. */
uint8_t sp_map_exits(const sp_map *map, int x, int y);
