/* Checks, cleans and compares UTF-8 text that comes from users, and reads the numbers in it.
 * Any thread may call these. None allocates. */
#pragma once

#include "common/base/error.h"
#include "common/base/grouped.h"

#include <stddef.h>
#include <stdint.h>

/* How many bytes at the start of `text` are valid UTF-8. */
size_t sp_text_utf8_span(const char *text);

/* Counts the characters of `text`. Returns -1 unless it is UTF-8 with no control characters and
 * none that reorder or break a line: only such text is safe in a terminal or a log. */
int sp_text_characters(const char *text);

/* Replaces with '?' every byte that `sp_text_characters` would refuse. */
void sp_text_clean(char *text, bool keep_newlines);

/* Copies as much of `from` as fits. */
void sp_text_copy(char *to, size_t capacity, const char *from);

/* Appends as much as fits. */
SP_PRINTF(3, 4) void sp_text_append(char *to, size_t capacity, const char *format, ...);

/* Removes spaces, no-break spaces, tabs and line ends from both ends. */
void sp_text_trim(char *text);

/* Changes ASCII letters only. */
void sp_text_lower(char *text);

/* Puts "line 3, column 14: " before the error, for a position in `text`. */
void sp_text_locate(const char *text, const char *position, sp_error *error);

/* How many single edits turn one word into the other. For "did you mean". */
int sp_text_distance(const char *a, const char *b);

/* The same for names that people type. Letter case, the spaces round a name, and whether its words
 * are joined by '-', '_', ' ' or nothing make no difference. */
int sp_name_distance(const char *a, const char *b);

/* The index of the nearest of `names`, which has at least one and ends with NULL. */
int sp_name_nearest(const char *name, const char *const *names);

/* Whether two names of files are the same but for letter case, and for whether an accent is part of
 * its letter or follows it, as it does on a Mac. */
bool sp_text_looks_same(const char *a, const char *b);

typedef enum { SP_NUMBER_READ, SP_NOT_A_NUMBER, SP_NUMBER_AMBIGUOUS } sp_number_reading;

/* Reads 60000, 60,000, 60 000, 60_000, 60'000, 60k, 0.06M, 6e4 and the like, times 10^`places`,
 * which must leave it whole. What overflows sticks at the largest. If `rest` is NULL nothing may
 * follow the number. 1,5 is ambiguous, and so is 60.000 where a whole number is wanted. */
sp_number_reading sp_text_number(const char *text, int places, int64_t *number, const char **rest);
