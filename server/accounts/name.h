/* Which names count as the same when one is claimed or forbidden, and how they are told apart.
 * Any thread may call these. */
#pragma once

#include "common/base/limits.h"

#include <stdint.h>

typedef struct {
    char text[1024]; /* normalising can make one character into 18 */
} sp_name_shape;

/* What is left of a name when all that looks alike is made the same. It goes further than
 * `sp_name_key`: blanks count for nothing, Cyrillic and Greek letters are the Latin ones that they
 * look like, I, l, 1 and | are one letter, and so are O and 0. */
sp_name_shape sp_name_shape_of(const char *name);

/* A hash of the shape, or 0 if that is empty. Databases hold it, so a change needs a migration. */
uint64_t sp_claimed_name_key(const char *name);

/* Puts a number after a name, which is cut short if need be. */
void sp_name_with_number(char name[SP_NAME_BYTES], const char *wish, uint32_t number);
