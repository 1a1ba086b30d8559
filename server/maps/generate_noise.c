/* Caves and islands: a height field of noise, whose lowest cells become floor. */
#include "server/maps/generator_canvas.h"

#include <stdlib.h>

enum { ONE = 1 << 10, LEVELS = 1 << 16 };

static int ease(int share) {
    return share * share / ONE * (3 * ONE - 2 * share) / ONE;
}

/* Gradient noise, from about -ONE to ONE. The place is in 1024ths of a wave, and not negative. */
static int wave(uint64_t seed, int x, int y) {
    int across[2];
    for (int row = 0; row < 2; row++) {
        int corners[2];
        for (int column = 0; column < 2; column++) {
            uint64_t slope = sp_mix(seed + ((uint64_t)(y / ONE + row) << 20) + x / ONE + column);
            corners[column] = (((int)(slope & 255) - 128) * (x % ONE - column * ONE) +
                               ((int)(slope >> 8 & 255) - 128) * (y % ONE - row * ONE)) /
                              128;
        }
        across[row] = corners[0] + (corners[1] - corners[0]) * ease(x % ONE) / ONE;
    }
    return across[0] + (across[1] - across[0]) * ease(y % ONE) / ONE;
}

/* Long and short waves, each turned a different way so that no grid shows. */
static void raise_land(sp_generator_canvas *canvas, int wavelength, int16_t *land) {
    uint64_t seed = canvas->random_state = sp_mix(canvas->random_state);
    for (int y = 0; y < canvas->map->height; y++) {
        for (int x = 0; x < canvas->map->width; x++) {
            int u = (4 * x + 3 * y + 977) * ONE / (5 * wavelength);
            int v = (4 * y + 3 * (SP_MAX_MAP_SIDE - x)) * ONE / (5 * wavelength);
            *land++ = (int16_t)(3 * wave(seed, u, v) + wave(~seed, 2 * v + u / 2, 2 * u + v / 3));
        }
    }
}

/* The land's height made symmetric, and raised towards the edges by up to `rim`. */
static int height_at(const sp_generator_canvas *canvas, const int16_t *land, int x, int y,
                     int rim) {
    const sp_map *map = canvas->map;
    sp_point places[4];
    int count = sp_generator_canvas_images(canvas, (sp_point){x, y},
                                           (sp_point){map->width, map->height}, places);
    int height = 0;
    for (int i = 0; i < count; i++)
        height += land[places[i].y * map->width + places[i].x];
    int reach = sp_min(canvas->unit, sp_min(map->width, map->height) / 10);
    int across = sp_max(reach - sp_min(x, map->width - 1 - x), 0);
    int down = sp_max(reach - sp_min(y, map->height - 1 - y), 0);
    height += rim * (count + 2) / 3 * (across * across + down * down) / sp_max(reach * reach, 1);
    return sp_clamp(LEVELS / 2 + height, 0, LEVELS - 1);
}

/* Makes the lowest `percent` of the land floor. `counts` has the cells at each height. */
static void flood(sp_generator_canvas *canvas, const int16_t *land, int rim, const int *counts,
                  int percent) {
    sp_map *map = canvas->map;
    int level = 0;
    for (int dry = (map->width - 2) * (map->height - 2) * percent / 100; dry > 0; level++)
        dry -= counts[level];
    for (int y = 1; y < map->height - 1; y++)
        for (int x = 1; x < map->width - 1; x++)
            map->floor[y * map->width + x] |= height_at(canvas, land, x, y, rim) < level;
}

/* The floor is joined up before the last of it is flooded, so no way hangs on a hairline. */
static bool draw_land(sp_generator_canvas *canvas, int rim, int percent) {
    sp_map *map = canvas->map;
    int16_t *land = calloc((size_t)map->width * map->height, sizeof *land);
    int *counts = calloc(LEVELS, sizeof *counts);
    bool done = land && counts;
    if (done) {
        raise_land(canvas, 3 * canvas->unit, land);
        for (int y = 1; y < map->height - 1; y++)
            for (int x = 1; x < map->width - 1; x++)
                counts[height_at(canvas, land, x, y, rim)]++;
        flood(canvas, land, rim, counts, percent - 12);
        done = sp_generator_canvas_join(canvas);
        flood(canvas, land, rim, counts, percent);
    }
    free(land);
    free(counts);
    return done;
}

bool sp_draw_caves(sp_generator_canvas *canvas) {
    int cells = canvas->map->width * canvas->map->height;
    return draw_land(canvas, 3 * ONE, cells < 64 * 64 ? 76 : 54);
}

bool sp_draw_islands(sp_generator_canvas *canvas) {
    return draw_land(canvas, -2 * ONE, 83);
}
