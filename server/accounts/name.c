#include "server/accounts/name.h"

#include "common/base/hash.h"
#include "common/text/text.h"

#include <stdlib.h>
#include <string.h>
#include <uchar.h>
#include <utf8proc.h>

enum { BRAILLE_BLANK = 0x2800, MAX_LETTER_BYTES = 4 };

/* Letters after case folding, and below each the one that it or its capital looks like. Greek nu
 * and upsilon look like one letter in each case, and go by their capitals. */
static const char32_t LOOK_ALIKES[] = U"авекмнорстухѕіјӏһԁԛԝүαβεζηικμνορτυχϳıɑɡǀi1|0";
static const char LATIN_LETTERS[] = "abekmhopctyxsljlhdqwyabezhlkmnoptyxjlagllllo";
_Static_assert(sizeof LOOK_ALIKES / sizeof LOOK_ALIKES[0] == sizeof LATIN_LETTERS,
               "each look-alike needs its letter");

static utf8proc_int32_t plain_letter(utf8proc_int32_t code) {
    for (size_t i = 0; LOOK_ALIKES[i]; i++)
        if (LOOK_ALIKES[i] == (char32_t)code) return LATIN_LETTERS[i];
    return code;
}

sp_name_shape sp_name_shape_of(const char *name) {
    sp_name_shape made;
    size_t size = 0;
    utf8proc_uint8_t *folded = utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)name);
    for (const utf8proc_uint8_t *next = folded;
         next && *next && size + MAX_LETTER_BYTES < sizeof made.text;) {
        utf8proc_int32_t code;
        next += utf8proc_iterate(next, -1, &code);
        utf8proc_category_t category = utf8proc_category(code);
        if (category != UTF8PROC_CATEGORY_ZS && category != UTF8PROC_CATEGORY_CF &&
            code != BRAILLE_BLANK)
            size += (size_t)utf8proc_encode_char(plain_letter(code),
                                                 (utf8proc_uint8_t *)made.text + size);
    }
    free(folded);
    made.text[size] = '\0';
    return made;
}

uint64_t sp_claimed_name_key(const char *name) {
    sp_name_shape seen = sp_name_shape_of(name);
    return seen.text[0] ? sp_hash(seen.text, strlen(seen.text), 0) : 0;
}

void sp_name_with_number(char name[SP_NAME_BYTES], const char *wish, uint32_t number) {
    char suffix[12];
    int characters_left = SP_MAX_NAME_CHARACTERS - snprintf(suffix, sizeof suffix, " %u", number);
    for (size_t capacity = SP_NAME_BYTES;; capacity--) {
        sp_text_copy(name, capacity, wish);
        if (sp_text_characters(name) <= characters_left) break;
    }
    sp_text_copy(name + strlen(name), sizeof suffix, suffix);
}
