/* The real server, through real sockets: TCP, WebSocket and HTTP on one port. */
#include "tests/support/peer.h"

#include <unistd.h>

#define YARD "--map", "pillars-320x240", "--teams", "2", "--bot", "chaser", "--particles", "2000"

static void join_main(peer *self, const program *server, bool websocket, bool play) {
    open_peer(self, server, websocket, NULL);
    SAY(self, join, .play = play, .detail = spate_DETAIL_1);
    PUMP_UNTIL(self, self->link.room.seats_count);
}

TEST(players_on_tcp_and_websocket_steer_in_one_match_and_get_one_result) {
    program server;
    start_server(&server, WORDS(YARD));
    static peer players[2];
    for (int i = 0; i < 2; i++) {
        join_main(&players[i], &server, i == 1, true);
        SAY(&players[i], ready, true);
        pump(&players[i]);
    }
    for (int i = 0; i < 2; i++) {
        peer *self = &players[i];
        PUMP_UNTIL(self, self->link.room.phase == spate_PHASE_PLAYING);
        sp_link_steer(&self->link, 20 + i, 30);
        const spate_Team *own = &self->link.frame.teams[i];
        PUMP_UNTIL(self, own->sequence == 1 && own->cursor_x == 20U + i && own->cursor_y == 30);
    }
    SAY(&players[1], leave, 0);
    expect_goodbye(&players[1], spate_REASON_LEFT, "Left");
    PUMP_UNTIL(&players[0], players[0].results);
    assert_int_equal(players[0].result.ending, spate_ENDING_FORFEIT);
    close_peer(&players[0]);
    stop_server(&server);
    assert_contains(server.err, "Ada 2 joins from 127.0.0.1");
    assert_contains(server.err, "\"ending\":\"forfeit\",\"winners\":[0]");
}

TEST(a_map_of_many_websocket_messages_arrives_whole) {
    enum { HEAD = 13, ROW = 1024 / 8 };
    static char posts[HEAD + 1024 * ROW] = "P4 1024 1024\n";
    for (size_t y = 0; y < 1024; y += 4)
        memset(posts + HEAD + y * ROW, 0x44, ROW);
    scratch folder = {0};
    program server;
    start_server(&server, WORDS("--map", write_scratch(&folder, "posts.pbm", posts, sizeof posts),
                                "--teams", "2"));
    static peer viewers[2];
    for (int i = 0; i < 2; i++) {
        join_main(&viewers[i], &server, i == 1, false);
        PUMP_UNTIL(&viewers[i], viewers[i].link.floor);
    }
    assert_memory_equal(viewers[0].link.floor, viewers[1].link.floor, (size_t)1024 * 1024);
    close_peer(&viewers[0]);
    close_peer(&viewers[1]);
    stop_server(&server);
    remove_scratch(&folder);
}

static void misbehave(const program *server, bool websocket, const char *bytes, size_t size,
                      spate_Reason reason, const char *words) {
    peer stranger;
    open_peer(&stranger, server, websocket, NULL);
    memcpy(stranger.link.output, bytes, size);
    stranger.link.output_size = size;
    expect_goodbye(&stranger, reason, words);
}

TEST(nonsense_gets_a_reason_on_either_transport_and_closes_only_that_connection) {
    program server;
    start_server(&server, WORDS(YARD, "--bots", "2"));
    peer viewer;
    join_main(&viewer, &server, false, false);
    static const char FLOOD[8000] = "\0\0\x20\0";
    for (int websocket = 0; websocket < 2; websocket++) {
        misbehave(&server, websocket, "\0\0\0\x04\x0a\x02\x08\x63", 8, spate_REASON_WRONG_VERSION,
                  "not 99");
        misbehave(&server, websocket, "\0\0\0\x02\x0a\x7f", 6, spate_REASON_MALFORMED, "malformed");
        misbehave(&server, websocket, FLOOD, sizeof FLOOD, spate_REASON_TOO_LARGE, "4,096");
    }
    char answer[1024];
    int stranger = open_socket(&server);
    write_socket(stranger, "HELO there\r\n", 12);
    read_to_end(stranger, answer, sizeof answer);
    assert_contains(answer, "HTTP/1.1 400");

    int frames = viewer.frames;
    PUMP_UNTIL(&viewer, viewer.frames > frames + 5);
    close_peer(&viewer);
    stop_server(&server);
}

