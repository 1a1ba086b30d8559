#include "client/render/joins.h"

#include "client/render/palette.h"

enum { SEAM_RGB = 0xa9d4ff, BORDER_LIGHT = 150 /* of 256, beside the join */ };

/* A column or a row of the screen. */
typedef struct {
    int8_t copy;    /* of the map that it lies in */
    uint16_t light; /* 0 beyond the border */
    /* The cell that it shows, and the pixel that has that cell: plain, and reversed. */
    int16_t cells[2], pixels[2];
} line;

typedef struct {
    int corner, pixels; /* the map's, and the screen's side */
    int cells, border;
    float scale;
} axis;

static line line_at(axis along, int pixel) {
    float place = ((float)(pixel - along.corner) + 0.5F) / along.scale;
    float beyond = along.border ? fmaxf(1 - place, place - (float)(along.cells - 1)) : 0;
    line self = {.light = 256};
    if (beyond > 0) {
        float depth = fminf(beyond / (float)(along.border + 1), 1);
        self.copy = place < 1 ? -1 : 1;
        self.light = (uint16_t)(BORDER_LIGHT * (1 - depth * depth * depth));
        place -= (float)(self.copy * (along.cells - 2));
    }
    for (int reversed = 0; reversed < 2; reversed++) {
        float shown = reversed ? (float)along.cells - place : place;
        /* The outermost pixels of the map may be half of its ring. */
        float inner = self.copy ? sp_limit(shown, 1 + 1 / along.scale,
                                           (float)(along.cells - 1) - 1 / along.scale)
                                : shown;
        float source = (float)along.corner + inner * along.scale;
        self.cells[reversed] = (int16_t)sp_limit(shown, 0, (float)(along.cells - 1));
        self.pixels[reversed] = source >= 0 && source < (float)along.pixels ? (int16_t)source : -1;
    }
    return self;
}

/* For a cell that is off the screen, and so has no pixel to copy. */
static sp_pixel plain_colour(const sp_joins_source *source, int x, int y) {
    const sp_backdrop *backdrop = source->backdrop;
    if (!backdrop->floor[y * source->view->map_width + x])
        return sp_fade(backdrop->wall_colour, 150);
    const sp_armies *armies = source->armies;
    uint8_t block =
        sp_particle_grid_recolour(&armies->grid, sp_pictures_block(&armies->pictures, x, y));
    return sp_block_shade(block) ? armies->colours[block] : backdrop->floor_colour;
}

static sp_pixel border_colour(const sp_painter *painter, const sp_joins_source *source,
                              const line *column, const line *row) {
    int light = sp_min(column->light, row->light);
    if (!light) return sp_opaque(SP_VOID_RGB);
    int flips = sp_wrap_flips(source->view->wrap, (sp_point){column->copy, row->copy});
    bool flip_x = flips & SP_AXIS_X;
    bool flip_y = flips & SP_AXIS_Y;
    int x = column->pixels[flip_x];
    int y = row->pixels[flip_y];
    sp_pixel colour = x >= 0 && y >= 0
                          ? painter->pixels[y * painter->width + x]
                          : plain_colour(source, column->cells[flip_x], row->cells[flip_y]);
    return sp_blend(sp_opaque(SP_VOID_RGB), colour, light) | sp_opaque(0);
}

static void draw_borders(sp_painter *painter, const sp_joins_source *source) {
    const sp_view *view = source->view;
    axis across = {view->left, view->width, view->map_width, view->border_x, view->scale};
    axis down = {view->top, view->height, view->map_height, view->border_y, view->scale};
    line columns[SP_SCENE_MAX_SIDE];
    int left = 0; /* the columns of the map itself */
    int right = 0;
    for (int x = 0; x < view->width; x++) {
        columns[x] = line_at(across, x);
        left += columns[x].copy < 0;
        right += columns[x].copy <= 0;
    }
    for (int y = 0; y < view->height; y++) {
        line row = line_at(down, y);
        sp_pixel *pixels = painter->pixels + y * view->width;
        for (int x = 0; x < (row.copy ? view->width : left); x++)
            pixels[x] = border_colour(painter, source, &columns[x], &row);
        for (int x = right; !row.copy && x < view->width; x++)
            pixels[x] = border_colour(painter, source, &columns[x], &row);
    }
}

/* One of the two edges that a join connects. */
typedef struct {
    const sp_view *view;
    const uint8_t *floor;
    bool upright; /* the left or the right one */
    bool mirrored;
    int outward; /* -1 or 1 */
    int length;  /* in cells, with the ring */
} edge;

/* The cell that is `inward` from the last one inside the edge. */
static sp_point cell_at(edge self, int along, int inward) {
    int side = self.upright ? self.view->map_width : self.view->map_height;
    int depth = (self.outward < 0 ? 1 : side - 2) - self.outward * inward;
    return self.upright ? (sp_point){depth, along} : (sp_point){along, depth};
}

