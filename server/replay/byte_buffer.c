#include "server/replay/byte_buffer.h"

#include "common/text/text.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* Level 9 makes a board a sixth smaller than level 3 does, in ten times as long. */
enum { THOROUGH_LEVEL = 9, QUICK_LEVEL = 3, MAX_THOROUGH_BYTES = 1 << 20 };

void sp_byte_buffer_destroy(sp_byte_buffer *tape) {
    free(tape->bytes);
    *tape = (sp_byte_buffer){0};
}

uint8_t *sp_byte_buffer_reserve(sp_byte_buffer *tape, size_t size) {
    if (!tape->failed && (!tape->bytes || size > tape->capacity - tape->size)) {
        size_t capacity = 2 * tape->size + size + 256;
        uint8_t *grown = realloc(tape->bytes, capacity);
        if (grown) tape->bytes = grown;
        if (grown) tape->capacity = capacity;
        tape->failed = !grown;
    }
    return tape->failed ? NULL : tape->bytes + tape->size;
}

void sp_put_bytes(sp_byte_buffer *tape, const void *bytes, size_t size) {
    uint8_t *to = size ? sp_byte_buffer_reserve(tape, size) : NULL;
    if (!to) return;
    memcpy(to, bytes, size);
    tape->size += size;
}

void sp_put_fixed(sp_byte_buffer *tape, uint64_t number, int size) {
    for (int i = 0; i < size; i++)
        sp_put_bytes(tape, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
}

void sp_put_number(sp_byte_buffer *tape, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        sp_put_fixed(tape, number | 0x80, 1);
    sp_put_fixed(tape, number, 1);
}

void sp_put_signed(sp_byte_buffer *tape, int64_t number) {
    sp_put_number(tape, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

void sp_put_text(sp_byte_buffer *tape, const char *text, size_t capacity) {
    char *to = (char *)sp_byte_buffer_reserve(tape, capacity);
    if (!to) return;
    sp_text_copy(to, capacity, text);
    sp_text_clean(to, false);
    tape->size += strlen(to) + 1;
}

void sp_put_packed(sp_byte_buffer *tape, const uint8_t *bytes, size_t size) {
    size_t bound = ZSTD_compressBound(size);
    uint8_t *to = sp_byte_buffer_reserve(tape, 4 + bound);
    if (!to) return;
    size_t packed = ZSTD_compress(to + 4, bound, bytes, size,
                                  size <= MAX_THOROUGH_BYTES ? THOROUGH_LEVEL : QUICK_LEVEL);
    tape->failed = ZSTD_isError(packed);
    sp_put_fixed(tape, packed, 4);
    if (!tape->failed) tape->size += packed;
}

sp_bytes sp_take_bytes(sp_byte_reader *scan, size_t size) {
    scan->failed |= size > scan->rest.size;
    if (scan->failed) return (sp_bytes){scan->rest.data, 0};
    sp_bytes taken = {scan->rest.data, size};
    scan->rest = (sp_bytes){scan->rest.data + size, scan->rest.size - size};
    return taken;
}

uint64_t sp_take_fixed(sp_byte_reader *scan, int size) {
    sp_bytes bytes = sp_take_bytes(scan, (size_t)size);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.size; i++)
        number |= (uint64_t)bytes.data[i] << 8 * i;
    return number;
}

uint64_t sp_take_number(sp_byte_reader *scan, uint64_t most) {
    uint64_t number = 0;
    uint64_t byte = 0x80;
    for (int shift = 0; byte & 0x80 && shift < 64; shift += 7) {
        byte = sp_take_fixed(scan, 1);
        number |= (byte & 0x7f) << shift;
    }
    scan->failed |= byte & 0x80 || number > most;
    return scan->failed ? 0 : number;
}

int sp_take_int(sp_byte_reader *scan, int most) {
    return (int)sp_take_number(scan, most < 0 ? 0 : (uint64_t)most);
}

int64_t sp_take_signed(sp_byte_reader *scan) {
    int64_t folded = (int64_t)sp_take_number(scan, (UINT64_C(1) << 33) - 1);
    return folded % 2 ? -(folded / 2) - 1 : folded / 2;
}

const char *sp_take_text(sp_byte_reader *scan, size_t capacity) {
    const char *text = (const char *)scan->rest.data;
    size_t size = strnlen(text, scan->rest.size) + 1;
    sp_take_bytes(scan, size);
    scan->failed = scan->failed || size > capacity || sp_text_characters(text) < 0;
    return scan->failed ? "" : text;
}

sp_bytes sp_take_packed(sp_byte_reader *scan) {
    return sp_take_bytes(scan, sp_take_fixed(scan, 4));
}

bool sp_unpack(ZSTD_DCtx *context, sp_bytes packed, uint8_t *bytes, size_t size) {
    return size == (context ? ZSTD_decompressDCtx(context, bytes, size, packed.data, packed.size)
                            : ZSTD_decompress(bytes, size, packed.data, packed.size));
}
