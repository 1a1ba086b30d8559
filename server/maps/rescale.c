#include "server/maps/rescale.h"

#include <stdlib.h>

/* One axis of the two maps. */
typedef struct {
    int drawn, scaled; /* in cells */
    bool joined;
} axis;

/* The middle of cell `at` in a row of `from` cells, in a row of `to`. */
static int rescaled(int at, int from, int to) {
    return (2 * at + 1) * to / (2 * from);
}

/* The drawn cell under a scaled one. At a join the ring of wall stays one cell thick. */
static int source(axis along, int at) {
    if (at >= along.scaled) return along.drawn - 1;
    if (!along.joined || along.drawn < 3) return rescaled(at, along.scaled, along.drawn);
    if (at == 0 || at == along.scaled - 1) return at ? along.drawn - 1 : 0;
    return 1 + rescaled(at - 1, along.scaled - 2, along.drawn - 2);
}

static bool has_wall(const uint8_t *line, int first, int end, int step) {
    for (int at = first; at < end; at++)
        if (!line[at * step]) return true;
    return false;
}

/* Shrinking could step over a thin wall. So a cell is wall if one lies between it and the next
 * floor cell, or between it and a join. `line` is its drawn row or column. */
static bool skips_wall(axis along, int at, const uint8_t *line, int step) {
    int here = source(along, at);
    int next = source(along, at + 1);
    if (along.joined && at == 1 && has_wall(line, 1, here, step)) return true;
    return (line[next * step] || (along.joined && at == along.scaled - 2)) &&
           has_wall(line, here, next, step);
}

/* Each cell takes after the one under its middle. */
static void resample(const sp_map *drawn, sp_map *scaled) {
    axis across = {drawn->width, scaled->width, drawn->joins.joined & SP_AXIS_X};
    axis down = {drawn->height, scaled->height, drawn->joins.joined & SP_AXIS_Y};
    for (int y = 0, to = 0; y < scaled->height; y++) {
        int row = source(down, y) * drawn->width;
        for (int x = 0; x < scaled->width; x++, to++) {
            int column = source(across, x);
            scaled->floor[to] = drawn->floor[row + column] &&
                                !skips_wall(across, x, drawn->floor + row, 1) &&
                                !skips_wall(down, y, drawn->floor + column, drawn->width);
            if (drawn->auras) scaled->auras[to] = drawn->auras[row + column];
            if (drawn->currents) scaled->currents[to] = drawn->currents[row + column];
        }
    }
}

bool sp_map_resample(const sp_map *drawn, int width, int height, sp_map *scaled,
                     sp_trimmings *removed, sp_error *error) {
    size_t cells = (size_t)width * height;
    *scaled = (sp_map){.width = width,
                       .height = height,
                       .floor = calloc(cells, 1),
                       .auras = drawn->auras ? calloc(cells, 1) : NULL,
                       .currents = drawn->currents ? calloc(cells, 1) : NULL,
                       .joins = drawn->joins};
    if (!scaled->floor || (drawn->auras && !scaled->auras) ||
        (drawn->currents && !scaled->currents))
        return sp_fail(error, "out of memory.");
    resample(drawn, scaled);
    return sp_map_trim(scaled, false, removed, error);
}

void sp_map_take_cells(sp_map *map, sp_map *scaled) {
    for (sp_point *start = map->starts; start < map->starts + map->start_count; start++)
        *start = (sp_point){rescaled(start->x, map->width, scaled->width),
                            rescaled(start->y, map->height, scaled->height)};
    for (int i = 0; i < map->disc_count; i++) {
        map->discs[i].x = rescaled(map->discs[i].x, map->width, scaled->width);
        map->discs[i].y = rescaled(map->discs[i].y, map->height, scaled->height);
    }
    free(map->floor);
    free(map->auras);
    free(map->currents);
    map->width = scaled->width;
    map->height = scaled->height;
    map->floor_cells = scaled->floor_cells;
    map->floor = scaled->floor;
    map->auras = scaled->auras;
    map->currents = scaled->currents;
    *scaled = (sp_map){0};
}
