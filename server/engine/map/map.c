#include "server/engine/map/map.h"

#include <stdlib.h>
#include <string.h>

enum { WALL, LIGHT, MEASURED, KEPT };

/* Cells side by side in one row. */
typedef struct {
    int first, end;
} span;

typedef struct {
    int first_cell, cells; /* of the largest */
    int count, all_cells;
} areas;

/* Repaints the span that holds `cell`. The ring of wall ends every span. */
static span paint_span(uint8_t *cells, int cell, uint8_t paint) {
    span found = {cell, cell + 1};
    while (cells[found.first - 1] == cells[cell])
        found.first--;
    while (cells[found.end] == cells[cell])
        found.end++;
    memset(cells + found.first, paint, (size_t)(found.end - found.first));
    return found;
}

/* Repaints the area that holds `first` and returns its size. */
static int flood(sp_map *map, span *stack, int first, uint8_t paint) {
    uint8_t old = map->floor[first];
    int cells = 0;
    stack[0] = paint_span(map->floor, first, paint);
    for (int count = 1; count;) {
        span from = stack[--count];
        cells += from.end - from.first;
        for (int step = -map->width; step <= map->width; step += 2 * map->width) {
            const uint8_t *next = map->floor + from.first + step;
            const uint8_t *end = map->floor + from.end + step;
            while ((next = memchr(next, old, (size_t)(end - next))))
                stack[count++] = paint_span(map->floor, (int)(next - map->floor), paint);
        }
    }
    return cells;
}

/* Makes the outer ring wall. Returns whether all of it was light. */
static bool close_ring(sp_map *map) {
    bool light = true;
    for (int y = 0; y < map->height; y++) {
        int step = y == 0 || y == map->height - 1 ? 1 : sp_max(map->width - 1, 1);
        for (int x = 0; x < map->width; x += step) {
            light &= map->floor[y * map->width + x] == LIGHT;
            map->floor[y * map->width + x] = WALL;
        }
    }
    return light;
}

/* Measures the areas not yet measured, or only those beside the ring. */
static areas measure(sp_map *map, span *stack, bool beside_ring) {
    areas found = {0};
    for (int y = 1; y < map->height - 1; y++) {
        int step = beside_ring && y > 1 && y < map->height - 2 ? sp_max(map->width - 3, 1) : 1;
        for (int x = 1; x < map->width - 1; x += step) {
            int cell = y * map->width + x;
            if (map->floor[cell] != LIGHT) continue;
            int cells = flood(map, stack, cell, MEASURED);
            if (cells > found.cells) found = (areas){cell, cells, found.count, found.all_cells};
            found.count++;
            found.all_cells += cells;
        }
    }
    return found;
}

bool sp_map_trim(sp_map *map, bool find_margin, sp_trimmings *removed, sp_error *error) {
    size_t cells = (size_t)map->width * map->height;
    span *stack = malloc((cells / 2 + 1) * sizeof *stack);
    if (!stack) return sp_fail(error, "out of memory.");
    areas outer = close_ring(map) && find_margin ? measure(map, stack, true) : (areas){0};
    areas inner = measure(map, stack, false);
    bool inside = inner.cells * 5 >= outer.cells;
    areas kept = inside ? inner : outer;
    map->floor_cells = kept.cells ? flood(map, stack, kept.first_cell, KEPT) : 0;
    free(stack);
    uint8_t *floor = map->floor;
    for (size_t cell = 0; cell < cells; cell++)
        floor[cell] = floor[cell] == KEPT;

    removed->margin_cells = inside ? outer.all_cells : 0;
    removed->pockets = inner.count + (inside ? 0 : outer.count) - (kept.cells > 0);
    removed->pocket_cells = inner.all_cells + outer.all_cells - removed->margin_cells - kept.cells;
    return true;
}

void sp_map_destroy(sp_map *map) {
    free(map->floor);
    free(map->auras);
    free(map->discs);
    free(map->look.texture);
    *map = (sp_map){0};
}

uint8_t sp_map_exits(const sp_map *map, int x, int y) {
    const uint8_t *cell = map->floor + (size_t)y * map->width + x;
    if (!*cell) return 0;
    unsigned floor = 0;
#pragma GCC unroll 8
    for (int d = 0; d < SP_DIRECTIONS; d++)
        floor |= (unsigned)cell[SP_DY[d] * map->width + SP_DX[d]] << d;
    unsigned beside_floor = floor << 1 | floor >> 1 | floor << 7;
    return (uint8_t)(floor & (0x55 | beside_floor));
}
