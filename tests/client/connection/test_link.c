/* The client's link, against a server that the test plays. */
#include "client/connection/link.h"
#include "common/base/limits.h"
#include "common/wire/packet.h"
#include "tests/support/pictures.h"
#include "tests/support/test.h"

static void hear(sp_link *link, spate_ServerMessage message) {
    sp_packet *packet = sp_packet_of(&message);
    require(packet);
    sp_link_receive(link, (sp_bytes){packet->bytes, packet->size}, 0);
    sp_packet_release(packet);
}

#define HEAR(link, kind_name, ...)                                                        \
    hear(link, (spate_ServerMessage){.which_kind = spate_ServerMessage_##kind_name##_tag, \
                                     .kind.kind_name = {__VA_ARGS__}})
#define BYTES(text) \
    { (const uint8_t *)(text), sizeof(text) - 1 }

static spate_ClientMessage next_said(sp_link *link) {
    sp_framer framer = {.limit = SP_MAX_CLIENT_MESSAGE};
    sp_bytes output = sp_link_output(link);
    sp_bytes body;
    spate_ClientMessage message;
    require(sp_framer_next(&framer, &output, &body) == SP_FRAMER_MESSAGE);
    require(sp_message_decode(spate_ClientMessage_fields, &message, body, &(sp_error){0}));
    sp_link_sent(link, SP_PREFIX_BYTES + body.size);
    return message;
}

static void keep_last(void *context, const spate_ServerMessage *message) {
    *(spate_ServerMessage *)context = *message;
}

static void enter_room(sp_link *link, spate_ServerMessage *last) {
    sp_link_init(link, &(sp_link_config){.on_message = last ? keep_last : NULL, .context = last},
                 0);
    next_said(link);
    HEAR(link, welcome, .version = SP_PROTOCOL_VERSION);
    HEAR(link, joined, .member = 7);
    HEAR(link, map, .width = 4, .height = 2, .walls = BYTES("\x01\x07"));
}

static void assert_protocol_error(sp_link *link, const char *words) {
    assert_int_equal(link->state, SP_LINK_PROTOCOL_ERROR);
    assert_contains(link->close_reason.text, words);
    assert_false(sp_link_steer(link, 1, 1));
    sp_link_destroy(link);
}

TEST(a_link_says_hello_first_and_follows_the_conversation) {
    sp_link link;
    sp_link_init(&link, &(sp_link_config){.name = "Ada", .operator_token = "sesame"}, 0);
    sp_link_join(&link, &(spate_Join){.room = "den"});
    spate_ClientMessage said = next_said(&link);
    assert_int_equal(said.kind.hello.version, SP_PROTOCOL_VERSION);
    assert_string_equal(said.kind.hello.name, "Ada");
    assert_string_equal(said.kind.hello.operator_token, "sesame");
    said = next_said(&link);
    assert_string_equal(said.kind.join.room, "den");
    assert_int_equal(link.state, SP_LINK_HANDSHAKE);

    HEAR(&link, welcome, .version = SP_PROTOCOL_VERSION);
    assert_int_equal(link.state, SP_LINK_BROWSING);
    HEAR(&link, joined, .member = 7);
    assert_int_equal(link.state, SP_LINK_IN_ROOM);
    HEAR(&link, room, .seats_count = 2, .seats = {{.member = 3}, {.member = 7}});
    assert_int_equal(link.team, 1);
    HEAR(&link, room, .seats_count = 2, .seats = {{.member = 3}});
    assert_int_equal(link.team, -1);
    HEAR(&link, ping, .number = 41, .round_trip_ms = 12);
    assert_int_equal(next_said(&link).kind.pong.number, 41);
    assert_int_equal(link.round_trip_ms, 12);

    HEAR(&link, goodbye, .reason = spate_REASON_KICKED, .text = "Out.");
    sp_link_lose(&link, "The socket closed.");
    assert_int_equal(link.state, SP_LINK_DISCONNECTED);
    assert_int_equal(link.reason, spate_REASON_KICKED);
    assert_string_equal(link.close_reason.text, "Out.");
    sp_link_destroy(&link);
}

TEST(inputs_are_numbered_and_a_full_output_refuses_them_whole) {
    sp_link link;
    enter_room(&link, NULL);
    uint32_t sent = 0;
    while (sp_link_steer(&link, -5, 9))
        require(++sent < 10000);
    assert_int_equal(link.sequence, sent);
    for (uint32_t i = 1; i <= sent; i++) {
        spate_Input input = next_said(&link).kind.input;
        assert_true(input.sequence == i && input.x == -5 && input.y == 9);
    }
    assert_int_equal(sp_link_output(&link).size, 0);
    sp_link_destroy(&link);
}

