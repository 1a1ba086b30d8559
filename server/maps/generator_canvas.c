#include "server/maps/generator_canvas.h"

#include <stdlib.h>
#include <string.h>

int sp_generator_canvas_images(const sp_generator_canvas *canvas, sp_point place, sp_point size,
                               sp_point places[4]) {
    sp_point opposite = {size.x - 1 - place.x, size.y - 1 - place.y};
    int count = 0;
    places[count++] = place;
    if (canvas->symmetry & SP_MIRRORED) places[count++] = (sp_point){opposite.x, place.y};
    if (canvas->symmetry & SP_TURNED) places[count++] = opposite;
    if (canvas->symmetry == SP_FOURFOLD) places[count++] = (sp_point){place.x, opposite.y};
    return count;
}

static void paint_span(sp_generator_canvas *canvas, int y, int left, int right, uint8_t paint) {
    sp_map *map = canvas->map;
    left = sp_max(left, 1);
    int length = sp_min(right, map->width - 1) - left;
    if (length < 1 || y < 1 || y >= map->height - 1) return;
    sp_point firsts[4];
    sp_point room = {map->width - length + 1, map->height}; /* for a span's first cell */
    for (int i = sp_generator_canvas_images(canvas, (sp_point){left, y}, room, firsts); i--;)
        memset(map->floor + firsts[i].y * map->width + firsts[i].x, paint, (size_t)length);
}

void sp_generator_canvas_box(sp_generator_canvas *canvas, sp_box box, uint8_t paint) {
    for (int y = box.top; y < box.bottom; y++)
        paint_span(canvas, y, box.left, box.right, paint);
}

void sp_generator_canvas_disc(sp_generator_canvas *canvas, sp_box box, uint8_t paint) {
    int width = box.right - box.left;
    for (int y = box.top; y < box.bottom; y++) {
        int down = 2 * y + 1 - box.top - box.bottom; /* in half cells */
        if (abs(down) >= width) continue;
        int inset = (width - (int)sp_square_root((uint64_t)(width * width - down * down))) / 2;
        paint_span(canvas, y, box.left + inset, box.right - inset, paint);
    }
}

static void dig(sp_generator_canvas *canvas, int first, int last) {
    int width = canvas->map->width;
    sp_point from = {first % width, first / width};
    sp_point offset = {last % width - from.x, last / width - from.y};
    int steps = sp_max(abs(offset.x), abs(offset.y));
    for (int i = 0; i <= steps; i++) {
        sp_point at = {from.x + offset.x * i / steps, from.y + offset.y * i / steps};
        int radius = sp_max(canvas->unit / 3, 2);
        sp_generator_canvas_disc(
            canvas, (sp_box){at.x - radius, at.y - radius, at.x + radius + 1, at.y + radius + 1},
            SP_PAINT_FLOOR);
    }
}

/* Sorts the floor into areas, and fills those of fewer than `min` cells. */
static void find_areas(sp_map *map, int *areas, int *sizes, int min) {
    int cells = map->width * map->height;
    for (int cell = 0; cell < cells; cell++) {
        areas[cell] = cell;
        if (!map->floor[cell]) continue;
        if (map->floor[cell - 1]) sp_sets_join(areas, cell, cell - 1);
        if (map->floor[cell - map->width]) sp_sets_join(areas, cell, cell - map->width);
    }
    for (int cell = 0; cell < cells; cell++)
        sizes[sp_set_of(areas, cell)]++;
    for (int cell = 0; cell < cells; cell++)
        if (sizes[sp_set_of(areas, cell)] < min) map->floor[cell] = SP_PAINT_WALL;
}

/* All areas spread through the walls at one pace, so two first meet where they are closest.
 * `sources` holds, for each cell reached, the floor cell that it was reached from. */
static void spread(sp_generator_canvas *canvas, int *areas, int *sources, int *queue) {
    const sp_map *map = canvas->map;
    sp_box inside = {1, 1, map->width - 1, map->height - 1};
    int count = 0;
    for (int cell = 0; cell < map->width * map->height; cell++) {
        sources[cell] = map->floor[cell] ? cell : 0;
        if (map->floor[cell]) queue[count++] = cell;
    }
    for (int head = 0; head < count; head++) {
        int source = sources[queue[head]];
        for (int d = 0; d < SP_DIRECTIONS; d += 2) {
            int next = queue[head] + SP_DY[d] * map->width + SP_DX[d];
            if (sources[next]) {
                if (sp_sets_join(areas, source, sources[next])) dig(canvas, source, sources[next]);
            } else if (sp_box_holds(inside, next % map->width, next / map->width)) {
                sources[next] = source;
                queue[count++] = next;
            }
        }
    }
}

bool sp_generator_canvas_join(sp_generator_canvas *canvas) {
    size_t cells = (size_t)canvas->map->width * canvas->map->height;
    int *planes = calloc(3 * cells, sizeof *planes);
    if (!planes) return false;
    find_areas(canvas->map, planes, planes + cells, canvas->unit * canvas->unit);
    spread(canvas, planes, planes + cells, planes + 2 * cells);
    free(planes);
    return true;
}