TEST(http_is_served_on_the_games_port_and_origins_are_checked) {
    program server;
    start_server(&server, WORDS(YARD, "--allow-origin", "https://friend.test"));
    static http_reply reply;
    http_get(&server, "/no-such-page", &reply);
    assert_int_equal(reply.status, 404);
    static const char *const ORIGINS[][2] = {{"https://friend.test", "HTTP/1.1 101"},
                                             {"https://other.test", "HTTP/1.1 403"}};
    for (int i = 0; i < SP_COUNT(ORIGINS); i++) {
        int socket = open_socket(&server);
        dprintf(socket,
                "GET /ws HTTP/1.1\r\nHost: %s\r\nOrigin: %s\r\nUpgrade: websocket\r\n"
                "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n\x88\x80mask",
                server.address, ORIGINS[i][0]);
        read_to_end(socket, reply.text, sizeof reply.text);
        assert_contains(reply.text, ORIGINS[i][1]);
        if (i == 0) assert_contains(reply.text, "\r\n\r\n\x88\x02\x03\xe8");
    }
    stop_server(&server);
    assert_contains(server.err, "127.0.0.1 was turned away: A page from https://other.test");
}

TEST(a_handshake_that_is_trickled_or_never_comes_is_cut_off) {
    program server;
    start_server(&server, WORDS(YARD, "--handshake-time", "0.3"));
    char answer[64];
    assert_int_equal(read_to_end(open_socket(&server), answer, sizeof answer), 0);
    misbehave(&server, false, "\0\0", 2, spate_REASON_TIMED_OUT, "0.3 seconds");
    int socket = open_socket(&server);
    write_socket(socket, "GET / HTTP/1.1\r\nCookie: ", 24);
    char byte;
    WAIT_UNTIL((write_socket(socket, "a", 1), recv(socket, &byte, 1, MSG_DONTWAIT) >= 0));
    close(socket);
    stop_server(&server);
}

TEST(a_newcomer_past_a_cap_is_told_why_on_either_transport) {
    static const char *const CAPS[][2] = {
        {"--max-connections", "server has reached its limit of 1"},
        {"--max-per-address", "address has reached the limit"}};
    for (int i = 0; i < SP_COUNT(CAPS); i++) {
        program server;
        start_server(&server, WORDS(YARD, CAPS[i][0], "1"));
        peer first;
        join_main(&first, &server, false, false);
        for (int websocket = 0; websocket < 2; websocket++) {
            peer late;
            open_peer(&late, &server, websocket, NULL);
            expect_goodbye(&late, spate_REASON_SERVER_FULL, CAPS[i][1]);
        }
        SAY(&first, leave, 0);
        expect_goodbye(&first, spate_REASON_LEFT, "Left");
        join_main(&first, &server, true, false);
        close_peer(&first);
        stop_server(&server);
    }
}

