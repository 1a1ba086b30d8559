/* Whole files in memory. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Reads a file or a pipe of at most `limit` bytes. The caller frees the result. */
uint8_t *sp_file_read(const char *path, size_t limit, size_t *size, sp_error *error);

/* Reads text of at most 1 MiB as UTF-8, however it was saved: a byte-order mark is dropped, and
 * UTF-16 and Windows-1252 are converted. The caller frees the result. */
char *sp_file_read_text(const char *path, sp_error *error);

/* Replaces the file's content. The error names the file. */
bool sp_file_write(const char *path, const void *bytes, size_t size, sp_error *error);
