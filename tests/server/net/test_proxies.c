/* Forwarded addresses: whose are believed, and that the limits and the log follow them. */
#include "server/net/proxies.h"
#include "tests/support/peer.h"

#include <unistd.h>

static sp_address client_of(const char *trusted, const char *forwarded) {
    sp_proxies proxies;
    sp_error error;
    require(sp_proxies_parse(&proxies, trusted, &error));
    return sp_proxies_client(&proxies, &(sp_address){.text = "the proxy"}, forwarded);
}

TEST(the_client_is_the_last_hop_that_is_not_trusted) {
    static const char *const CASES[][3] = {
        {"10.0.0.1", "192.0.2.1", "192.0.2.1"},
        {"10.0.0.1", "198.51.100.9, 192.0.2.1", "192.0.2.1"},
        {" 10.0.0.0/8 ,::1,", "198.51.100.9,192.0.2.1 ,\t10.9.9.9, ::1", "192.0.2.1"},
        {"10.0.0.0/9", "192.0.2.1, 10.128.0.0, 10.127.255.255", "10.128.0.0"},
        {"2001:db8::/33", "192.0.2.1, 2001:db8:8000::1, 2001:DB8:7fff::1", "2001:db8:8000::1"},
        {"0.0.0.0/0", "192.0.2.1, 2001:db8::1, 192.0.2.2", "2001:db8::1"},
        {"10.0.0.0/8", "10.0.0.2, 10.0.0.3", "10.0.0.2"},
        {"10.0.0.1", "192.0.2.1:4711, ::ffff:10.0.0.1", "192.0.2.1"},
        {"10.0.0.1", "[2001:db8::1]:4711", "2001:db8::1"},
        {"10.0.0.0/8", "192.0.2.1, unknown, 10.0.0.2", "10.0.0.2"},
        {"10.0.0.1", "192.0.2.1, \033[2J", "the proxy"},
        {"10.0.0.1", " , ", "the proxy"},
        {"10.0.0.1", "", "the proxy"}};
    for (int i = 0; i < SP_COUNT(CASES); i++) {
        sp_address client = client_of(CASES[i][0], CASES[i][1]);
        assert_string_equal(client.text, CASES[i][2]);
    }
    assert_false(client_of("10.0.0.1", "127.0.0.1").loopback);
}

TEST(a_bad_list_is_refused_by_name) {
    static const char *const BAD[] = {"localhost", "10.0.0.1:80", "10.0.0.0/33", "10.0.0.0/",
                                      "::/129",    "10.0.0.0/-1", "10.0.0.0/8x", "*"};
    for (int i = 0; i < SP_COUNT(BAD); i++)
        assert_fails(WORDS("serve", "--check", "--trusted-proxy", BAD[i]), 2, BAD[i]);
    char many[4 * (SP_MAX_PROXIES + 1) + 1] = "";
    for (int i = 0; i <= SP_MAX_PROXIES; i++)
        snprintf(many + strlen(many), 5, "::1,");
    assert_fails(WORDS("serve", "--check", "--trusted-proxy", many), 2, "at most 64");
}

/* Connects as a proxy does. `forwarded` may go on to further lines of the head. */
static void arrive(peer *self, const program *server, const char *forwarded, const char *token) {
    open_peer(self, server, false, token);
    self->websocket = true;
    dprintf(self->socket,
            "GET /ws HTTP/1.1\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nX-Forwarded-For: %s\r\n\r\n",
            forwarded);
    char head[512] = "";
    for (size_t size = 0; !strstr(head, "\r\n\r\n"); size++)
        require(size < sizeof head - 1 && read(self->socket, head + size, 1) == 1);
}

static void enter(peer *self, const program *server, const char *forwarded) {
    arrive(self, server, forwarded, NULL);
    SAY(self, join, .play = false);
    PUMP_UNTIL(self, self->link.room.name[0]);
}

static void expect_no_room(const program *server, const char *forwarded) {
    peer late;
    arrive(&late, server, forwarded, NULL);
    expect_goodbye(&late, spate_REASON_SERVER_FULL, "Your address has reached the limit of 1");
}

