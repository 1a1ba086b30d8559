/* The generators that divide the map into a grid of plots: mazes, rooms and pillars. */
#include "server/maps/generator_canvas.h"

#include <stdlib.h>

typedef struct {
    sp_generator_canvas *canvas;
    sp_point size; /* in plots */
    int wall;      /* its thickness */
} grid;

/* The wall between a plot and the next to the east or the south. */
typedef struct {
    sp_point plot, next;
} border;

static grid make_grid(sp_generator_canvas *canvas, int pitch, int wall) {
    const sp_map *map = canvas->map;
    return (grid){canvas, {sp_max(map->width / pitch, 2), sp_max(map->height / pitch, 2)}, wall};
}

/* Where wall `index` of `count` begins. The later half always mirrors the earlier. */
static int wall_start(int index, int count, int length, int wall) {
    if (2 * index <= count) return index * (length - wall) / count;
    return length - wall - (count - index) * (length - wall) / count;
}

static sp_box inside_of(const grid *plots, sp_point plot) {
    const sp_map *map = plots->canvas->map;
    return (sp_box){wall_start(plot.x, plots->size.x, map->width, plots->wall) + plots->wall,
                    wall_start(plot.y, plots->size.y, map->height, plots->wall) + plots->wall,
                    wall_start(plot.x + 1, plots->size.x, map->width, plots->wall),
                    wall_start(plot.y + 1, plots->size.y, map->height, plots->wall)};
}

/* Of the places that the symmetry takes to each other, only the first is drawn. */
static bool comes_first(const sp_generator_canvas *canvas, sp_point place, sp_point size) {
    sp_point places[4];
    for (int i = sp_generator_canvas_images(canvas, place, size, places); i--;)
        if (places[i].y * size.x + places[i].x < place.y * size.x + place.x) return false;
    return true;
}

static bool is_on_axis(const sp_generator_canvas *canvas, sp_point place, sp_point size) {
    sp_point places[4];
    for (int i = sp_generator_canvas_images(canvas, place, size, places); --i;)
        if (places[i].x == place.x && places[i].y == place.y) return true;
    return false;
}

/* Plots and the borders between them make a grid of this size. */
static sp_point halves_of(const grid *plots) {
    return (sp_point){2 * plots->size.x - 1, 2 * plots->size.y - 1};
}

/* Lists the borders in a random order, and returns how many there are. */
static int shuffle_borders(const grid *plots, border *borders) {
    sp_point halves = halves_of(plots);
    int count = 0;
    for (int y = 0; y < halves.y; y++) {
        for (int x = !(y % 2); x < halves.x; x += 2) {
            if (!comes_first(plots->canvas, (sp_point){x, y}, halves)) continue;
            int other = sp_generator_canvas_random(plots->canvas, 0, count);
            borders[count++] = borders[other];
            borders[other] = (border){{x / 2, y / 2}, {(x + 1) / 2, (y + 1) / 2}};
        }
    }
    return count;
}

/* Returns whether the border's plots were apart until now. */
static bool join_plots(const grid *plots, int *sets, border between) {
    sp_point from[4];
    sp_point to[4];
    int count = sp_generator_canvas_images(plots->canvas, between.plot, plots->size, from);
    sp_generator_canvas_images(plots->canvas, between.next, plots->size, to);
    bool joined = false;
    for (int i = 0; i < count; i++)
        joined |= sp_sets_join(sets, from[i].y * plots->size.x + from[i].x,
                               to[i].y * plots->size.x + to[i].x);
    return joined;
}

/* Opens a door of that width at a random place, or with 0, the whole border. */
static void open_border(const grid *plots, border between, int door) {
    sp_box first = inside_of(plots, between.plot);
    sp_box second = inside_of(plots, between.next);
    bool east = between.next.x > between.plot.x;
    sp_box gap = {east ? first.right : first.left, east ? first.top : first.bottom,
                  east ? second.left : first.right, east ? first.bottom : second.top};
    int *start = east ? &gap.top : &gap.left;
    int *end = east ? &gap.bottom : &gap.right;
    if (door && door + 4 < *end - *start) {
        sp_point place = {between.plot.x + between.next.x, between.plot.y + between.next.y};
        *start = is_on_axis(plots->canvas, place, halves_of(plots))
                     ? (*start + *end - door) / 2
                     : sp_generator_canvas_random(plots->canvas, *start + 2, *end - door - 2);
        *end = *start + door;
    }
    sp_generator_canvas_box(plots->canvas, gap, SP_PAINT_FLOOR);
}