TEST(clients_that_vanish_at_any_point_leave_no_descriptor_behind) {
    program server;
    start_server(&server, WORDS(YARD, "--bots", "2"));
    static peer viewer;
    join_main(&viewer, &server, false, false);
    int before = count_descriptors(&server);
    for (int i = 0; i < 24; i++) {
        static peer visitor;
        open_peer(&visitor, &server, i % 2, NULL);
        if (i % 3) SAY(&visitor, join, .play = i % 3 == 2);
        if (i % 3) pump(&visitor);
        struct linger reset = {.l_onoff = i % 4 < 2};
        setsockopt(visitor.socket, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
        close_peer(&visitor);
    }
    close_peer(&viewer);
    WAIT_UNTIL(count_descriptors(&server) < before);
    stop_server(&server);
}

static void assert_operator_has(const char *token, const char *const *arguments) {
    program server;
    start_server(&server, arguments);
    peer chief;
    open_peer(&chief, &server, false, "open sesamE");
    expect_goodbye(&chief, spate_REASON_WRONG_PASSWORD, "operator's token");
    open_peer(&chief, &server, false, token);
    SAY(&chief, join, .play = false);
    SAY(&chief, start, 0);
    PUMP_UNTIL(&chief, chief.frames);
    close_peer(&chief);
    stop_server(&server);
    assert_true(!strstr(server.err, "sesam") && !strstr(server.out, "sesam"));
}

TEST(the_operators_token_comes_from_a_file_or_a_variable) {
    scratch folder = {0};
    static const char SAVED[] = "\xef\xbb\xbfopen sesame\r\n";
    const char *path = write_scratch(&folder, "token", SAVED, sizeof SAVED - 1);
    assert_operator_has("open sesame", WORDS(YARD, "--operator-token-file", path));
    write_scratch(&folder, "token", "\"open sesame\" \r\n", 16);
    assert_operator_has("open sesame", WORDS(YARD, "--operator-token-file", path));
    write_scratch(&folder, "token", "short", 5);
    assert_fails(WORDS("serve", "--listen", "127.0.0.1:0", "--operator-token-file", path), 2,
                 "8 to 127 bytes");
    remove_scratch(&folder);
    setenv("SPATE_OPERATOR_TOKEN", "another sesame", 1);
    assert_operator_has("another sesame", WORDS(YARD));
    setenv("SPATE_OPERATOR_TOKEN", "\"quoted sesame\"\r", 1);
    assert_operator_has("quoted sesame", WORDS(YARD));
    unsetenv("SPATE_OPERATOR_TOKEN");
}

TEST(a_port_that_is_in_use_is_status_1_with_the_cure) {
    program server;
    start_server(&server, WORDS(YARD));
    assert_fails(WORDS("serve", "--listen", server.address), 1, "--listen");
    stop_server(&server);
    assert_contains(server.out, "--public");
}

TEST(public_listens_on_every_interface_and_prints_the_link_with_a_qr_code) {
    program server;
    start_server(&server, WORDS(YARD, "--public"));
    assert_contains(server.address, "0.0.0.0:");
    static http_reply page;
    http_get(&server, "/", &page);
    stop_server(&server);
    assert_contains(server.out, strchr(server.address, ':'));
    if (page.status != 200) return; /* built without the web client, so there is no link */
    assert_contains(server.out, "  http://");
    assert_contains(server.out, "██ ▄▄▄▄▄ █"); /* the top of a finder pattern */
}

TEST(a_flood_of_websocket_pings_ends_the_connection) {
    static const uint8_t PING[6] = {0x89, 0x80};
    static uint8_t pings[1000][sizeof PING];
    for (int i = 0; i < SP_COUNT(pings); i++)
        memcpy(pings[i], PING, sizeof PING);
    program server;
    start_server(&server, WORDS(YARD));
    static peer pest;
    open_peer(&pest, &server, true, NULL);
    PUMP_UNTIL(&pest, pest.link.state != SP_LINK_HANDSHAKE);
    for (int i = 0; i < 100; i++)
        write_socket(pest.socket, pings, sizeof pings);
    WAIT_UNTIL(program_said(&server, "was turned away"));
    assert_true(program_said(&server, "2,000 packets or WebSocket frames a second"));
    close_peer(&pest);
    stop_server(&server);
}

RUN_TESTS(CASE(players_on_tcp_and_websocket_steer_in_one_match_and_get_one_result),
          CASE(a_map_of_many_websocket_messages_arrives_whole),
          CASE(nonsense_gets_a_reason_on_either_transport_and_closes_only_that_connection),
          CASE(http_is_served_on_the_games_port_and_origins_are_checked),
          CASE(a_handshake_that_is_trickled_or_never_comes_is_cut_off),
          CASE(a_newcomer_past_a_cap_is_told_why_on_either_transport),
          CASE(clients_that_vanish_at_any_point_leave_no_descriptor_behind),
          CASE(the_operators_token_comes_from_a_file_or_a_variable),
          CASE(a_port_that_is_in_use_is_status_1_with_the_cure),
          CASE(public_listens_on_every_interface_and_prints_the_link_with_a_qr_code),
          CASE(a_flood_of_websocket_pings_ends_the_connection))
