/* Turns a builder's picture into a floor at the chosen scale, and places its starts and auras. */
#include "common/text/text.h"
#include "server/engine/world/arena.h"
#include "server/maps/map_builder.h"

#include <stdlib.h>
#include <string.h>

/* Inverting swaps wall and floor. But light lines on a transparent sheet have no dark to become
 * floor, so there the sheet stays floor. */
static void mark_light(const sp_image *picture, bool invert, uint8_t *light) {
    size_t cells = (size_t)picture->width * picture->height;
    sp_image copy = *picture; /* a copy that `light` cannot alias, so the loop is vectorised */
    for (int y = 0; y < copy.height; y++)
        for (int x = 0; x < copy.width; x++)
            light[y * copy.width + x] = sp_image_brightness(&copy, x, y) >= 128;
    if (!invert) return;
    bool has_dark = memchr(light, 0, cells);
    for (size_t cell = 0; cell < cells; cell++)
        light[cell] = has_dark ? !light[cell] : copy.pixels[4 * cell + 3] < 128;
}

static void note_pockets(sp_map_builder *builder, sp_trimmings removed, const char *cause) {
    if (removed.pockets)
        sp_map_builder_note(builder, "filled %s pocket%s of %s cell%s in all, %s.",
                            sp_grouped(removed.pockets).text, removed.pockets == 1 ? "" : "s",
                            sp_grouped(removed.pocket_cells).text,
                            removed.pocket_cells == 1 ? "" : "s", cause);
}

static bool find_floor(sp_map_builder *builder, sp_error *error) {
    sp_map *map = &builder->named->map;
    sp_map_report *report = &builder->report;
    map->width = report->width = builder->picture.width;
    map->height = report->height = builder->picture.height;
    size_t cells = (size_t)map->width * map->height;
    report->light = calloc(cells, 1);
    if (report->light) mark_light(&builder->picture, builder->options.invert, report->light);
    sp_image_destroy(&builder->picture);
    map->floor = malloc(cells);
    if (!report->light || !map->floor) return sp_fail(error, "out of memory.");
    memcpy(map->floor, report->light, cells);
    if (!sp_map_trim(map, true, &report->removed, error)) return false;
    report->floor_cells = map->floor_cells;
    if (report->removed.margin_cells)
        sp_map_builder_note(builder, "filled a blank margin of %s cells round the arena.",
                            sp_grouped(report->removed.margin_cells).text);
    note_pockets(builder, report->removed, "cut off from the largest floor");
    if (report->removed.pocket_cells > map->floor_cells)
        sp_map_builder_note(builder,
                            "more was filled than kept. Open gaps in the walls, or if the map is "
                            "drawn light on dark, add --invert.");
    return true;
}

/* The middle of cell `at` in a row of `from` cells, in a row of `to`. */
static int rescaled(int at, int from, int to) {
    return (2 * at + 1) * to / (2 * from);
}

/* Whether a wall lies between two floor cells of one row or column. */
static bool is_parted(const uint8_t *floor, int first, int last, int step) {
    for (int cell = first; cell < last && floor[last]; cell += step)
        if (!floor[cell]) return true;
    return false;
}

/* Each cell takes after the one under its middle. Shrinking could step over a thin wall, so a cell
 * is also wall if one lies between it and the next. */
static void resample(const sp_map *drawn, sp_map *scaled) {
    for (int y = 0; y < scaled->height; y++) {
        int row = rescaled(y, scaled->height, drawn->height);
        int next_row = sp_min(rescaled(y + 1, scaled->height, drawn->height), drawn->height - 1);
        for (int x = 0; x < scaled->width; x++) {
            int column = rescaled(x, scaled->width, drawn->width);
            int next = sp_min(rescaled(x + 1, scaled->width, drawn->width), drawn->width - 1);
            int cell = row * drawn->width + column;
            scaled->floor[y * scaled->width + x] =
                drawn->floor[cell] && !is_parted(drawn->floor, cell, cell + next - column, 1) &&
                !is_parted(drawn->floor, cell, next_row * drawn->width + column, drawn->width);
            if (scaled->auras) scaled->auras[y * scaled->width + x] = drawn->auras[cell];
        }
    }
}

static bool rescale(sp_map_builder *builder, int width, int height, sp_error *error) {
    sp_map *map = &builder->named->map;
    sp_map drawn = *map;
    map->width = width;
    map->height = height;
    map->floor = calloc((size_t)width, (size_t)height);
    map->auras = drawn.auras ? calloc((size_t)width, (size_t)height) : NULL;
    bool made = map->floor && (map->auras || !drawn.auras);
    if (made) resample(&drawn, map);
    free(drawn.floor);
    free(drawn.auras);
    if (!made) return sp_fail(error, "out of memory.");

    for (sp_point *start = map->starts; start < map->starts + map->start_count; start++)
        *start = (sp_point){rescaled(start->x, drawn.width, width),
                            rescaled(start->y, drawn.height, height)};
    for (int i = 0; i < map->disc_count; i++) {
        sp_disc *disc = &map->discs[i];
        disc->x = rescaled(disc->x, drawn.width, width);
        disc->y = rescaled(disc->y, drawn.height, height);
        disc->radius =
            sp_clamp(disc->radius * builder->options.scale / SP_FULL_SCALE, 1, SP_MAX_MAP_SIDE);
    }
    sp_trimmings removed;
    if (!sp_map_trim(map, false, &removed, error)) return false;
    note_pockets(builder, removed, "which scaling cut off");
    builder->starts_are_approximate = true;
    return true;
}

