/* Reads and writes whole files. An error from reading does not name the file. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { SP_MAX_TEXT_FILE_BYTES = 1 << 20 };

/* Reads a file or a pipe of at most `limit` bytes, and puts a zero byte after them. The caller
 * frees the result. */
uint8_t *sp_file_read(const char *path, size_t limit, size_t *size, sp_error *error);

/* Reads UTF-8, and drops its byte-order mark if it has one. Anything else is refused with its line
 * and column. The caller frees the result. */
char *sp_file_read_text(const char *path, sp_error *error);

/* Replaces the file's content. The error names the file. */
bool sp_file_write(const char *path, const void *bytes, size_t size, sp_error *error);
