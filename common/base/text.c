#include "common/base/text.h"

#include "common/base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool is_printable(uint32_t code) {
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool surrogate = code >= 0xd800 && code < 0xe000;
    return !control && !reorders && !surrogate && code <= 0x10ffff;
}

/* The bytes in the printable character at `text`, or 0 if there is none. */
static int character_size(const char *text) {
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)text[0];
    if (lead < 0x80) return is_printable(lead);
    if (lead < 0xc0 || lead >= 0xf8) return 0;
    int size = 2 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t code = lead & (0x7fU >> size);
    for (int i = 1; i < size; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    return code >= LEAST[size] && is_printable(code) ? size : 0;
}

int sp_text_characters(const char *text) {
    int count = 0;
    for (; *text; count++) {
        int size = character_size(text);
        if (!size) return -1;
        text += size;
    }
    return count;
}

void sp_text_clean(char *text, bool keep_newlines) {
    while (*text) {
        int size = keep_newlines && *text == '\n' ? 1 : character_size(text);
        if (!size) *text = '?';
        text += sp_max(size, 1);
    }
}

void sp_text_copy(char *to, size_t capacity, const char *from) {
    size_t size = strnlen(from, capacity - 1);
    while (size && (from[size] & 0xc0) == 0x80)
        size--; /* never cut a character in half */
    memcpy(to, from, size);
    to[size] = '\0';
}

void sp_text_trim(char *text) {
    const char *start = text + strspn(text, " \t\r\n");
    size_t size = strlen(start);
    while (size && strchr(" \t\r\n", start[size - 1]))
        size--;
    memmove(text, start, size);
    text[size] = '\0';
}

int sp_text_distance(const char *a, const char *b) {
    enum { LONGEST = 63 };
    int columns = (int)strnlen(b, LONGEST);
    int row[LONGEST + 1];
    for (int j = 0; j <= LONGEST; j++)
        row[j] = j;
    for (int i = 0; i < LONGEST && a[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= columns; j++) {
            int replace = diagonal + (a[i] != b[j - 1]);
            diagonal = row[j];
            row[j] = sp_min(replace, sp_min(row[j], row[j - 1]) + 1);
        }
    }
    return row[columns];
}

sp_number_text sp_grouped(int64_t number) {
    char digits[21];
    int count = snprintf(digits, sizeof digits, "%" PRId64, number);
    sp_number_text grouped = {{0}};
    for (int i = 0, size = 0; i < count; i++) {
        if (i > (number < 0) && (count - i) % 3 == 0) grouped.text[size++] = ',';
        grouped.text[size++] = digits[i];
    }
    return grouped;
}
