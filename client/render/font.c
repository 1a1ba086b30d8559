#include "client/render/font.h"

#include "client/render/letters.h"
#include "client/render/limit.h"
#include "common/base/numbers.h"

#include <math.h>
#include <stdlib.h>

/* In the units of letters.h. */
#define UNITS_TO_THE_EM 21.5F
#define PEN 1.95F
#define SPACING 3.9F
#define SMALL_WIDTH 0.82F
enum { CAPITAL = 14, SMALL = 10, BASELINE = 18, LOWEST = 22, ACCENT_RISE = 4, ACCENT_WIDTH = 6 };

enum { SLOTS = 2048, WAYS = 4, OFFSETS = 3, LARGEST_SIZE = 1000, CURVE_STEPS = 10 };

typedef struct {
    uint64_t key;
    sp_glyph glyph;
} slot;

struct sp_font {
    uint32_t misses;
    slot slots[SLOTS + WAYS];
};

typedef struct {
    float x, y;
} point;

/* Maps a path's units to a glyph's pixels. Heights go to whole pixels, to stay sharp. */
typedef struct {
    sp_glyph *glyph;
    float left, unit_x, unit, radius;
    float baseline, small, capital;
    float rise;
} pen;

sp_font *sp_font_create(void) {
    return calloc(1, sizeof(sp_font));
}

void sp_font_destroy(sp_font *font) {
    for (int i = 0; font && i < SP_COUNT(font->slots); i++)
        free(font->slots[i].glyph.cover);
    free(font);
}

static float digit(char symbol) {
    return (float)(symbol <= '9' ? symbol - '0' : symbol - 'a' + 10);
}

static float width_of(sp_letter letter) {
    return digit(letter.path[0]) * (letter.small ? SMALL_WIDTH : 1);
}

static point place(const pen *self, const char *digits) {
    float up = BASELINE - digit(digits[1]);
    if (up > SMALL) up += self->rise;
    float height = up * self->small / SMALL;
    if (up > SMALL)
        height = self->small + (up - SMALL) * (self->capital - self->small) / (CAPITAL - SMALL);
    if (up > CAPITAL) height = self->capital + (up - CAPITAL) * self->unit;
    return (point){self->left + digit(digits[0]) * self->unit_x, self->baseline - height};
}

static void stroke(const pen *self, point from, point to, float radius) {
    sp_glyph *glyph = self->glyph;
    point line = {to.x - from.x, to.y - from.y};
    float inverse = 1 / (line.x * line.x + line.y * line.y + 1e-6F);
    int right = sp_min((int)(fmaxf(from.x, to.x) + radius) + 2, glyph->width);
    int bottom = sp_min((int)(fmaxf(from.y, to.y) + radius) + 2, glyph->height);
    for (int y = sp_max((int)(fminf(from.y, to.y) - radius) - 1, 0); y < bottom; y++) {
        for (int x = sp_max((int)(fminf(from.x, to.x) - radius) - 1, 0); x < right; x++) {
            point off = {(float)x + 0.5F - from.x, (float)y + 0.5F - from.y};
            float along = sp_limit((off.x * line.x + off.y * line.y) * inverse, 0, 1);
            float distance = hypotf(off.x - along * line.x, off.y - along * line.y);
            uint8_t *cover = &glyph->cover[y * glyph->width + x];
            *cover = (uint8_t)sp_max(*cover, (int)(255 * sp_limit(radius + 0.5F - distance, 0, 1)));
        }
    }
}

/* Weighted so that a pull at a square corner makes nearly a quarter of an ellipse. */
static void curve(const pen *self, point from, point pull, point to) {
    point last = from;
    for (int i = 1; i <= CURVE_STEPS; i++) {
        float t = (float)i / CURVE_STEPS;
        float weights[] = {(1 - t) * (1 - t), 1.6F * t * (1 - t), t * t};
        float total = weights[0] + weights[1] + weights[2];
        point next = {(weights[0] * from.x + weights[1] * pull.x + weights[2] * to.x) / total,
                      (weights[0] * from.y + weights[1] * pull.y + weights[2] * to.y) / total};
        stroke(self, last, next, self->radius);
        last = next;
    }
}

