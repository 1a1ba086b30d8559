#include "server/maps/diagram.h"

#include "server/maps/thumbnail.h"

enum {
    WANTED_SIDE = 1600,
    MAX_ZOOM = 12,
    ARROW_PITCH = 26,
    WHITE = 0xffffff,
    INK = 0x10141c,
    CURRENT = 0x1870b0
};

typedef struct {
    sp_image *image;
    int zoom; /* pixels a cell */
    const sp_layout *layout;
    const sp_fairness *fairness;
    const sp_map_report *report;
    const uint32_t *team_colours;
} canvas;

static void plot(const canvas *on, int x, int y, uint32_t colour) {
    if (!sp_box_holds((sp_box){0, 0, on->image->width, on->image->height}, x, y)) return;
    uint8_t *pixel = sp_image_pixel(on->image, x, y);
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] = (uint8_t)(colour >> (16 - 8 * channel));
    pixel[3] = 255;
}

/* A join is marked by a strip along the picture's edge. */
static uint32_t join_tint_near(const canvas *on, int x, int y) {
    enum { STRIP = 5 };
    const sp_map *map = on->layout->map;
    sp_point at = {x / on->zoom, y / on->zoom};
    if (x < STRIP || x >= on->image->width - STRIP)
        at.x = x < STRIP ? 0 : map->width - 1;
    else if (y < STRIP || y >= on->image->height - STRIP)
        at.y = y < STRIP ? 0 : map->height - 1;
    else
        return 0;
    return sp_join_tint(map, at);
}

static uint32_t colour_at(const canvas *on, int x, int y) {
    const sp_map *map = on->layout->map;
    const sp_map_report *drawn = on->report;
    sp_point at = {x / on->zoom, y / on->zoom};
    int cell = at.y * map->width + at.x;
    uint32_t join = join_tint_near(on, x, y);
    if (join) return (x + y) / 8 % 2 ? join : INK;
    if (!map->floor[cell]) {
        bool ring = !sp_box_holds((sp_box){1, 1, map->width - 1, map->height - 1}, at.x, at.y);
        int column = (2 * at.x + 1) * drawn->width / (2 * map->width);
        int row = (2 * at.y + 1) * drawn->height / (2 * map->height);
        return !ring && drawn->light[row * drawn->width + column] ? SP_DIAGRAM_REMOVED
                                                                  : SP_DIAGRAM_WALL;
    }
    sp_leaf leaf = on->layout->tree.leaves[sp_quadtree_leaf_at(&on->layout->tree, at)];
    uint32_t nearest = on->fairness->nearest ? on->fairness->nearest[cell] : 0;
    uint32_t colour =
        sp_blend(0xeeeeee, nearest ? on->team_colours[sp_lowest_bit(nearest)] : INK, 72);
    if (map->auras && map->auras[cell] && (x + y) % 6 < 3) colour = sp_aura_tint(map->auras[cell]);
    int current = sp_map_current(map, at.x, at.y);
    if (current != SP_NO_CURRENT)
        return sp_is_on_chevron(current, x, y, 18) ? WHITE : sp_blend(colour, CURRENT, 170);
    bool edge = x == leaf.x * on->zoom || y == leaf.y * on->zoom;
    return edge ? sp_blend(colour, INK, 56) : colour;
}

static void draw_ray(const canvas *on, sp_point from, sp_heading heading, int length) {
    for (int i = 0; i <= 2 * length; i++) {
        sp_point step = sp_heading_vector(heading, 8 * i);
        plot(on, (16 * from.x + step.x + 8) / 16, (16 * from.y + step.y + 8) / 16, INK);
    }
}

static void draw_arrows(const canvas *on, const sp_field *field) {
    const sp_map *map = on->layout->map;
    for (int y = ARROW_PITCH / 2; y < on->image->height; y += ARROW_PITCH) {
        for (int x = ARROW_PITCH / 2; x < on->image->width; x += ARROW_PITCH) {
            sp_point at = {x / on->zoom, y / on->zoom};
            sp_leaf_id leaf = sp_quadtree_leaf_at(&on->layout->tree, at);
            if (!map->floor[at.y * map->width + at.x] || leaf == field->goal ||
                sp_map_current(map, at.x, at.y) != SP_NO_CURRENT)
                continue;
            sp_heading heading = sp_field_heading(field, leaf);
            sp_point ahead = sp_heading_vector(heading, 7);
            sp_point tip = {x + ahead.x, y + ahead.y};
            draw_ray(on, tip, (sp_heading)(heading + 128), 14);
            draw_ray(on, tip, (sp_heading)(heading + 106), 5);
            draw_ray(on, tip, (sp_heading)(heading + 150), 5);
        }
    }
}

static bool draw_field(const canvas *on) {
    const sp_quadtree *tree = &on->layout->tree;
    sp_field field = {0};
    sp_solver *solver = sp_solver_create(tree);
    bool ready = solver && sp_field_create(&field, tree);
    if (ready) {
        sp_solver_run(solver, sp_quadtree_leaf_at(tree, on->layout->starts[0]), &field);
        draw_arrows(on, &field);
    }
    sp_field_destroy(&field);
    sp_solver_destroy(solver);
    return ready;
}

/* Digits of three by five dots, with one octal digit for each row. */
static void draw_digit(const canvas *on, int left, int top, int digit) {
    static const unsigned DIGITS[] = {075557, 026227, 071747, 071717, 055711,
                                      074717, 074757, 071111, 075757, 075717};
    for (int y = 0; y < 15; y++)
        for (int x = 0; x < 9; x++)
            if (DIGITS[digit] >> (14 - y / 3 * 3 - x / 3) & 1) plot(on, left + x, top + y, INK);
}

static void draw_start(const canvas *on, int team) {
    enum { RADIUS = 19 };
    sp_point start = on->layout->starts[team];
    sp_point centre = {start.x * on->zoom + on->zoom / 2, start.y * on->zoom + on->zoom / 2};
    centre = sp_box_nearest(
        (sp_box){RADIUS, RADIUS, on->image->width - RADIUS, on->image->height - RADIUS}, centre);
    for (int y = -RADIUS; y <= RADIUS; y++) {
        for (int x = -RADIUS; x <= RADIUS; x++) {
            int reach = (int)sp_square_root((uint64_t)(x * x + y * y));
            uint32_t rim = reach < RADIUS - 2 ? WHITE : INK;
            if (reach < RADIUS)
                plot(on, centre.x + x, centre.y + y,
                     reach < RADIUS - 4 ? on->team_colours[team] : rim);
        }
    }
    int digits = 1 + (team >= 10) + (team >= 100);
    for (int i = 0, rest = team; i < digits; i++, rest /= 10)
        draw_digit(on, centre.x + 11 * digits / 2 - 9 - (digits > 1) - 11 * i, centre.y - 7,
                   rest % 10);
}

bool sp_diagram_draw(sp_image *image, const sp_layout *layout, const sp_fairness *fairness,
                     const sp_map_report *report, const uint32_t *team_colours, sp_error *error) {
    const sp_map *map = layout->map;
    int zoom = sp_clamp(WANTED_SIDE / sp_max(map->width, map->height), 1, MAX_ZOOM);
    if (!sp_image_create(image, zoom * map->width, zoom * map->height, error)) return false;
    canvas on = {image, zoom, layout, fairness, report, team_colours};
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            plot(&on, x, y, colour_at(&on, x, y));
    if (!draw_field(&on)) return sp_fail(error, "out of memory.");
    for (int team = 0; team < layout->teams; team++)
        draw_start(&on, team);
    return true;
}
