#include "client/render/overlay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAF_BYTES = 5, HEADING_BYTES = 2, SMALLEST_LEAF = 4 /* pixels */ };

static bool replace(uint8_t **kept, const uint8_t *bytes, size_t size) {
    free(*kept);
    *kept = size ? malloc(size) : NULL;
    if (*kept) memcpy(*kept, bytes, size);
    return *kept || !size;
}

bool sp_overlay_set_leaves(sp_overlay *overlay, const uint8_t *leaves, size_t size) {
    if (size % LEAF_BYTES) return false;
    sp_overlay_set_headings(overlay, 0, NULL, 0);
    bool kept = replace(&overlay->leaves, leaves, size);
    overlay->count = kept ? size / LEAF_BYTES : 0;
    return kept;
}

bool sp_overlay_set_headings(sp_overlay *overlay, int team, const uint8_t *headings, size_t size) {
    if (size && size != overlay->count * HEADING_BYTES) return false;
    overlay->team = team;
    overlay->drawn.scale = 0;
    if (!size) {
        free(overlay->pixels);
        overlay->pixels = NULL;
    }
    return replace(&overlay->headings, headings, size);
}

static void draw_leaf(sp_painter *painter, const sp_view *view, const uint8_t *leaf,
                      const uint8_t *heading, sp_pixel colour) {
    float side = (float)leaf[4] * view->scale;
    float x = sp_view_x(view, (float)(leaf[0] | leaf[1] << 8));
    float y = sp_view_y(view, (float)(leaf[2] | leaf[3] << 8));
    if (side < SMALLEST_LEAF || x > (float)view->width || y > (float)view->height || x + side < 0 ||
        y + side < 0)
        return;
    sp_pixel edge = sp_ink(0xa8bce8, sp_limit(side / 60, 0.1F, 0.3F));
    sp_paint_rect(painter, (sp_rect){x, y, side, 1}, 0, edge);
    sp_paint_rect(painter, (sp_rect){x, y + 1, 1, side - 1}, 0, edge);

    float distance = (float)heading[1] / 255;
    float reach = side * (0.1F + 0.34F * distance);
    float angle = (float)heading[0] * (6.2831853F / 256);
    float run = reach * cosf(angle);
    float rise = reach * sinf(angle);
    float width = sp_limit(side / 28, 0.8F, 2.5F);
    sp_pixel ink = sp_blend(sp_opaque(0xffffff), colour, (int)(40 + 130 * distance));
    x += side / 2;
    y += side / 2;
    sp_paint_line(painter, x - run, y - rise, x + run, y + rise, width, ink);
    if (side < 4 * SMALLEST_LEAF) return;
    float barb = fminf(4 * width / reach, 0.9F);
    for (int turn = -1; turn <= 1; turn += 2)
        sp_paint_line(painter, x + run, y + rise,
                      x + run - barb * (run + 0.6F * (float)turn * rise),
                      y + rise - barb * (rise - 0.6F * (float)turn * run), width, ink);
}

void sp_overlay_draw(sp_overlay *overlay, const sp_view *view, const sp_palette *palette,
                     sp_pixel *pixels) {
    if (!overlay->headings) return;
    size_t quads = ((size_t)view->width * view->height + 3) / 4;
    const sp_view *drawn = &overlay->drawn;
    if (drawn->scale != view->scale || drawn->left != view->left || drawn->top != view->top ||
        drawn->width != view->width || drawn->height != view->height) {
        if (!overlay->pixels || drawn->width != view->width || drawn->height != view->height) {
            free(overlay->pixels);
            overlay->pixels = malloc(4 * quads * sizeof(sp_pixel));
        }
        if (!overlay->pixels) return;
        memset(overlay->pixels, 0, quads * sizeof(sp_quad));
        overlay->drawn = *view;
        sp_painter painter =
            sp_painter_on((uint8_t *)overlay->pixels, view->width, view->height, NULL);
        sp_paint_rect(&painter, (sp_rect){0, 0, (float)view->width, (float)view->height}, 0,
                      sp_ink(SP_VOID_RGB, 0.3F));
        for (size_t i = 0; i < overlay->count; i++)
            draw_leaf(&painter, view, overlay->leaves + i * LEAF_BYTES,
                      overlay->headings + i * HEADING_BYTES,
                      sp_opaque(sp_palette_rgb(palette, overlay->team)));
    }
    const sp_quad *top = (const sp_quad *)overlay->pixels;
    sp_quad *under = (sp_quad *)pixels;
    for (size_t i = 0; i < quads; i++)
        under[i] = sp_quad_over(top[i], under[i]);
}
