/* Measures and rasterises characters with FreeType. The font is DejaVu Sans, which is built into
 * the program. A character that it lacks comes from the system's fonts, or else is a box.
 * Characters are set one by one from left to right, with no shaping. Sizes are in pixels. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define SP_CAPITAL_HEIGHT 0.7F /* of the size */

/* The open fonts, and a cache of their glyphs. It belongs to one thread. */
typedef struct sp_font sp_font;

typedef struct {
    int left, top; /* from the pen, on the baseline */
    int width, height;
    uint8_t *coverage;
} sp_glyph;

/* Returns NULL when memory runs out. */
sp_font *sp_font_create(void);
void sp_font_destroy(sp_font *font);

/* `offset` is the part of a pixel by which it lies to the right. The glyph lasts until the next
 * call, and is empty if it cannot be drawn. */
const sp_glyph *sp_font_glyph(sp_font *font, uint32_t character, float size, float offset);

/* Steps over one character of UTF-8. A byte that starts none gives U+FFFD. */
uint32_t sp_font_next(const char **text);

float sp_font_advance(sp_font *font, uint32_t character, float size);
float sp_font_width(sp_font *font, const char *text, float size);

/* How many bytes of the text fit in `max_width`, and how wide those are. */
size_t sp_font_fit(sp_font *font, const char *text, float size, float max_width, float *width);
