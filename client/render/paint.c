#include "client/render/paint.h"

#include <math.h>

sp_painter sp_painter_on(uint8_t *pixels, int width, int height, struct sp_font *font) {
    return (sp_painter){(sp_pixel *)(void *)pixels, width, height, {0, 0, width, height}, font};
}

sp_pixel sp_ink(uint32_t rgb, float opacity) {
    return sp_fade(sp_opaque(rgb), (int)(sp_limit(opacity, 0, 1) * 256));
}

static int pixel_within(float place, int low, int high) {
    return (int)sp_limit(place, (float)low, (float)high);
}

/* The pixels of the clip that a box touches. */
static sp_area touched(const sp_painter *painter, float left, float top, float right,
                       float bottom) {
    sp_area clip = painter->clip;
    return (sp_area){pixel_within(left, clip.left, clip.right),
                     pixel_within(top, clip.top, clip.bottom),
                     pixel_within(right + 1, clip.left, clip.right),
                     pixel_within(bottom + 1, clip.top, clip.bottom)};
}

static inline void blend_pixel(sp_pixel *pixel, sp_pixel ink, float cover) {
    if (cover > 0) *pixel = sp_over(cover < 1 ? sp_fade(ink, (int)(cover * 256)) : ink, *pixel);
}

static void fill_span(sp_pixel *row, int left, int right, sp_pixel ink) {
    for (; left + 4 <= right; left += 4)
        *(sp_quad *)&row[left] = sp_quad_over(sp_quad_of(ink), *(sp_quad *)&row[left]);
    for (; left < right; left++)
        row[left] = sp_over(ink, row[left]);
}

void sp_paint_rect(sp_painter *painter, sp_rect rect, float corner_radius, sp_pixel ink) {
    float left = floorf(rect.x + 0.5F);
    float top = floorf(rect.y + 0.5F);
    float right = floorf(rect.x + rect.width + 0.5F);
    float bottom = floorf(rect.y + rect.height + 0.5F);
    float radius = fminf(corner_radius, fminf(right - left, bottom - top) / 2);
    sp_area area = touched(painter, left, top, right - 1, bottom - 1);
    for (int y = area.top; y < area.bottom; y++) {
        sp_pixel *row = painter->pixels + y * painter->width;
        float down = fmaxf(top + radius - (float)y - 0.5F, (float)y + 0.5F - bottom + radius);
        int from = down > 0 ? pixel_within(left + radius + 0.5F, area.left, area.right) : area.left;
        int to = down > 0 ? pixel_within(right - radius + 0.5F, from, area.right) : area.right;
        fill_span(row, from, to, ink);
        for (int x = area.left; x < area.right; x++) {
            if (x == from) x = to;
            if (x == area.right) break;
            float across =
                x < from ? left + radius - (float)x - 0.5F : (float)x + 0.5F - right + radius;
            blend_pixel(&row[x], ink, radius + 0.5F - sqrtf(across * across + down * down));
        }
    }
}

static float half_chord(float radius, float down) {
    return radius > fabsf(down) ? sqrtf(radius * radius - down * down) : 0;
}

void sp_paint_ring(sp_painter *painter, float x, float y, float inner, float outer, sp_pixel ink) {
    sp_area area = touched(painter, x - outer, y - outer, x + outer, y + outer);
    for (int row = area.top; row < area.bottom; row++) {
        sp_pixel *pixels = painter->pixels + row * painter->width;
        float down = (float)row + 0.5F - y;
        float reach = half_chord(outer + 0.5F, down);
        float plain = half_chord((inner > 0 ? inner : outer) - 1, down); /* all hole, or all ink */
        int right = pixel_within(x + reach + 1, area.left, area.right);
        int from = pixel_within(x - plain + 1, area.left, right);
        int to = pixel_within(x + plain, from, right);
        if (inner <= 0) fill_span(pixels, from, to, ink);
        for (int column = pixel_within(x - reach, area.left, right); column < right; column++) {
            if (column == from) column = to;
            if (column == right) break;
            float across = (float)column + 0.5F - x;
            float distance = sqrtf(across * across + down * down);
            float hole = inner > 0 ? sp_limit(inner + 0.5F - distance, 0, 1) : 0;
            blend_pixel(&pixels[column], ink, sp_limit(outer + 0.5F - distance, 0, 1) - hole);
        }
    }
}

void sp_paint_line(sp_painter *painter, float from_x, float from_y, float to_x, float to_y,
                   float width, sp_pixel ink) {
    float reach = width / 2 + 0.5F;
    float run = to_x - from_x;
    float rise = to_y - from_y;
    float inverse = 1 / (run * run + rise * rise + 1e-6F);
    sp_area area = touched(painter, fminf(from_x, to_x) - reach, fminf(from_y, to_y) - reach,
                           fmaxf(from_x, to_x) + reach, fmaxf(from_y, to_y) + reach);
    bool level = fabsf(rise) < 1;
    float spread = level ? 0 : reach / (sqrtf(inverse) * fabsf(rise));
    for (int y = area.top; y < area.bottom; y++) {
        float down = (float)y + 0.5F - from_y;
        float middle = level ? 0 : from_x + down * run / rise;
        int left = level ? area.left : pixel_within(middle - spread, area.left, area.right);
        int right = level ? area.right : pixel_within(middle + spread + 1, area.left, area.right);
        for (int x = left; x < right; x++) {
            float across = (float)x + 0.5F - from_x;
            float along = sp_limit((across * run + down * rise) * inverse, 0, 1);
            float off_x = across - along * run;
            float off_y = down - along * rise;
            blend_pixel(&painter->pixels[y * painter->width + x], ink,
                        reach - sqrtf(off_x * off_x + off_y * off_y));
        }
    }
}

void sp_paint_chevron(sp_painter *painter, float x, float y, float run, float rise, sp_pixel ink) {
    float size = hypotf(run, rise);
    float reach = fmaxf(0.16F * size, 0.6F) + 0.5F;
    float far = 1.2F * size + reach;
    sp_area area = touched(painter, x - far, y - far, x + far, y + far);
    for (int row = area.top; row < area.bottom; row++) {
        for (int column = area.left; column < area.right; column++) {
            /* From the tip, with one stroke folded onto the other. */
            float across = (float)column + 0.5F - x;
            float down = (float)row + 0.5F - y;
            float back = size / 2 - (across * run + down * rise) / size;
            float aside = fabsf(across * rise - down * run) / size;
            float along = sp_limit((back + aside) / 2, 0, 0.9F * size);
            back -= along;
            aside -= along;
            blend_pixel(&painter->pixels[row * painter->width + column], ink,
                        reach - sqrtf(back * back + aside * aside));
        }
    }
}
