/* Tells whether two names look the same. */
#pragma once

#include <stdint.h>

/* A hash of the name once it is normalised (NFKC) and case-folded, without invisible characters,
 * and with each run of blanks as one space. It is 0 for a name that shows as nothing, or is not
 * UTF-8. Letters of different scripts that look alike, such as Latin and Cyrillic A, still differ.
 */
uint64_t sp_name_key(const char *name);
