#include "client/particles/walls.h"

#include "common/base/numbers.h"

#include <stdlib.h>

enum { MAX_EDGES = 200000 }; /* bounds the tree's memory on a map of noise */

/* Beyond the map there is no wall. */
static bool is_solid(const sp_fx_walls *walls, int x, int y) {
    if (x < 0 || y < 0 || x >= walls->width || y >= walls->height) return false;
    int index = y * walls->width + x;
    return walls->solid[index / 8] >> index % 8 & 1;
}

/* Returns at least how many edges lie between wall and open space. */
static int sample(sp_fx_walls *walls, const uint8_t *floor, int width) {
    int step = walls->step;
    int edges = 2 * (walls->width + walls->height);
    for (int y = 0, index = 0; y < walls->height; y++) {
        const uint8_t *cell = floor + (size_t)y * step * width;
        for (int x = 0; x < walls->width; x++, index++, cell += step) {
            walls->solid[index / 8] |= !*cell << index % 8;
            edges += (x && !*cell != !cell[-step]) + (y && !*cell != !cell[-step * width]);
        }
    }
    return edges;
}

/* Edges in a line that face one way make one segment. Both directions are traced row by row, which
 * is how the bits lie; `runs` has where each column's face began. */
static int trace(const sp_fx_walls *walls, sp_fx_line *faces, int *runs) {
    int count = 0;
    float step = (float)walls->step;
    for (int y = 0; y <= walls->height; y++) {
        bool left = false;
        bool corner = false;
        for (int x = 0, run = 0; x <= walls->width; x++) {
            bool here = is_solid(walls, x, y);
            bool above = is_solid(walls, x, y - 1);
            float at_x = x * step;
            float at_y = y * step;
            if (here - above != left - corner) {
                if (left > corner) faces[count++] = (sp_fx_line){run * step, at_y, at_x, at_y};
                if (left < corner) faces[count++] = (sp_fx_line){at_x, at_y, run * step, at_y};
                float begun = runs[x] * step;
                if (above > corner) faces[count++] = (sp_fx_line){at_x, at_y, at_x, begun};
                if (above < corner) faces[count++] = (sp_fx_line){at_x, begun, at_x, at_y};
                run = x;
                runs[x] = y;
            }
            left = here;
            corner = above;
        }
    }
    return count;
}

bool sp_fx_walls_trace(sp_fx_walls *walls, const uint8_t *floor, int width, int height) {
    *walls = (sp_fx_walls){0};
    int edges = MAX_EDGES + 1;
    for (int step = 1; edges > MAX_EDGES; step *= 2) {
        free(walls->solid);
        *walls = (sp_fx_walls){
            .width = sp_divide_up(width, step), .height = sp_divide_up(height, step), .step = step};
        walls->solid = calloc((size_t)walls->width * walls->height / 8 + 1, 1);
        edges = walls->solid ? sample(walls, floor, width) : 0;
    }
    sp_fx_line *faces = malloc((size_t)(edges + 1) * sizeof *faces);
    int *runs = calloc((size_t)walls->width + 1, sizeof *runs);
    bool done = walls->solid && faces && runs &&
                sp_fx_tree_build(&walls->faces, faces, trace(walls, faces, runs));
    free(faces);
    free(runs);
    if (!done) sp_fx_walls_destroy(walls);
    return done;
}

void sp_fx_walls_destroy(sp_fx_walls *walls) {
    free(walls->solid);
    sp_fx_tree_destroy(&walls->faces);
    *walls = (sp_fx_walls){0};
}

bool sp_fx_walls_cover(const sp_fx_walls *walls, float x, float y) {
    float step = (float)walls->step;
    return x >= 0 && y >= 0 && x < walls->width * step && y < walls->height * step &&
           is_solid(walls, (int)(x / step), (int)(y / step));
}
