/* What the fuzz targets share. Each defines `fuzz` and `write_seeds`.
 *
 *   fuzz_NAME [libFuzzer's options] FOLDER    writes the seeds into FOLDER, and fuzzes from them
 *   fuzz_NAME FILE                            runs one input again */
#pragma once

#include "common/base/error.h"
#include "common/wire/bytes.h"
#include "tests/support/test.h"

void fuzz(sp_bytes input);

/* The seeds are made by today's code, so they never go stale. */
void write_seeds(void);
void add_seed(const void *bytes, size_t size);
#define ADD_TEXT_SEED(text) add_seed(text, sizeof(text) - 1)

/* Adds as seeds the files of the source tree that match a pattern. */
void add_seed_files(const char *pattern);

/* These take from the front of the input. Past its end there are zeros, and short pieces. */
unsigned take_byte(sp_bytes *input);
sp_bytes take_bytes(sp_bytes *input, size_t size);

/* Writes a file in a folder of the process's own. The path lasts until the next call. */
const char *as_file(const char *name, sp_bytes contents);

/* Whether JSON might name a file outside that folder. */
bool leaves_folder(sp_bytes json);

/* Requires that a refusal says something. */
void require_cause(const sp_error *error);
