/* Tells whether two names look the same. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A hash of the name once it is normalised (NFKC) and case-folded, without invisible characters,
 * and with each run of blanks as one space. It is 0 for a name that shows as nothing, or is not
 * UTF-8. Letters of different scripts that look alike, such as Latin and Cyrillic A, still differ.
 */
uint64_t sp_name_key(const char *name);

/* Whether the name, normalised and folded in that way, has each of these ASCII letters. */
bool sp_name_has_letters(const char *name, const char *letters);
