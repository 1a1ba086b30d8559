/* Messages with longer lists and strings than this release's structs have room for. */
#include "common/base/numbers.h"
#include "common/wire/message.h"
#include "tests/support/test.h"

#include <pb_common.h>
#include <pb_encode.h>

enum { CAPACITY = 1 << 20, PAYLOAD_SIZE = 12 };

/* Writes every field of a type. Lists and strings are full, and then have `extra` more. */
typedef struct {
    int extra;
    bool packed;
} filling;

static void write_fields(pb_ostream_t *out, const pb_msgdesc_t *type, filling how);

static void write_submessage(pb_ostream_t *out, const pb_field_iter_t *field, filling how) {
    pb_ostream_t measure = PB_OSTREAM_SIZING;
    write_fields(&measure, field->submsg_desc, how);
    require(pb_encode_tag(out, PB_WT_STRING, field->tag));
    require(pb_encode_varint(out, measure.bytes_written));
    write_fields(out, field->submsg_desc, how);
}

static void write_item(pb_ostream_t *out, const pb_field_iter_t *field, int index, filling how) {
    if (PB_LTYPE_IS_SUBMSG(field->type)) {
        write_submessage(out, field, how);
        return;
    }
    uint8_t text[8192];
    memset(text, 'a' + index % 26, sizeof text);
    require(pb_encode_tag_for_field(out, field));
    if (PB_LTYPE(field->type) == PB_LTYPE_STRING)
        require(pb_encode_string(out, text, field->data_size - 1U + (size_t)how.extra));
    else if (PB_LTYPE(field->type) == PB_LTYPE_BYTES)
        require(pb_encode_string(out, text, PAYLOAD_SIZE));
    else if (PB_LTYPE(field->type) == PB_LTYPE_FIXED32)
        require(pb_encode_fixed32(out, text));
    else
        require(pb_encode_varint(out, (uint64_t)index + 1));
}

static void write_fields(pb_ostream_t *out, const pb_msgdesc_t *type, filling how) {
    static spate_ServerMessage unused;
    pb_field_iter_t field;
    for (bool more = pb_field_iter_begin(&field, type, &unused); more;
         more = pb_field_iter_next(&field)) {
        bool is_list = PB_HTYPE(field.type) == PB_HTYPE_REPEATED;
        int count = is_list ? field.array_size + how.extra : 1;
        if (is_list && how.packed && PB_LTYPE(field.type) == PB_LTYPE_UVARINT) {
            uint8_t bytes[1024];
            pb_ostream_t numbers = pb_ostream_from_buffer(bytes, sizeof bytes);
            for (int i = 0; i < count; i++)
                require(pb_encode_varint(&numbers, (uint64_t)i + 1));
            require(pb_encode_tag(out, PB_WT_STRING, field.tag) &&
                    pb_encode_string(out, bytes, numbers.bytes_written));
        } else {
            for (int i = 0; i < count; i++)
                write_item(out, &field, i, how);
        }
    }
}

/* Lasts until the next call. */
static sp_bytes filled(const pb_field_iter_t *kind, filling how) {
    static uint8_t bytes[CAPACITY];
    pb_ostream_t out = pb_ostream_from_buffer(bytes, sizeof bytes);
    write_submessage(&out, kind, how);
    return (sp_bytes){bytes, out.bytes_written};
}

static spate_ServerMessage message;
static sp_error error;

static size_t decode_and_encode(sp_bytes body, uint8_t *output) {
    memset(&message, 0xee, sizeof message);
    if (!sp_message_decode(spate_ServerMessage_fields, &message, body, &error))
        fail_msg("%s", error.text);
    return sp_message_encode(spate_ServerMessage_fields, &message, output, CAPACITY);
}

TEST(every_server_message_keeps_the_start_of_each_list_and_string_and_all_that_follows) {
    static uint8_t expected[CAPACITY];
    static uint8_t got[CAPACITY];
    pb_field_iter_t kind;
    require(pb_field_iter_begin(&kind, spate_ServerMessage_fields, &message));
    do {
        size_t size = decode_and_encode(filled(&kind, (filling){0}), expected);
        assert_int_equal(message.which_kind, kind.tag);
        require(size);
        for (int i = 0; i < 4; i++) {
            sp_bytes body = filled(&kind, (filling){.extra = i < 2 ? 1 : 9, .packed = i % 2});
            assert_int_equal(decode_and_encode(body, got), size);
            assert_memory_equal(got, expected, size);
        }
    } while (pb_field_iter_next(&kind));
}

TEST(a_client_message_that_is_too_long_is_still_malformed) {
    static const int KINDS[] = {spate_ClientMessage_hello_tag, spate_ClientMessage_join_tag,
                                spate_ClientMessage_configure_tag};
    static spate_ClientMessage request;
    for (int i = 0; i < 2 * SP_COUNT(KINDS); i++) {
        pb_field_iter_t kind;
        require(pb_field_iter_begin(&kind, spate_ClientMessage_fields, &request) &&
                pb_field_iter_find(&kind, (uint32_t)KINDS[i / 2]));
        sp_bytes body = filled(&kind, (filling){.extra = i % 2});
        assert_int_equal(sp_message_decode(spate_ClientMessage_fields, &request, body, &error),
                         i % 2 == 0);
    }
}

TEST(a_string_is_not_cut_inside_a_character) {
    static const char WELCOME[] = "\x0a\x14\x2a\x12"
                                  "ééééééééé";
    sp_bytes body = {(const uint8_t *)WELCOME, sizeof WELCOME - 1};
    assert_true(sp_message_decode(spate_ServerMessage_fields, &message, body, &error));
    assert_string_equal(message.kind.welcome.bots[0], "ééééééé");
}

TEST(a_long_message_that_is_damaged_is_refused_or_stays_within_its_struct) {
    pb_field_iter_t kind;
    require(pb_field_iter_begin(&kind, spate_ServerMessage_fields, &message) &&
            pb_field_iter_find(&kind, spate_ServerMessage_frame_tag));
    sp_bytes whole = filled(&kind, (filling){.extra = 1});
    uint8_t *copy = malloc(whole.size);
    require(copy);
    uint64_t chance = 1;
    int refused = 0;
    for (int round = 0; round < 300; round++) {
        memcpy(copy, whole.data, whole.size);
        sp_bytes body = {copy, sp_random(&chance, (uint32_t)whole.size - 1) + 1};
        assert_false(sp_message_decode(spate_ServerMessage_fields, &message, body, &error));
        copy[sp_random(&chance, 700)] = (uint8_t)sp_random(&chance, 256);
        body.size = whole.size;
        if (sp_message_decode(spate_ServerMessage_fields, &message, body, &error))
            require(sp_message_encode(spate_ServerMessage_fields, &message, NULL, 0));
        else
            refused++;
    }
    assert_in_range(refused, 30, 270);
    free(copy);
}

RUN_TESTS(CASE(every_server_message_keeps_the_start_of_each_list_and_string_and_all_that_follows),
          CASE(a_client_message_that_is_too_long_is_still_malformed),
          CASE(a_string_is_not_cut_inside_a_character),
          CASE(a_long_message_that_is_damaged_is_refused_or_stays_within_its_struct))