static void follow(const pen *self, const char *path) {
    for (path++; *path; path += *path == ' ') {
        point at = place(self, path);
        path += 2;
        if (!*path || *path == ' ') stroke(self, at, at, 1.3F * self->radius);
        while (*path && *path != ' ') {
            bool curved = *path == '~';
            point next = place(self, curved ? path + 3 : path);
            if (curved)
                curve(self, at, place(self, path + 1), next);
            else
                stroke(self, at, next, self->radius);
            at = next;
            path += curved ? 5 : 2;
        }
    }
}

static bool draw(sp_glyph *glyph, sp_letter letter, float size, float offset) {
    float unit = size / UNITS_TO_THE_EM;
    float thickness = fmaxf(PEN * unit, 1.15F);
    int margin = (int)(3 * unit + thickness) + 1;
    int above = (int)((BASELINE + 4) * unit + thickness) + 2;
    *glyph = (sp_glyph){-margin, -above, (int)((width_of(letter) + SPACING) * unit) + 2 * margin,
                        above + (int)((LOWEST - BASELINE + 1) * unit) + 2, NULL};
    glyph->cover = calloc((size_t)glyph->width, (size_t)glyph->height);
    if (!glyph->cover) return false;
    pen upright = {.glyph = glyph,
                   .left = (float)margin + offset + SPACING / 2 * unit,
                   .unit_x = unit,
                   .unit = unit,
                   .radius = thickness / 2,
                   .baseline = (float)above - thickness / 2,
                   .small = roundf(SMALL * unit + thickness) - thickness,
                   .capital = roundf(CAPITAL * unit + thickness) - thickness};
    pen body = upright;
    if (letter.small) {
        body.unit_x *= SMALL_WIDTH;
        body.capital = upright.small;
        body.small = upright.small * SMALL / CAPITAL;
    }
    follow(&body, letter.path);
    upright.left += (width_of(letter) - ACCENT_WIDTH) / 2 * unit;
    upright.rise = letter.tall ? ACCENT_RISE : 0;
    if (letter.accent) follow(&upright, letter.accent);
    return true;
}

const sp_glyph *sp_font_glyph(sp_font *font, uint32_t character, float size, float offset) {
    if (!(size >= 1 && size <= LARGEST_SIZE)) return NULL;
    int quarters = (int)(size * 4);
    int part = (int)sp_limit(offset * OFFSETS, 0, OFFSETS - 1);
    uint64_t key = (uint64_t)character << 32 | (uint64_t)(quarters * OFFSETS + part);
    slot *ways = &font->slots[sp_mix(key) % SLOTS];
    slot *chosen = &ways[font->misses % WAYS];
    for (slot *way = ways; way < ways + WAYS; way++) {
        if (way->key == key) return &way->glyph;
        if (!way->key) chosen = way;
    }
    font->misses++;
    free(chosen->glyph.cover);
    bool drawn =
        draw(&chosen->glyph, sp_letter_of(character), (float)quarters / 4, (float)part / OFFSETS);
    chosen->key = drawn ? key : 0;
    return drawn ? &chosen->glyph : NULL;
}

uint32_t sp_font_next(const char **text) {
    uint32_t character = (uint8_t) * (*text)++;
    if (character < 0xc0) return character;
    int more = 1 + (character >= 0xe0) + (character >= 0xf0);
    for (character &= 0x3fU >> more; more && (**text & 0xc0) == 0x80; more--)
        character = character << 6 | (uint32_t)(*(*text)++ & 0x3f);
    return more ? 0xfffd : character;
}

float sp_font_advance(uint32_t character, float size) {
    return (width_of(sp_letter_of(character)) + SPACING) * size / UNITS_TO_THE_EM;
}

size_t sp_font_fit(const char *text, float size, float room, float *width) {
    const char *end = text;
    *width = 0;
    for (const char *next = text; *next; end = next) {
        float advance = sp_font_advance(sp_font_next(&next), size);
        if (*width + advance > room) break;
        *width += advance;
    }
    return (size_t)(end - text);
}

float sp_font_width(const char *text, float size) {
    float width;
    sp_font_fit(text, size, INFINITY, &width);
    return width;
}
