#include "client/render/text/paint_text.h"

#include <math.h>

static void draw_glyph(sp_painter *painter, const sp_glyph *glyph, int left, int top,
                       sp_pixel ink) {
    sp_area area = sp_area_overlap(painter->clip,
                                   (sp_area){left, top, left + glyph->width, top + glyph->height});
    for (int y = area.top; y < area.bottom; y++) {
        sp_pixel *row = painter->pixels + y * painter->width;
        const uint8_t *cover = glyph->coverage + (y - top) * glyph->width;
        for (int x = area.left; x < area.right; x++)
            if (cover[x - left]) row[x] = sp_over(sp_fade(ink, cover[x - left] + 1), row[x]);
    }
}

/* Returns where the next character goes. */
static float draw_run(sp_painter *painter, float x, int baseline, float size, sp_pixel ink,
                      const char *text, const char *end) {
    while (text < end) {
        uint32_t character = sp_font_next(&text);
        float place = sp_limit(x, -1e6F, 1e6F);
        const sp_glyph *glyph =
            sp_font_glyph(painter->font, character, size, place - floorf(place));
        draw_glyph(painter, glyph, (int)floorf(place) + glyph->left, baseline + glyph->top, ink);
        x += sp_font_advance(painter->font, character, size);
    }
    return x;
}

float sp_paint_text(sp_painter *painter, sp_rect rect, sp_align align, float size, sp_pixel ink,
                    const char *text) {
    static const char ELLIPSIS[] = "…";
    float width;
    const char *end = text + sp_font_fit(painter->font, text, size, rect.width + 0.5F, &width);
    bool cut = *end;
    if (cut) {
        float dots = sp_font_width(painter->font, ELLIPSIS, size);
        if (dots > rect.width) return 0;
        end = text + sp_font_fit(painter->font, text, size, rect.width - dots, &width);
        width += dots;
    }
    float x = rect.x + (rect.width - width) * (float)align / 2;
    int baseline = (int)floorf(
        sp_limit(rect.y + (rect.height + SP_CAPITAL_HEIGHT * size) / 2 + 0.5F, -1e6F, 1e6F));
    x = draw_run(painter, x, baseline, size, ink, text, end);
    if (cut) draw_run(painter, x, baseline, size, ink, ELLIPSIS, ELLIPSIS + sizeof ELLIPSIS - 1);
    return width;
}
