/* Text that comes from users, and numbers as people read them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Counts the characters of `text`. Returns -1 unless it is UTF-8 with no control characters and
 * none that reorder or break a line: only such text is safe in a terminal or a log. */
int sp_text_characters(const char *text);

/* Replaces with '?' every byte that `sp_text_characters` would refuse. */
void sp_text_clean(char *text, bool keep_newlines);

/* Copies as much of `from` as fits. */
void sp_text_copy(char *to, size_t capacity, const char *from);

/* Removes spaces, tabs and line ends from both ends. */
void sp_text_trim(char *text);

/* How many single edits turn one word into the other. For "did you mean". */
int sp_text_distance(const char *a, const char *b);

/* A number with its thousands grouped: `printf("%s", sp_grouped(60000).text)` prints 60,000. */
typedef struct {
    char text[28];
} sp_number_text;
sp_number_text sp_grouped(int64_t number);
