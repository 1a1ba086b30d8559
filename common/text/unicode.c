/* The functions of text.h that need utf8proc. */
#include "common/text/text.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

/* Reads the character at `text`. Returns its size in bytes, or 0 if it is not UTF-8. */
static int decode(const char *text, utf8proc_int32_t *code) {
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, code);
    return size > 0 ? (int)size : 0;
}

size_t sp_text_utf8_span(const char *text) {
    size_t size = 0;
    utf8proc_int32_t code;
    for (int step; text[size] && (step = decode(text + size, &code));)
        size += (size_t)step;
    return size;
}

/* The bytes in the printable character at `text`, or 0 if there is none. */
static int printable_size(const char *text) {
    utf8proc_int32_t code;
    int size = decode(text, &code);
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return reorders || utf8proc_category(code) == UTF8PROC_CATEGORY_CC ? 0 : size;
}

int sp_text_characters(const char *text) {
    int count = 0;
    for (; *text; count++) {
        int size = printable_size(text);
        if (!size) return -1;
        text += size;
    }
    return count;
}

void sp_text_clean(char *text, bool keep_newlines) {
    while (*text) {
        int size = keep_newlines && *text == '\n' ? 1 : printable_size(text);
        if (!size) *text = '?';
        text += size ? size : 1;
    }
}

/* A file's name has at most 255 bytes, and no byte decomposes into more than two characters. */
enum { MAX_FOLDED = 512 };

/* Returns the count of characters, or 0 for a name that is too long or is not UTF-8. */
static size_t fold(const char *name, utf8proc_int32_t *codes) {
    utf8proc_ssize_t count =
        utf8proc_decompose((const utf8proc_uint8_t *)name, 0, codes, MAX_FOLDED,
                           UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
    return count > 0 && count <= MAX_FOLDED ? (size_t)count : 0;
}

bool sp_text_looks_same(const char *a, const char *b) {
    /* Most names differ in ASCII, which is quick to see. A file's name need not be UTF-8. */
    size_t same = 0;
    while (a[same] && tolower((uint8_t)a[same]) == tolower((uint8_t)b[same]))
        same++;
    if (isascii(a[same]) && isascii(b[same])) return a[same] == b[same];
    utf8proc_int32_t first[MAX_FOLDED];
    utf8proc_int32_t second[MAX_FOLDED];
    size_t count = fold(a, first);
    return count && count == fold(b, second) && memcmp(first, second, count * sizeof *first) == 0;
}
