#include "common/text/text.h"

#include "common/base/numbers.h"

#include <ctype.h>
#include <string.h>

void sp_text_copy(char *to, size_t capacity, const char *from) {
    size_t size = strnlen(from, capacity - 1);
    while (size && (from[size] & 0xc0) == 0x80)
        size--; /* never cut a character in half */
    memcpy(to, from, size);
    to[size] = '\0';
}

void sp_text_append(char *to, size_t capacity, const char *format, ...) {
    size_t used = strlen(to);
    SP_FORMAT_ARGUMENTS(to + used, capacity - used, format);
}

/* The bytes in the blank at `text`, or 0. Locales group digits with the last three. */
static size_t blank_size(const char *text) {
    static const char *const BLANKS[] = {" ", "\t", "\r", "\n", "\u00a0", "\u2009", "\u202f"};
    for (int i = 0; i < SP_COUNT(BLANKS); i++)
        if (strncmp(text, BLANKS[i], strlen(BLANKS[i])) == 0) return strlen(BLANKS[i]);
    return 0;
}

static const char *skip_blanks(const char *text) {
    while (blank_size(text))
        text += blank_size(text);
    return text;
}

void sp_text_trim(char *text) {
    const char *start = skip_blanks(text);
    const char *end = start;
    for (const char *next = start; *next; next = skip_blanks(end))
        end = next + 1;
    memmove(text, start, (size_t)(end - start));
    text[end - start] = '\0';
}

void sp_text_lower(char *text) {
    for (; *text; text++)
        *text = (char)tolower((uint8_t)*text);
}

void sp_text_locate(const char *text, const char *position, sp_error *error) {
    int line = 1;
    int column = 1;
    for (; text < position; text++) {
        bool ends_line = *text == '\n' || (*text == '\r' && text[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + ((*text & 0xc0) != 0x80);
    }
    sp_error cause = *error;
    sp_error_set(error, "line %d, column %d: %s", line, column, cause.text);
}

int sp_text_distance(const char *a, const char *b) {
    enum { MAX_LENGTH = 63 };
    int columns = (int)strnlen(b, MAX_LENGTH);
    int row[MAX_LENGTH + 1];
    for (int j = 0; j <= MAX_LENGTH; j++)
        row[j] = j;
    for (int i = 0; i < MAX_LENGTH && a[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= columns; j++) {
            int replace = diagonal + (a[i] != b[j - 1]);
            diagonal = row[j];
            row[j] = sp_min(replace, sp_min(row[j], row[j - 1]) + 1);
        }
    }
    return row[columns];
}

static void fold_name(char *to, int capacity, const char *from) {
    int size = 0;
    for (from = skip_blanks(from); *from && size < capacity - 1; from = skip_blanks(from + 1))
        if (*from != '-' && *from != '_') to[size++] = (char)tolower((uint8_t)*from);
    to[size] = '\0';
}

int sp_name_distance(const char *a, const char *b) {
    char folded[2][64];
    fold_name(folded[0], sizeof folded[0], a);
    fold_name(folded[1], sizeof folded[1], b);
    return sp_text_distance(folded[0], folded[1]);
}

int sp_name_nearest(const char *name, const char *const *names) {
    int nearest = 0;
    for (int i = 1; names[i]; i++)
        if (sp_name_distance(name, names[i]) < sp_name_distance(name, names[nearest])) nearest = i;
    return nearest;
}

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

static void push_digit(int64_t *number, int digit) {
    *number = *number > (INT64_MAX - 9) / 10 ? INT64_MAX : *number * 10 + digit;
}

static const char *push_digits(int64_t *number, const char *text, size_t count) {
    for (size_t i = 0; i < count; i++)
        push_digit(number, text[i] - '0');
    return text + count;
}

/* The bytes in the mark before a group of three digits, or 0. */
static size_t group_mark_size(const char *text) {
    size_t size = *text && strchr(",_'", *text) ? 1 : blank_size(text);
    if (strncmp(text, "\u2019", 3) == 0) size = 3;
    return size && count_digits(text + size) == 3 ? size : 0;
}

/* Reads k, M or an exponent, if one comes next. */
static const char *read_multiplier(const char *text, int *places) {
    const char *letter = skip_blanks(text);
    if (*letter && strchr("kKM", *letter) && !isalpha((uint8_t)letter[1])) {
        *places += *letter == 'M' ? 6 : 3;
        return letter + 1;
    }
    if (*text != 'e' && *text != 'E') return text;
    const char *digits = text + 1 + (text[1] == '+' || text[1] == '-');
    size_t count = count_digits(digits);
    if (count < 1 || count > 2) return text;
    int64_t power = 0;
    push_digits(&power, digits, count);
    *places += (int)(text[1] == '-' ? -power : power);
    return digits + count;
}

sp_number_reading sp_text_number(const char *text, int places, int64_t *number, const char **rest) {
    text = skip_blanks(text);
    bool minus = *text == '-';
    text += minus || *text == '+';
    if (!isdigit((uint8_t)text[*text == '.'])) return SP_NOT_A_NUMBER;

    size_t leading = count_digits(text);
    bool may_be_grouped = leading >= 1 && leading <= 3 && *text != '0';
    *number = 0;
    text = push_digits(number, text, leading);
    while (may_be_grouped && group_mark_size(text))
        text = push_digits(number, text + group_mark_size(text), 3);

    size_t decimals = *text == '.' ? count_digits(++text) : 0;
    const char *after = text + decimals;
    if ((*after == ',' || *after == '.') && isdigit((uint8_t)after[1])) return SP_NUMBER_AMBIGUOUS;
    after = skip_blanks(read_multiplier(after, &places));
    if (may_be_grouped && decimals == 3 && places == 0) return SP_NUMBER_AMBIGUOUS;
    while (decimals && text[decimals - 1] == '0')
        decimals--;
    push_digits(number, text, decimals);
    if (decimals > 99) return SP_NOT_A_NUMBER;
    for (places -= (int)decimals; places > 0; places--)
        push_digit(number, 0);
    for (; places < 0 && *number % 10 == 0; places++)
        *number /= 10;
    if (minus) *number = -*number;
    if (rest) *rest = after;
    return places == 0 && (rest || !*after) ? SP_NUMBER_READ : SP_NOT_A_NUMBER;
}