/* Opens the borders of a random spanning tree, and `loops` percent of the others. */
static bool open_plots(const grid *plots, int loops, int door) {
    int count = plots->size.x * plots->size.y;
    int *sets = calloc((size_t)count, sizeof *sets);
    border *borders = calloc(2 * (size_t)count, sizeof *borders);
    bool ready = sets && borders;
    for (int i = 0; ready && i < count; i++) {
        sets[i] = i;
        sp_point plot = {i % plots->size.x, i / plots->size.x};
        sp_generator_canvas_box(plots->canvas, inside_of(plots, plot), SP_PAINT_FLOOR);
    }
    for (int i = ready ? shuffle_borders(plots, borders) : 0; i--;) {
        bool needed = join_plots(plots, sets, borders[i]);
        if (!needed && sp_generator_canvas_random(plots->canvas, 0, 99) >= loops) continue;
        bool hall = needed && sp_generator_canvas_random(plots->canvas, 0, 3) == 0;
        open_border(plots, borders[i], hall ? 0 : door);
    }
    free(sets);
    free(borders);
    return ready;
}

bool sp_draw_maze(sp_generator_canvas *canvas) {
    grid plots = make_grid(canvas, canvas->unit * 3 / 2 + 2, canvas->unit / 6 + 2);
    return open_plots(&plots, 15, 0);
}

/* A box of that side, at most `slack` from the plot's centre. On an axis of symmetry it stays. */
static sp_box place_in(const grid *plots, sp_point plot, int side, int slack) {
    sp_point shift = {sp_generator_canvas_random(plots->canvas, -slack, slack), 0};
    shift.y = sp_generator_canvas_random(plots->canvas, -slack, slack);
    if (is_on_axis(plots->canvas, plot, plots->size)) shift = (sp_point){0, 0};
    sp_box inside = inside_of(plots, plot);
    int left = (inside.left + inside.right - side) / 2 + shift.x;
    int top = (inside.top + inside.bottom - side) / 2 + shift.y;
    return (sp_box){left, top, left + side, top + side};
}

bool sp_draw_rooms(sp_generator_canvas *canvas) {
    grid plots = make_grid(canvas, 4 * canvas->unit, canvas->unit / 4 + 2);
    if (!open_plots(&plots, 70, canvas->unit + 2)) return false;
    for (int i = 0; i < plots.size.x * plots.size.y; i++) {
        sp_point plot = {i % plots.size.x, i / plots.size.x};
        if (comes_first(canvas, plot, plots.size) && sp_generator_canvas_random(canvas, 0, 2) == 0)
            sp_generator_canvas_box(canvas, place_in(&plots, plot, canvas->unit, 0), SP_PAINT_WALL);
    }
    return true;
}

bool sp_draw_pillars(sp_generator_canvas *canvas) {
    int pitch = 3 * canvas->unit;
    grid plots = make_grid(canvas, pitch, 1);
    sp_generator_canvas_box(canvas, (sp_box){0, 0, canvas->map->width, canvas->map->height},
                            SP_PAINT_FLOOR);
    for (int i = 0; i < plots.size.x * plots.size.y; i++) {
        sp_point plot = {i % plots.size.x, i / plots.size.x};
        if (!comes_first(canvas, plot, plots.size)) continue;
        int side = sp_generator_canvas_random(canvas, pitch / 4, pitch * 3 / 5);
        sp_generator_canvas_disc(canvas, place_in(&plots, plot, side, (pitch * 3 / 4 - side) / 2),
                                 SP_PAINT_WALL);
    }
    return true;
}
