#include "server/sim/map.h"

#include <stdlib.h>

enum { WALL, LIGHT, MEASURED, KEPT };

typedef struct {
    int first_cell, cells;
} area;

/* Repaints the area that holds `first` and returns its size. */
static int flood(sp_map *map, int *queue, int first, uint8_t paint) {
    uint8_t old = map->floor[first];
    int count = 0;
    map->floor[first] = paint;
    queue[count++] = first;
    for (int head = 0; head < count; head++) {
        for (int d = 0; d < SP_DIRECTIONS; d += 2) {
            int next = queue[head] + SP_DY[d] * map->width + SP_DX[d];
            if (map->floor[next] != old) continue;
            map->floor[next] = paint;
            queue[count++] = next;
        }
    }
    return count;
}

/* Marks the light cells inside the outer ring. Returns whether the whole ring is light. */
static bool mark_light_cells(sp_map *map, const sp_image *image) {
    sp_box inside = {1, 1, map->width - 1, map->height - 1};
    bool light_ring = true;
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            bool light = sp_image_brightness(image, x, y) >= 128;
            if (sp_box_holds(inside, x, y))
                map->floor[y * map->width + x] = light ? LIGHT : WALL;
            else
                light_ring &= light;
        }
    }
    return light_ring;
}

/* Measures the areas not yet measured, or only those beside the ring, and returns the largest. */
static area largest_area(sp_map *map, int *queue, bool beside_ring) {
    sp_box deep = {2, 2, map->width - 2, map->height - 2};
    area largest = {0};
    for (int y = 1; y < map->height - 1; y++) {
        for (int x = 1; x < map->width - 1; x++) {
            int cell = y * map->width + x;
            if (map->floor[cell] != LIGHT || (beside_ring && sp_box_holds(deep, x, y))) continue;
            int cells = flood(map, queue, cell, MEASURED);
            if (cells > largest.cells) largest = (area){cell, cells};
        }
    }
    return largest;
}

bool sp_map_from_image(sp_map *map, const sp_image *image, sp_error *error) {
    size_t cells = (size_t)image->width * image->height;
    *map = (sp_map){.width = image->width, .height = image->height, .floor = calloc(cells, 1)};
    int *queue = malloc(cells * sizeof *queue);
    if (!map->floor || !queue) {
        free(queue);
        sp_map_destroy(map);
        return sp_fail(error, "out of memory.");
    }
    area margin = mark_light_cells(map, image) ? largest_area(map, queue, true) : (area){0};
    area inner = largest_area(map, queue, false);
    area kept = inner.cells * 5 >= margin.cells ? inner : margin;
    if (kept.cells) map->floor_cells = flood(map, queue, kept.first_cell, KEPT);
    for (size_t cell = 0; cell < cells; cell++)
        map->floor[cell] = map->floor[cell] == KEPT;
    free(queue);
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