TEST(each_client_of_a_trusted_proxy_has_its_own_limit) {
    program server;
    peer first;
    peer second;
    start_server(&server, WORDS("--trusted-proxy", "127.0.0.1", "--max-per-address", "1"));
    enter(&first, &server, "192.0.2.1");
    enter(&second, &server, "192.0.2.2");
    expect_no_room(&server, "192.0.2.1");
    expect_no_room(&server, "192.0.2.3\r\nAccept: */*\r\nx-forwarded-for: 192.0.2.1");
    char long_list[4096] = "";
    for (int i = 0; i < 300; i++)
        snprintf(long_list + strlen(long_list), 16, i < 299 ? "192.0.2.3, " : "192.0.2.2");
    expect_no_room(&server, long_list);

    close_peer(&first);
    WAIT_UNTIL(program_said(&server, "is gone"));
    enter(&first, &server, "192.0.2.1");
    close_peer(&first);
    close_peer(&second);
    stop_server(&server);
    assert_contains(server.err, "192.0.2.1 was turned away");
    assert_contains(server.err, "from 192.0.2.2");
    assert_null(strstr(server.err, "127.0.0.1"));
}

TEST(a_proxy_that_names_nobody_has_the_usual_limit) {
    program server;
    peer first;
    peer raw;
    start_server(&server, WORDS("--trusted-proxy", "127.0.0.1", "--max-per-address", "1"));
    enter(&first, &server, "unknown");
    open_peer(&raw, &server, false, NULL);
    expect_goodbye(&raw, spate_REASON_SERVER_FULL, "Your address");
    close_peer(&first);
    stop_server(&server);
}

TEST(nobody_else_is_believed) {
    static const char *const TRUSTED[] = {"", "127.0.0.2, ::1"};
    for (int i = 0; i < SP_COUNT(TRUSTED); i++) {
        program server;
        peer first;
        start_server(&server, WORDS("--trusted-proxy", TRUSTED[i], "--max-per-address", "1"));
        enter(&first, &server, "192.0.2.1");
        expect_no_room(&server, "192.0.2.2");
        close_peer(&first);
        stop_server(&server);
        assert_null(strstr(server.err, "192.0.2."));
    }
}

TEST(wrong_guesses_slow_only_the_client_that_made_them) {
    program server;
    peer guest;
    setenv("SPATE_OPERATOR_TOKEN", "open sesame", 1);
    start_server(&server, WORDS("--trusted-proxy", "127.0.0.0/8"));
    for (bool slowed = false; !slowed; close_peer(&guest)) {
        arrive(&guest, &server, "192.0.2.1", "open barley");
        while (pump(&guest))
            continue;
        slowed = guest.link.reason == spate_REASON_TOO_FAST;
        require(slowed || guest.link.reason == spate_REASON_WRONG_PASSWORD);
    }
    arrive(&guest, &server, "192.0.2.2", "open sesame");
    SAY(&guest, join, .play = false);
    PUMP_UNTIL(&guest, guest.link.room.name[0]);
    close_peer(&guest);
    stop_server(&server);
}

TEST(a_server_with_an_arena_lets_a_hall_in_from_one_address) {
    program server;
    static peer hall[40];
    start_server(&server, WORDS("--trusted-proxy", "127.0.0.1", "--arena", "--teams", "2", "--bots",
                                "0", "--map", "open-320x240"));
    for (int i = 0; i < SP_COUNT(hall); i++)
        enter(&hall[i], &server, "192.0.2.1");
    for (int i = 0; i < SP_COUNT(hall); i++)
        close_peer(&hall[i]);
    stop_server(&server);
    assert_null(strstr(server.err, "turned away"));
}

RUN_TESTS(CASE(a_server_with_an_arena_lets_a_hall_in_from_one_address),
          CASE(the_client_is_the_last_hop_that_is_not_trusted), CASE(a_bad_list_is_refused_by_name),
          CASE(each_client_of_a_trusted_proxy_has_its_own_limit),
          CASE(a_proxy_that_names_nobody_has_the_usual_limit), CASE(nobody_else_is_believed),
          CASE(wrong_guesses_slow_only_the_client_that_made_them))
