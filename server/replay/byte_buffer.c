#include "server/replay/byte_buffer.h"

#include "common/text/text.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* Level 9 makes a board a sixth smaller than level 3 does, in ten times as long. */
enum { THOROUGH_LEVEL = 9, QUICK_LEVEL = 3, MAX_THOROUGH_BYTES = 1 << 20 };

void sp_byte_buffer_destroy(sp_byte_buffer *buffer) {
    free(buffer->bytes);
    *buffer = (sp_byte_buffer){0};
}

uint8_t *sp_byte_buffer_reserve(sp_byte_buffer *buffer, size_t size) {
    if (!buffer->failed && (!buffer->bytes || size > buffer->capacity - buffer->size)) {
        size_t capacity = 2 * buffer->size + size + 256;
        uint8_t *grown = realloc(buffer->bytes, capacity);
        if (grown) buffer->bytes = grown;
        if (grown) buffer->capacity = capacity;
        buffer->failed = !grown;
    }
    return buffer->failed ? NULL : buffer->bytes + buffer->size;
}

void sp_put_bytes(sp_byte_buffer *buffer, const void *bytes, size_t size) {
    uint8_t *to = size ? sp_byte_buffer_reserve(buffer, size) : NULL;
    if (!to) return;
    memcpy(to, bytes, size);
    buffer->size += size;
}

void sp_put_fixed(sp_byte_buffer *buffer, uint64_t number, int size) {
    for (int i = 0; i < size; i++)
        sp_put_bytes(buffer, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
}

void sp_put_number(sp_byte_buffer *buffer, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        sp_put_fixed(buffer, number | 0x80, 1);
    sp_put_fixed(buffer, number, 1);
}

void sp_put_signed(sp_byte_buffer *buffer, int64_t number) {
    sp_put_number(buffer, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

void sp_put_teams(sp_byte_buffer *buffer, sp_team_set set, int teams) {
    for (int i = 0; i * 64 < teams; i++)
        sp_put_number(buffer, set.words[i]);
}

void sp_put_text(sp_byte_buffer *buffer, const char *text, size_t capacity) {
    char *to = (char *)sp_byte_buffer_reserve(buffer, capacity);
    if (!to) return;
    sp_text_copy(to, capacity, text);
    sp_text_clean(to, false);
    buffer->size += strlen(to) + 1;
}

void sp_put_packed(sp_byte_buffer *buffer, const uint8_t *bytes, size_t size) {
    size_t bound = ZSTD_compressBound(size);
    uint8_t *to = sp_byte_buffer_reserve(buffer, 4 + bound);
    if (!to) return;
    size_t packed = ZSTD_compress(to + 4, bound, bytes, size,
                                  size <= MAX_THOROUGH_BYTES ? THOROUGH_LEVEL : QUICK_LEVEL);
    buffer->failed = ZSTD_isError(packed);
    sp_put_fixed(buffer, packed, 4);
    if (!buffer->failed) buffer->size += packed;
}

sp_bytes sp_take_bytes(sp_byte_reader *reader, size_t size) {
    reader->failed |= size > reader->rest.size;
    if (reader->failed) return (sp_bytes){reader->rest.data, 0};
    sp_bytes taken = {reader->rest.data, size};
    reader->rest = (sp_bytes){reader->rest.data + size, reader->rest.size - size};
    return taken;
}

uint64_t sp_take_fixed(sp_byte_reader *reader, int size) {
    sp_bytes bytes = sp_take_bytes(reader, (size_t)size);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.size; i++)
        number |= (uint64_t)bytes.data[i] << 8 * i;
    return number;
}

uint64_t sp_take_number(sp_byte_reader *reader, uint64_t max) {
    uint64_t number = 0;
    uint64_t byte = 0x80;
    for (int shift = 0; byte & 0x80 && shift < 64; shift += 7) {
        byte = sp_take_fixed(reader, 1);
        number |= (byte & 0x7f) << shift;
    }
    reader->failed |= byte & 0x80 || number > max;
    return reader->failed ? 0 : number;
}

int sp_take_int(sp_byte_reader *reader, int max) {
    return (int)sp_take_number(reader, max < 0 ? 0 : (uint64_t)max);
}

int64_t sp_take_signed(sp_byte_reader *reader) {
    int64_t folded = (int64_t)sp_take_number(reader, (UINT64_C(1) << 33) - 1);
    return folded % 2 ? -(folded / 2) - 1 : folded / 2;
}

sp_team_set sp_take_teams(sp_byte_reader *reader, int teams) {
    sp_team_set set = sp_team_set_all(teams);
    for (int i = 0; i * 64 < teams; i++)
        set.words[i] = sp_take_number(reader, set.words[i]);
    return set;
}

const char *sp_take_text(sp_byte_reader *reader, size_t capacity) {
    const char *text = (const char *)reader->rest.data;
    size_t size = strnlen(text, reader->rest.size) + 1;
    sp_take_bytes(reader, size);
    reader->failed = reader->failed || size > capacity || sp_text_characters(text) < 0;
    return reader->failed ? "" : text;
}

sp_bytes sp_take_packed(sp_byte_reader *reader) {
    return sp_take_bytes(reader, sp_take_fixed(reader, 4));
}

bool sp_unpack(ZSTD_DCtx *context, sp_bytes packed, uint8_t *bytes, size_t size) {
    return size == (context ? ZSTD_decompressDCtx(context, bytes, size, packed.data, packed.size)
                            : ZSTD_decompress(bytes, size, packed.data, packed.size));
}
