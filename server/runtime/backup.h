/* Copies a database that a server may be using. */
#pragma once

#include "common/base/error.h"

#include <stdint.h>

/* The copy is of one moment, and only its user can read it. It appears whole or not at all, and
 * replaces no file. */
bool sp_backup(const char *database, const char *copy, int64_t *bytes, sp_error *error);
