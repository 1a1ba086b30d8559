#include "client/render/currents.h"

enum { SAMPLES = 16 }; /* a side of a square, at most */

static const sp_position DIRECTIONS[SP_CURRENT_DIRECTIONS] = {
    {1, 0},  {0.707F, 0.707F},   {0, 1},  {-0.707F, 0.707F},
    {-1, 0}, {-0.707F, -0.707F}, {0, -1}, {0.707F, -0.707F}};

/* One arrow, for the square's commonest current and in the middle of it. So even a thin gate has
 * arrows, and they lie on it. */
static void draw_square(sp_painter *painter, const sp_view *view, const uint8_t *currents,
                        sp_point corner, int side) {
    struct {
        int count, x, y;
    } sums[SP_CURRENT_DIRECTIONS + 1] = {{0}};
    int skip = sp_divide_up(side, SAMPLES);
    int best = 0;
    for (int y = corner.y + skip / 2; y < sp_min(corner.y + side, view->map_height); y += skip) {
        for (int x = corner.x + skip / 2; x < sp_min(corner.x + side, view->map_width); x += skip) {
            int current = currents[y * view->map_width + x];
            if (!current) continue;
            sums[current].x += x;
            sums[current].y += y;
            if (++sums[current].count > sums[best].count) best = current;
        }
    }
    /* A sliver at the side of a wide current has none. */
    if (!best || 6 * sums[best].count * skip * skip < side * side) return;
    float count = (float)sums[best].count;
    float size = 0.18F * fminf((float)side * view->scale, 5 * sp_view_mark_size(view));
    sp_paint_chevron(painter, sp_view_x(view, (float)sums[best].x / count + 0.5F),
                     sp_view_y(view, (float)sums[best].y / count + 0.5F),
                     size * DIRECTIONS[best - 1].x, size * DIRECTIONS[best - 1].y,
                     sp_ink(SP_CURRENT_RGB, 0.42F));
}

/* The squares whose arrows may reach between two pixels, which count from the map's corner. */
static sp_point squares_between(int from, int to, float square_pixels, int cells, int side) {
    float count = (float)sp_divide_up(cells, side);
    return (sp_point){(int)sp_limit((float)from / square_pixels - 1, 0, count),
                      (int)sp_limit((float)to / square_pixels + 2, 0, count)};
}

void sp_currents_draw(sp_painter *painter, const sp_view *view, const uint8_t *currents) {
    int side = (int)sp_limit(4.7F * sp_view_mark_size(view) / view->scale + 0.5F, 1, 1024);
    float pixels = (float)side * view->scale;
    sp_area clip = painter->clip;
    sp_point columns = squares_between(clip.left - view->left, clip.right - view->left, pixels,
                                       view->map_width, side);
    sp_point rows = squares_between(clip.top - view->top, clip.bottom - view->top, pixels,
                                    view->map_height, side);
    for (int row = rows.x; row < rows.y; row++)
        for (int column = columns.x; column < columns.y; column++)
            draw_square(painter, view, currents, (sp_point){column * side, row * side}, side);
}
