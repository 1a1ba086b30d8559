/* The direct reading and writing of inputs and frames, against nanopb's. */
#include "common/base/numbers.h"
#include "common/wire/fast_path.h"
#include "common/wire/message.h"
#include "tests/support/test.h"

#include <pb_decode.h>
#include <pb_encode.h>

enum { ROUNDS = 3000, CAPACITY = 24000 };

typedef struct {
    size_t size;
    uint8_t bytes[CAPACITY];
} encoding;

static encoding by_nanopb(const pb_msgdesc_t *type, const void *message) {
    encoding result;
    pb_ostream_t stream = pb_ostream_from_buffer(result.bytes, sizeof result.bytes);
    require(pb_encode(&stream, type, message));
    result.size = stream.bytes_written;
    return result;
}

/* Of every length as a varint, and often 0. */
static uint32_t any_number(uint64_t *random) {
    return (uint32_t)(sp_mix(*random) % (UINT64_C(1) << sp_random(random, 33)));
}

static spate_ClientMessage any_input(uint64_t *random) {
    spate_ClientMessage message = {.which_kind = spate_ClientMessage_input_tag};
    message.kind.input.sequence = any_number(random);
    message.kind.input.x = (int32_t)any_number(random);
    message.kind.input.y = (int32_t)~any_number(random);
    return message;
}

/* Of a struct that has only numbers. */
static void fill(void *numbers, size_t size, uint64_t *random) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t))
        memcpy((char *)numbers + at, &(uint32_t){any_number(random)}, sizeof(uint32_t));
}

static spate_Standings any_standings(uint64_t *random) {
    spate_Standings standings = {.ranked = any_number(random)};
    standings.ticks_left = any_number(random);
    standings.leaders_count = (pb_size_t)sp_random(random, SP_COUNT(standings.leaders) + 1);
    standings.sides_count = (pb_size_t)sp_random(random, SP_COUNT(standings.sides) + 1);
    standings.takeovers_count = (pb_size_t)sp_random(random, SP_COUNT(standings.takeovers) + 1);
    fill(standings.leaders, sizeof standings.leaders, random);
    fill(standings.sides, sizeof standings.sides, random);
    fill(standings.takeovers, sizeof standings.takeovers, random);
    return standings;
}

static spate_ServerMessage any_frame(uint64_t *random) {
    static const uint8_t PICTURE[300] = {1, 2, 3, [200] = 0x35};
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_frame_tag};
    spate_Frame *frame = &message.kind.frame;
    frame->tick = any_number(random);
    frame->detail = sp_random(random, 17);
    frame->keyframe = sp_random(random, 2);
    frame->picture = (sp_bytes){PICTURE, any_number(random) % sizeof PICTURE};
    frame->checksum = any_number(random);
    frame->team_count = any_number(random);
    int max_teams = sp_random(random, 20) ? SP_MAX_LISTED_TEAMS : SP_COUNT(frame->teams);
    frame->teams_count = (pb_size_t)(any_number(random) % (uint32_t)(max_teams + 1));
    fill(frame->teams, frame->teams_count * sizeof *frame->teams, random);
    frame->has_standings = !sp_random(random, 4);
    if (frame->has_standings) frame->standings = any_standings(random);
    return message;
}

static void assert_same(const encoding *a, const encoding *b) {
    assert_int_equal(a->size, b->size);
    assert_memory_equal(a->bytes, b->bytes, a->size);
}

/* The output is exactly as large as it is said to be, so the sanitizer sees any overrun. */
static void check_encoding(const pb_msgdesc_t *type, const void *message) {
    encoding expected = by_nanopb(type, message);
    size_t size = SP_PREFIX_BYTES + expected.size;
    uint8_t *output = malloc(size);
    require(output);
    assert_int_equal(sp_message_encode(type, message, NULL, 0), size);
    assert_int_equal(sp_message_encode(type, message, output + 1, size - 1), 0);
    assert_int_equal(sp_message_encode(type, message, output, size), size);
    assert_int_equal(output[2] << 8 | output[3], expected.size);
    assert_memory_equal(output + SP_PREFIX_BYTES, expected.bytes, expected.size);
    free(output);
}

