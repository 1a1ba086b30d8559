/* A font drawn with a round pen, so that it is smooth at any size. It has the Latin, Greek and
 * Cyrillic letters; any other character is a box. Sizes are the em, in pixels. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define SP_CAPITAL_HEIGHT 0.72F /* of the size */

/* The glyphs that were drawn lately. It belongs to one thread. */
typedef struct sp_font sp_font;

typedef struct {
    int left, top; /* from the pen, on the baseline */
    int width, height;
    uint8_t *cover;
} sp_glyph;

/* Returns NULL when memory runs out. */
sp_font *sp_font_create(void);
void sp_font_destroy(sp_font *font);

/* `offset` is the part of a pixel by which it lies to the right. The glyph lasts until the next
 * call. Returns NULL when memory runs out, or for a size past all reason. */
const sp_glyph *sp_font_glyph(sp_font *font, uint32_t character, float size, float offset);

/* Steps over one character of UTF-8. Any bytes are safe. */
uint32_t sp_font_next(const char **text);

float sp_font_advance(uint32_t character, float size);
float sp_font_width(const char *text, float size);

/* How many bytes of the text fit in `room`, and how wide those are. */
size_t sp_font_fit(const char *text, float size, float room, float *width);
