/* Writes and reads the numbers, text and compressed bytes of a replay. A buffer or reader that has
 * failed stays failed, so a caller checks once, at the end. */
#pragma once

#include "common/base/team_set.h"
#include "common/wire/bytes.h"

#include <stdbool.h>

/* Bytes being written. It starts zeroed, and fails only when memory runs out. */
typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
    bool failed;
} sp_byte_buffer;

void sp_byte_buffer_destroy(sp_byte_buffer *buffer);

/* Makes room for `size` more bytes without counting them. Returns where they go, or NULL. */
uint8_t *sp_byte_buffer_reserve(sp_byte_buffer *buffer, size_t size);

void sp_put_bytes(sp_byte_buffer *buffer, const void *bytes, size_t size);
void sp_put_fixed(sp_byte_buffer *buffer, uint64_t number, int size);
void sp_put_number(sp_byte_buffer *buffer, uint64_t number);
void sp_put_signed(sp_byte_buffer *buffer, int64_t number);
void sp_put_teams(sp_byte_buffer *buffer, sp_team_set set, int teams); /* of a match with so many */

/* The text is cut to fit a buffer of `capacity`, and made printable. */
void sp_put_text(sp_byte_buffer *buffer, const char *text, size_t capacity);
void sp_put_packed(sp_byte_buffer *buffer, const uint8_t *bytes, size_t size);

/* Bytes being read. What is missing or out of range reads as zero or empty, and fails it. */
typedef struct {
    sp_bytes rest;
    bool failed;
} sp_byte_reader;

sp_bytes sp_take_bytes(sp_byte_reader *reader, size_t size);
uint64_t sp_take_fixed(sp_byte_reader *reader, int size);
uint64_t sp_take_number(sp_byte_reader *reader, uint64_t max);
int sp_take_int(sp_byte_reader *reader, int max);
int64_t sp_take_signed(sp_byte_reader *reader); /* of at most 32 bits and a sign */
sp_team_set sp_take_teams(sp_byte_reader *reader, int teams);

/* Printable text that fits a buffer of `capacity`. It points into the input. */
const char *sp_take_text(sp_byte_reader *reader, size_t capacity);

/* Packed bytes, still packed. */
sp_bytes sp_take_packed(sp_byte_reader *reader);

/* Returns false unless they unpack to exactly `size` bytes. With no `context` it allocates. */
struct ZSTD_DCtx_s;
bool sp_unpack(struct ZSTD_DCtx_s *context, sp_bytes packed, uint8_t *bytes, size_t size);
