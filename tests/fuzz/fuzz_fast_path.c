/* The direct reading and writing of inputs and frames must agree with nanopb on any bytes. */
#include "common/wire/fast_path.h"
#include "common/wire/message.h"
#include "tests/fuzz/fuzz.h"

#include <pb_decode.h>
#include <pb_encode.h>

enum { MAX_INPUT_BYTES = 4096, CAPACITY = 2 * MAX_INPUT_BYTES };

typedef union {
    spate_ClientMessage input;
    spate_ServerMessage frame;
} any_message;

static size_t by_nanopb(const pb_msgdesc_t *type, const void *message, uint8_t *output) {
    pb_ostream_t stream = pb_ostream_from_buffer(output, CAPACITY);
    require(pb_encode(&stream, type, message));
    return stream.bytes_written;
}

/* `fast` is what the fast path made of `body`. */
static void compare(const pb_msgdesc_t *type, const any_message *fast, sp_bytes body) {
    any_message slow;
    pb_istream_t stream = pb_istream_from_buffer(body.data, body.size);
    require(pb_decode(&stream, type, &slow));
    uint8_t expected[CAPACITY];
    uint8_t actual[CAPACITY];
    size_t size = by_nanopb(type, &slow, expected);
    require(by_nanopb(type, fast, actual) == size && !memcmp(actual, expected, size));
    require(sp_message_encode(type, &slow, actual, CAPACITY) == SP_PREFIX_BYTES + size);
    require(!memcmp(actual + SP_PREFIX_BYTES, expected, size));
}

void fuzz(sp_bytes input) {
    any_message fast;
    if (input.size > MAX_INPUT_BYTES) return;
    if (sp_fast_decode_input(&fast.input, input)) compare(spate_ClientMessage_fields, &fast, input);
    if (sp_fast_decode_frame(&fast.frame, input)) compare(spate_ServerMessage_fields, &fast, input);
}

void write_seeds(void) {
    spate_ClientMessage input = {.which_kind = spate_ClientMessage_input_tag,
                                 .kind.input = {300, -1, INT32_MIN}};
    spate_ServerMessage frame = {.which_kind = spate_ServerMessage_frame_tag,
                                 .kind.frame = {.tick = UINT32_MAX,
                                                .detail = spate_DETAIL_2,
                                                .keyframe = true,
                                                .teams_count = 2,
                                                .teams = {{1, 200, 70000, 4, 5, 6, 7}},
                                                .picture = {(const uint8_t *)"picture", 7},
                                                .checksum = 0x01020304}};
    uint8_t bytes[CAPACITY];
    add_seed(bytes, by_nanopb(spate_ClientMessage_fields, &input, bytes));
    add_seed(bytes, by_nanopb(spate_ServerMessage_fields, &frame, bytes));
}