TEST(a_server_that_is_silent_for_fifteen_seconds_is_lost) {
    sp_link link;
    enter_room(&link, NULL);
    sp_link_update(&link, 15 * SP_SECOND);
    assert_true(sp_link_is_open(&link));
    sp_link_update(&link, 16 * SP_SECOND);
    assert_int_equal(link.state, SP_LINK_LOST);
    assert_contains(link.close_reason.text, "silent");
    sp_link_destroy(&link);
}

TEST(while_one_message_takes_a_minute_to_arrive_neither_side_seems_silent) {
    sp_link link;
    enter_room(&link, NULL);
    sp_link_receive(&link, (sp_bytes)BYTES("\0\1\0\0"), 0);
    for (int second = 1; second <= 60; second++) {
        sp_link_receive(&link, (sp_bytes)BYTES("x"), second * SP_SECOND);
        sp_link_update(&link, (second + 1) * SP_SECOND);
        if (second % 3 == 0) {
            spate_ClientMessage said = next_said(&link);
            assert_int_equal(said.which_kind, spate_ClientMessage_pong_tag);
            assert_int_equal(said.kind.pong.number, 0);
        }
        assert_int_equal(sp_link_output(&link).size, 0);
    }
    assert_int_equal(link.state, SP_LINK_IN_ROOM);
    sp_link_destroy(&link);
}

TEST(an_unknown_kind_of_message_is_passed_over) {
    sp_link link;
    spate_ServerMessage last;
    enter_room(&link, &last);
    sp_link_receive(&link, (sp_bytes)BYTES("\0\0\0\x05\xfa\x7f\x02\x08\x01"), 0);
    assert_int_equal(link.state, SP_LINK_IN_ROOM);
    assert_int_equal(last.which_kind, spate_ServerMessage_map_tag);
    sp_link_destroy(&link);
}

TEST(text_from_a_server_cannot_work_a_terminal) {
    sp_link link;
    spate_ServerMessage last;
    enter_room(&link, &last);
    HEAR(&link, chat_line, .name = "Zoë", .text = "a\033[2Jb\xff");
    assert_string_equal(last.kind.chat_line.name, "Zoë");
    assert_string_equal(last.kind.chat_line.text, "a?[2Jb?");
    HEAR(&link, room, .seats_count = 2, .seats = {[1].name = "x\ry"});
    assert_string_equal(link.room.seats[1].name, "x?y");
    HEAR(&link, goodbye, .text = "\a");
    assert_string_equal(link.close_reason.text, "?");
    sp_link_destroy(&link);
}

TEST(a_link_keeps_the_map_and_the_picture) {
    sp_link link;
    enter_room(&link, NULL);
    assert_memory_equal(link.floor, "\0\1\1\1\1\1\1\1", 8);
    sp_snapshot example = example_snapshot();
    HEAR(&link, frame, .tick = 9, .detail = 1, .keyframe = true, .checksum = example.checksum,
         .picture = {example.bytes, example.size});
    assert_int_equal(link.frame.tick, 9);
    assert_memory_equal(link.view.picture.blocks, ((uint16_t[]){4, 4, 0, 12}), 8);
    HEAR(&link, frame, .tick = 11, .detail = spate_DETAIL_NONE);
    assert_null(link.view.picture.blocks);
    assert_true(sp_link_is_open(&link));
    sp_link_destroy(&link);
}

TEST(nonsense_from_a_server_ends_the_link_with_its_cause) {
    sp_link link;
    enter_room(&link, NULL);
    sp_link_receive(&link, (sp_bytes)BYTES("HTTP/1.1 400 Bad Request"), 0);
    assert_protocol_error(&link, "Is this a Spate server?");
    enter_room(&link, NULL);
    sp_link_receive(&link, (sp_bytes)BYTES("\0\0\0\x02\x0a\x7f"), 0);
    assert_protocol_error(&link, "malformed");
    enter_room(&link, NULL);
    HEAR(&link, map, .width = SP_MAX_MAP_SIDE + 1, .height = 1);
    assert_protocol_error(&link, "4097 by 1");
    enter_room(&link, NULL);
    HEAR(&link, map, .width = 4, .height = 2, .walls = BYTES("\x01\x08"));
    assert_protocol_error(&link, "do not fit");
    enter_room(&link, NULL);
    sp_snapshot example = example_snapshot();
    HEAR(&link, frame, .detail = 1, .keyframe = true, .checksum = example.checksum + 1,
         .picture = {example.bytes, example.size});
    assert_protocol_error(&link, "checksum");
}

RUN_TESTS(CASE(a_link_says_hello_first_and_follows_the_conversation),
          CASE(inputs_are_numbered_and_a_full_output_refuses_them_whole),
          CASE(a_server_that_is_silent_for_fifteen_seconds_is_lost),
          CASE(while_one_message_takes_a_minute_to_arrive_neither_side_seems_silent),
          CASE(an_unknown_kind_of_message_is_passed_over),
          CASE(text_from_a_server_cannot_work_a_terminal),
          CASE(a_link_keeps_the_map_and_the_picture),
          CASE(nonsense_from_a_server_ends_the_link_with_its_cause))
