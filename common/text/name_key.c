#include "common/text/name_key.h"

#include "common/base/hash.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { BRAILLE_BLANK = 0x2800 };

uint64_t sp_name_key(const char *name) {
    utf8proc_uint8_t *folded = utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)name);
    uint64_t key = 0;
    bool after_blank = false;
    for (const utf8proc_uint8_t *next = folded; next && *next;) {
        utf8proc_int32_t code;
        next += utf8proc_iterate(next, -1, &code);
        utf8proc_category_t category = utf8proc_category(code);
        if (category == UTF8PROC_CATEGORY_ZS || code == BRAILLE_BLANK) {
            after_blank = key != 0;
        } else if (category != UTF8PROC_CATEGORY_CF) {
            key = sp_hash(&code, sizeof code, key + after_blank);
            after_blank = false;
        }
    }
    free(folded);
    return key;
}

bool sp_name_has_letters(const char *name, const char *letters) {
    char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)name);
    while (folded && *letters && strchr(folded, *letters))
        letters++;
    free(folded);
    return !*letters;
}