TEST(inputs_and_frames_are_written_as_nanopb_writes_them) {
    uint64_t random = 1;
    for (int round = 0; round < ROUNDS; round++) {
        spate_ClientMessage input = any_input(&random);
        spate_ServerMessage frame = any_frame(&random);
        frame.kind.frame.projectiles_count = round % 10 == 1;
        frame.kind.frame.ground_effects_count = round % 10 == 2;
        assert_true(sp_fast_encode_input(&input, NULL, 0));
        assert_int_equal(!sp_fast_encode_frame(&frame, NULL, 0),
                         round % 10 == 1 || round % 10 == 2);
        check_encoding(spate_ClientMessage_fields, &input);
        check_encoding(spate_ServerMessage_fields, &frame);
    }
}

/* Returns whether the fast path took the bytes. If so, nanopb must make the same of them. */
static bool check_decoding(const pb_msgdesc_t *type, const encoding *sent) {
    static union {
        spate_ClientMessage input;
        spate_ServerMessage frame;
    } fast, slow;
    uint8_t *copy = malloc(sent->size + !sent->size);
    require(copy);
    sp_bytes body = {memcpy(copy, sent->bytes, sent->size), sent->size};
    memset(&fast, 0xa5, sizeof(spate_Frame) + sizeof(void *));
    bool taken = type == spate_ClientMessage_fields ? sp_fast_decode_input(&fast.input, body)
                                                    : sp_fast_decode_frame(&fast.frame, body);
    if (taken) {
        pb_istream_t stream = pb_istream_from_buffer(body.data, body.size);
        assert_true(pb_decode(&stream, type, &slow));
        encoding results[] = {by_nanopb(type, &fast), by_nanopb(type, &slow)};
        assert_same(&results[0], &results[1]);
    }
    free(copy);
    return taken;
}

static void damage(encoding *sent, uint64_t *random) {
    if (!sp_random(random, 8))
        sent->size = sp_random(random, (uint32_t)sent->size);
    else
        sent->bytes[sp_random(random, (uint32_t)sent->size)] ^= 1 << sp_random(random, 8);
}

TEST(whatever_is_read_directly_means_what_it_means_to_nanopb) {
    uint64_t random = 2;
    int declined = 0;
    for (int round = 0; round < 2 * ROUNDS; round++) {
        spate_ClientMessage input = any_input(&random);
        spate_ServerMessage frame = any_frame(&random);
        const pb_msgdesc_t *type =
            round % 2 ? spate_ClientMessage_fields : spate_ServerMessage_fields;
        encoding sent = by_nanopb(type, round % 2 ? (void *)&input : (void *)&frame);
        assert_true(check_decoding(type, &sent));
        damage(&sent, &random);
        declined += !check_decoding(type, &sent);
    }
    assert_in_range(declined, ROUNDS / 2, 3 * ROUNDS / 2);
}

TEST(an_input_with_its_fields_out_of_order_or_unknown_is_still_read) {
    static const uint8_t BYTES[] = {0x32, 8, 0x18, 5, 0x08, 7, 0x10, 4, 0x78, 1};
    spate_ClientMessage message;
    assert_true(sp_message_decode(spate_ClientMessage_fields, &message,
                                  (sp_bytes){BYTES, sizeof BYTES}, &(sp_error){0}));
    assert_int_equal(message.which_kind, spate_ClientMessage_input_tag);
    spate_Input input = message.kind.input;
    assert_true(input.sequence == 7 && input.x == 2 && input.y == -3);
}

TEST(a_copy_of_a_frame_is_the_same_message_whatever_it_replaces) {
    uint64_t random = 1;
    spate_ServerMessage copy = {.which_kind = spate_ServerMessage_frame_tag};
    for (int round = 0; round < ROUNDS; round++) {
        spate_ServerMessage message = any_frame(&random);
        spate_Frame *frame = &message.kind.frame;
        frame->projectiles_count = (pb_size_t)sp_random(&random, 4);
        frame->ground_effects_count = (pb_size_t)sp_random(&random, 4);
        for (int i = 0; i < 3; i++) {
            frame->projectiles[i].team = any_number(&random);
            frame->ground_effects[i].x = any_number(&random);
        }
        sp_frame_copy(&copy.kind.frame, frame);
        encoding expected = by_nanopb(spate_ServerMessage_fields, &message);
        encoding copied = by_nanopb(spate_ServerMessage_fields, &copy);
        assert_same(&copied, &expected);
    }
}

RUN_TESTS(CASE(a_copy_of_a_frame_is_the_same_message_whatever_it_replaces),
          CASE(inputs_and_frames_are_written_as_nanopb_writes_them),
          CASE(whatever_is_read_directly_means_what_it_means_to_nanopb),
          CASE(an_input_with_its_fields_out_of_order_or_unknown_is_still_read))