static bool is_open(edge self, int along) {
    if (along < 1 || along >= self.length - 1) return false;
    sp_point here = cell_at(self, along, 0);
    sp_point there = sp_wrap_fold(self.view->wrap, cell_at(self, along, -1));
    int width = self.view->map_width;
    return self.floor[here.y * width + here.x] && self.floor[there.y * width + there.x];
}

/* In pixels: a place `along` the edge in cells, and then so many pixels out from it. */
static sp_position pixel_at(edge self, float along, float out) {
    const sp_view *view = self.view;
    int side = self.upright ? view->map_width : view->map_height;
    float depth = self.outward < 0 ? 1 : (float)(side - 1);
    out *= (float)self.outward;
    if (self.upright) return (sp_position){sp_view_x(view, depth) + out, sp_view_y(view, along)};
    return (sp_position){sp_view_x(view, along), sp_view_y(view, depth) + out};
}

static float mark_size(edge self) {
    int border = self.upright ? self.view->border_x : self.view->border_y;
    return sp_limit((float)border * self.view->scale / 4, 2, sp_view_mark_size(self.view));
}

static void draw_opening(sp_painter *painter, edge self, int first, int end) {
    float size = mark_size(self);
    sp_position from = pixel_at(self, (float)first, 0);
    sp_position to = pixel_at(self, (float)end, 0);
    float width = fmaxf(roundf(size / 6), 1);
    sp_paint_rect(painter,
                  (sp_rect){from.x - width / 2, from.y - width / 2, to.x - from.x + width,
                            to.y - from.y + width},
                  0, sp_ink(SEAM_RGB, 0.4F));
    float pixels = (float)(end - first) * self.view->scale;
    int arrows = pixels < size ? 0 : 1 + (int)(pixels / (14 * size));
    float out = (float)self.outward * 0.8F * size;
    for (int i = 0; i < arrows; i++) {
        float along = (float)first + (float)(end - first) * ((float)i + 0.5F) / (float)arrows;
        sp_position at = pixel_at(self, along, 1.1F * size);
        sp_paint_chevron(painter, at.x, at.y, self.upright ? out : 0, self.upright ? 0 : out,
                         sp_ink(SEAM_RGB, 0.85F));
    }
}

/* Each of the four has its own shape, so that none depends on its colour. */
static void draw_badge(sp_painter *painter, sp_position at, float size, int kind) {
    static const struct {
        int corners;
        uint32_t rgb;
    } BADGES[] = {{12, 0xffc46b}, {3, 0x7fe8ff}, {4, 0xff9fd8}, {2, 0xb6f58a}};
    sp_paint_ring(painter, at.x, at.y, 0, 1.35F * size, sp_ink(SP_VOID_RGB, 0.9F));
    float turn = 6.2831853F / (float)BADGES[kind].corners;
    float reach = 0.85F * size;
    for (int i = 0; i < BADGES[kind].corners; i++)
        sp_paint_line(
            painter, at.x + reach * sinf(turn * (float)i), at.y - reach * cosf(turn * (float)i),
            at.x + reach * sinf(turn * (float)(i + 1)), at.y - reach * cosf(turn * (float)(i + 1)),
            0.3F * size, sp_ink(BADGES[kind].rgb, 1));
}

/* A sixth of the way from each end of what is open, counted in the same sense on both edges. */
static void draw_badges(sp_painter *painter, edge self, int open_cells) {
    float size = mark_size(self);
    for (int i = 1, seen = 0; i < self.length - 1; i++) {
        int along = self.outward < 0 ? i : self.length - 1 - i;
        if (!is_open(self, along)) continue;
        bool last = seen == open_cells - 1 - open_cells / 6;
        if (last || seen == open_cells / 6)
            draw_badge(painter, pixel_at(self, (float)along + 0.5F, 1.5F * size), size,
                       2 * !self.upright + last);
        seen++;
    }
}

static void draw_edge(sp_painter *painter, edge self) {
    int open_cells = 0;
    for (int first = 1; first < self.length; first++) {
        int end = first;
        while (is_open(self, end))
            end++;
        if (end > first) draw_opening(painter, self, first, end);
        open_cells += end - first;
        first = end;
    }
    if (self.mirrored) draw_badges(painter, self, open_cells);
}

void sp_joins_draw(sp_painter *painter, const sp_joins_source *source) {
    const sp_view *view = source->view;
    sp_joins joins = view->wrap.joins;
    if (!joins.joined) return;
    draw_borders(painter, source);
    for (int which = SP_AXIS_X; which <= SP_AXIS_Y; which++)
        for (int outward = -1; joins.joined & which && outward <= 1; outward += 2)
            draw_edge(painter, (edge){view, source->backdrop->floor, which == SP_AXIS_X,
                                      joins.mirrored & which, outward,
                                      which == SP_AXIS_X ? view->map_height : view->map_width});
}
