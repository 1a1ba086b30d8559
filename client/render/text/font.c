#include "client/render/text/font.h"

#include "common/base/embedded.h"
#include "common/base/numbers.h"

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>
#include <freetype/ftoutln.h>
#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

#define EM 0.95F /* of the size, since DejaVu Sans is large for its em */

enum { SLOTS = 2048, WAYS = 4, OFFSETS = 3, MAX_SIZE = 1000, MAX_SYSTEM_FONTS = 256 };

extern const sp_embedded SP_FONT_FILES[];

typedef struct {
    uint32_t character;
    FT_Face face; /* NULL in an empty slot */
    FT_UInt index;
    float advance; /* at a size of 1 */
} character_slot;

typedef struct {
    uint64_t key;
    sp_glyph glyph;
} glyph_slot;

struct sp_font {
    FT_Library library;
    FT_Face built_in, system_faces[MAX_SYSTEM_FONTS];
    FcConfig *config;        /* loaded when a character is first missing */
    FcFontSet *system_fonts; /* best first */
    uint32_t misses;
    character_slot characters[SLOTS];
    glyph_slot glyphs[SLOTS + WAYS];
};

sp_font *sp_font_create(void) {
    sp_font *font = calloc(1, sizeof *font);
    if (font && !FT_Init_FreeType(&font->library) &&
        !FT_New_Memory_Face(font->library, SP_FONT_FILES->bytes, (FT_Long)SP_FONT_FILES->size, 0,
                            &font->built_in))
        return font;
    sp_font_destroy(font);
    return NULL;
}

void sp_font_destroy(sp_font *font) {
    if (!font) return;
    for (int i = 0; i < SP_COUNT(font->glyphs); i++)
        free(font->glyphs[i].glyph.coverage);
    FT_Done_FreeType(font->library); /* and its faces */
    if (font->system_fonts) FcFontSetDestroy(font->system_fonts);
    if (font->config) FcConfigDestroy(font->config);
    free(font);
}

static void list_system_fonts(sp_font *font) {
    font->config = FcInitLoadConfigAndFonts();
    FcPattern *wanted = FcNameParse((const FcChar8 *)"sans-serif:outline=true:color=false");
    if (!wanted) return;
    FcDefaultSubstitute(wanted);
    if (font->config && FcConfigSubstitute(font->config, wanted, FcMatchPattern))
        font->system_fonts = FcFontSort(font->config, wanted, FcTrue, NULL, &(FcResult){0});
    FcPatternDestroy(wanted);
}

/* Returns the best face that has the character, or else the built-in one. */
static FT_Face face_for(sp_font *font, uint32_t character) {
    if (FT_Get_Char_Index(font->built_in, character)) return font->built_in;
    if (!font->config) list_system_fonts(font);
    int count = font->system_fonts ? sp_min(font->system_fonts->nfont, MAX_SYSTEM_FONTS) : 0;
    for (int i = 0; i < count; i++) {
        FT_Face *face = &font->system_faces[i];
        FcCharSet *characters;
        FcChar8 *path;
        int index;
        if (FcPatternGetCharSet(font->system_fonts->fonts[i], FC_CHARSET, 0, &characters) ||
            !FcCharSetHasChar(characters, character) ||
            FcPatternGetString(font->system_fonts->fonts[i], FC_FILE, 0, &path) ||
            FcPatternGetInteger(font->system_fonts->fonts[i], FC_INDEX, 0, &index))
            continue;
        if (!*face && FT_New_Face(font->library, (const char *)path, index, face)) continue;
        if (FT_IS_SCALABLE(*face) && !FT_HAS_COLOR(*face)) return *face;
    }
    return font->built_in;
}

static const character_slot *look_up(sp_font *font, uint32_t character) {
    character_slot *slot = &font->characters[character % SLOTS];
    if (slot->face && slot->character == character) return slot;
    FT_Face face = face_for(font, character);
    *slot = (character_slot){character, face, FT_Get_Char_Index(face, character)};
    if (!FT_Load_Glyph(face, slot->index, FT_LOAD_NO_SCALE))
        slot->advance = EM * (float)face->glyph->advance.x / (float)face->units_per_EM;
    return slot;
}

/* FreeType counts in 64ths of a pixel. Light hinting sharpens heights and leaves widths alone. */
static sp_glyph rasterise(const character_slot *character, int size_64ths, int offset_64ths) {
    FT_Face face = character->face;
    FT_GlyphSlot loaded = face->glyph;
    if (FT_Set_Char_Size(face, 0, lroundf(EM * (float)size_64ths), 0, 0) ||
        FT_Load_Glyph(face, character->index, FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT))
        return (sp_glyph){0};
    FT_Outline_Translate(&loaded->outline, offset_64ths, 0);
    if (FT_Render_Glyph(loaded, FT_RENDER_MODE_LIGHT) || !loaded->bitmap.buffer)
        return (sp_glyph){0};
    size_t size = (size_t)loaded->bitmap.pitch * loaded->bitmap.rows;
    uint8_t *copy = malloc(size);
    if (!copy) return (sp_glyph){0};
    return (sp_glyph){loaded->bitmap_left, -loaded->bitmap_top, loaded->bitmap.pitch,
                      (int)loaded->bitmap.rows, memcpy(copy, loaded->bitmap.buffer, size)};
}

const sp_glyph *sp_font_glyph(sp_font *font, uint32_t character, float size, float offset) {
    static const sp_glyph EMPTY = {0};
    if (!(size >= 1 && size <= MAX_SIZE)) return &EMPTY;
    int quarters = (int)(size * 4);
    int part = sp_clamp((int)(offset * OFFSETS), 0, OFFSETS - 1);
    uint64_t key = (uint64_t)character << 32 | (uint64_t)(quarters * OFFSETS + part);
    glyph_slot *ways = &font->glyphs[sp_mix(key) % SLOTS];
    glyph_slot *chosen = &ways[font->misses % WAYS];
    for (glyph_slot *way = ways; way < ways + WAYS; way++) {
        if (way->key == key) return &way->glyph;
        if (!way->key) chosen = way;
    }
    font->misses++;
    free(chosen->glyph.coverage);
    chosen->key = key;
    chosen->glyph = rasterise(look_up(font, character), 16 * quarters, 64 * part / OFFSETS);
    return &chosen->glyph;
}

uint32_t sp_font_next(const char **text) {
    int32_t character;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)*text, -1, &character);
    *text += size > 0 ? size : 1;
    return size > 0 ? (uint32_t)character : 0xfffd;
}

float sp_font_advance(sp_font *font, uint32_t character, float size) {
    return look_up(font, character)->advance * size;
}

size_t sp_font_fit(sp_font *font, const char *text, float size, float max_width, float *width) {
    const char *end = text;
    *width = 0;
    for (const char *next = text; *next; end = next) {
        float advance = sp_font_advance(font, sp_font_next(&next), size);
        if (*width + advance > max_width) break;
        *width += advance;
    }
    return (size_t)(end - text);
}

float sp_font_width(sp_font *font, const char *text, float size) {
    float width;
    sp_font_fit(font, text, size, INFINITY, &width);
    return width;
}