static bool is_free_start(const sp_map *map, int team, sp_point cell) {
    if (!sp_box_holds((sp_box){0, 0, map->width, map->height}, cell.x, cell.y)) return false;
    for (int other = 0; other < team; other++)
        if (map->starts[other].x == cell.x && map->starts[other].y == cell.y) return false;
    return map->floor[cell.y * map->width + cell.x];
}

/* Searches in growing diamonds. There is more floor than there are teams, so it ends. */
static sp_point nearest_free_start(const sp_map *map, int team) {
    sp_point from = map->starts[team];
    for (int reach = 0;; reach++) {
        for (int dx = -reach; dx <= reach; dx++) {
            sp_point above = {from.x + dx, from.y - reach + abs(dx)};
            sp_point below = {from.x + dx, from.y + reach - abs(dx)};
            if (is_free_start(map, team, above)) return above;
            if (is_free_start(map, team, below)) return below;
        }
    }
}

static void move_starts_to_floor(sp_map_builder *builder) {
    sp_map *map = &builder->named->map;
    for (int team = 0; team < map->start_count; team++) {
        sp_point asked = map->starts[team];
        sp_point free = nearest_free_start(map, team);
        map->starts[team] = free;
        if (!builder->starts_are_approximate && (free.x != asked.x || free.y != asked.y))
            sp_map_builder_note(builder,
                                "moved the start at %d, %d, which is not free floor, to %d, %d.",
                                asked.x, asked.y, free.x, free.y);
    }
}

static void paint_disc(sp_map *map, const sp_disc *disc) {
    int bottom = sp_min(disc->y + disc->radius, map->height - 1);
    for (int y = sp_max(disc->y - disc->radius, 0); y <= bottom; y++) {
        int down = y - disc->y;
        int half = (int)sp_square_root((uint64_t)(disc->radius * disc->radius - down * down));
        int left = sp_max(disc->x - half, 0);
        int end = sp_min(disc->x + half + 1, map->width);
        memset(map->auras + y * map->width + left, disc->aura, (size_t)(end - left));
    }
}

static bool lay_auras(sp_map *map, sp_error *error) {
    size_t cells = (size_t)map->width * map->height;
    if (!map->auras && !map->disc_count) return true;
    if (!map->auras) map->auras = calloc(cells, 1);
    if (!map->auras) return sp_fail(error, "out of memory.");
    for (int i = 0; i < map->disc_count; i++)
        paint_disc(map, &map->discs[i]);
    for (size_t cell = 0; cell < cells; cell++)
        if (!map->floor[cell]) map->auras[cell] = SP_AURA_NONE;
    return true;
}

static const char *cure_for_floor(const sp_map_builder *builder, int needed) {
    const sp_map *map = &builder->named->map;
    bool by_file = builder->options.no_flags;
    if (builder->is_upload) return "Draw dark walls on a light floor, with more room between them.";
    if (builder->report.floor_cells >= needed)
        return by_file ? "Give a larger \"scale\" in its JSON file." : "Give a larger --scale.";
    if (map->floor_cells && map->width * map->height < 4 * needed)
        return by_file ? "Draw it larger, or put {\"scale\": 4} in a JSON file of the same name."
                       : "Draw it larger, or give a larger --scale, such as 4.";
    if (builder->options.invert)
        return by_file ? "Inverted, light pixels are walls. Take \"invert\" out of its JSON file."
                       : "Inverted, light pixels are walls. Try it without --invert.";
    return by_file ? "Dark pixels are walls. If this map is drawn light on dark, put "
                     "{\"invert\": true} in a JSON file of the same name."
                   : "Dark pixels are walls. If this map is drawn light on dark, add --invert.";
}

static bool check_floor(const sp_map_builder *builder, sp_error *error) {
    const sp_map *map = &builder->named->map;
    int needed = 2 * SP_MIN_FLOOR_PER_TEAM;
    if (map->floor_cells >= needed) return true;
    if (map->floor_cells)
        sp_error_set(error, "only %d floor cells are connected; 2 teams need at least %d.\n",
                     map->floor_cells, needed);
    else
        sp_error_set(error, "the picture is all wall: it has no floor cells.\n");
    sp_text_append(error->text, sizeof error->text, "%s", cure_for_floor(builder, needed));
    return false;
}

static int scaled_side(int side, int scale) {
    return sp_max((side * scale + SP_FULL_SCALE / 2) / SP_FULL_SCALE, 1);
}

bool sp_map_finalize(sp_map_builder *builder, sp_error *error) {
    if (!builder->options.scale) builder->options.scale = SP_FULL_SCALE;
    int max_cells = builder->options.max_cells;
    int width = scaled_side(builder->picture.width, builder->options.scale);
    int height = scaled_side(builder->picture.height, builder->options.scale);
    if (width > SP_MAX_MAP_SIDE || height > SP_MAX_MAP_SIDE)
        return sp_fail(
            error, "scaled, the map is %s by %s; the limit is %d by %d. Give a smaller scale.",
            sp_grouped(width).text, sp_grouped(height).text, SP_MAX_MAP_SIDE, SP_MAX_MAP_SIDE);
    if (max_cells && width * height > max_cells)
        return sp_fail(error,
                       "the map has %s cells, and --max-cells is %s. Raise that, or scale the map "
                       "down.",
                       sp_grouped(width * height).text, sp_grouped(max_cells).text);
    if (!find_floor(builder, error) ||
        (builder->options.scale != SP_FULL_SCALE && !rescale(builder, width, height, error)) ||
        !check_floor(builder, error))
        return false;
    move_starts_to_floor(builder);
    return lay_auras(&builder->named->map, error);
}
