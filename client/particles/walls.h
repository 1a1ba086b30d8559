/* A map's walls as particles meet them: faces to hit from the side, and tops to land on. */
#pragma once

#include "client/particles/collision_lines.h"

/* All zeros is a map with no walls. */
typedef struct {
    int width, height; /* in steps */
    int step;          /* cells a side: 1, unless the walls are too intricate to trace exactly */
    uint8_t *solid;    /* a bit for each step */
    sp_fx_tree faces;
} sp_fx_walls;

/* `floor` has 0 for a wall. Returns false, leaving no walls, when memory runs out. */
bool sp_fx_walls_trace(sp_fx_walls *walls, const uint8_t *floor, int width, int height);
void sp_fx_walls_destroy(sp_fx_walls *walls);

bool sp_fx_walls_cover(const sp_fx_walls *walls, float x, float y);
