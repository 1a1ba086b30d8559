/* The real server's sockets that carry no game: spare ones, refused ones and downloads. */
#include "server/net/socket.h"
#include "tests/support/peer.h"

#include <signal.h>
#include <unistd.h>

#define YARD "--map", "pillars-320x240", "--teams", "2", "--bot", "chaser", "--particles", "2000"

static http_reply reply;

TEST(a_socket_that_has_sent_nothing_gets_no_bytes_from_a_server_that_is_full_or_stops) {
    program server;
    start_server(&server, WORDS(YARD, "--max-connections", "1", "--handshake-time", "999"));
    int admitted = open_socket(&server);
    int refused = open_socket(&server);
    int half_closed = open_socket(&server);
    int reused = open_socket(&server);
    shutdown(half_closed, SHUT_WR);
    assert_int_equal(read_to_end(half_closed, reply.text, sizeof reply.text), 0);
    dprintf(reused, "GET /healthz HTTP/1.1\r\n\r\n");
    read_to_end(reused, reply.text, sizeof reply.text);
    assert_memory_equal(reply.text, "HTTP/1.1 200", 12);
    stop_server(&server);
    assert_int_equal(read_to_end(admitted, reply.text, sizeof reply.text), 0);
    assert_int_equal(read_to_end(refused, reply.text, sizeof reply.text), 0);
}

TEST(a_server_that_stops_still_answers_whoever_has_just_connected) {
    program server;
    start_server(&server, WORDS(YARD, "--handshake-time", "999"));
    int browser = open_socket(&server);
    static peer newcomer;
    static peer witness;
    open_peer(&newcomer, &server, false, NULL);
    open_peer(&witness, &server, false, NULL);
    PUMP_UNTIL(&witness, witness.link.state == SP_LINK_BROWSING);
    kill(server.pid, SIGINT);
    expect_goodbye(&witness, spate_REASON_SHUTTING_DOWN, "shutting down");
    dprintf(browser, "GET /healthz HTTP/1.1\r\n\r\n");
    expect_goodbye(&newcomer, spate_REASON_SHUTTING_DOWN, "shutting down");
    read_to_end(browser, reply.text, sizeof reply.text);
    assert_contains(reply.text, "HTTP/1.1 503");
    finish_program(&server);
    assert_int_equal(server.status, 0);
}

TEST(a_flood_of_sockets_from_one_address_takes_few_descriptors) {
    program server;
    start_server(&server, WORDS(YARD, "--max-per-address", "2"));
    int before = count_descriptors(&server);
    int flood[200];
    for (int i = 0; i < SP_COUNT(flood); i++)
        flood[i] = open_socket_from(&server, "127.0.0.2");
    http_get(&server, "/healthz", &reply);
    assert_true(count_descriptors(&server) <= before + 16);
    for (int i = 0; i < SP_COUNT(flood); i++)
        close(flood[i]);
    stop_server(&server);
}

TEST(refusals_of_a_strange_name_are_logged_but_do_not_fill_the_log) {
    enum { REQUESTS = 40 };
    program server;
    start_server(&server, WORDS(YARD));
    for (int i = 0; i < REQUESTS; i++) {
        int socket = open_socket(&server);
        dprintf(socket, "GET /metrics HTTP/1.1\r\nHost: rebound.test\r\n\r\n");
        read_to_end(socket, reply.text, sizeof reply.text);
        assert_contains(reply.text, "HTTP/1.1 403");
    }
    stop_server(&server);
    int lines = 0;
    for (const char *at = server.err; (at = strstr(at, "name rebound.test")); at++)
        lines++;
    assert_in_range(lines, 1, REQUESTS / 2);
}

/* Asks through a trusted proxy, and reads no more than the status. */
static int start_download(const program *server, const char *client, int *socket) {
    *socket = open_socket(server);
    dprintf(*socket, "GET /recordings/big.spate HTTP/1.1\r\nX-Forwarded-For: %s\r\n\r\n", client);
    char head[13] = "";
    require(recv(*socket, head, sizeof head - 1, MSG_WAITALL) == sizeof head - 1);
    return (int)strtol(head + strlen("HTTP/1.1 "), NULL, 10);
}

static bool can_download(const program *server, const char *client) {
    int socket;
    int status = start_download(server, client, &socket);
    close(socket);
    return status == 200;
}

TEST(one_address_gets_only_its_share_of_the_downloads) {
    scratch folder = {0};
    program server;
    run_program(&server, WORDS("sim", "--map", "pillars-320x240", "--time-limit", "1", "--record",
                               scratch_path(&folder, "big.spate")));
    require(server.status == 0 && truncate(folder.path, 32 << 20) == 0);
    start_server(&server, WORDS(YARD, "--record", folder.folder, "--trusted-proxy", "127.0.0.1"));
    WAIT_UNTIL(can_download(&server, "192.0.2.1"));

    int sockets[SP_MAX_DOWNLOADS_PER_ADDRESS + 1];
    for (int i = 0; i < SP_COUNT(sockets); i++)
        assert_int_equal(start_download(&server, "192.0.2.2", &sockets[i]),
                         i < SP_MAX_DOWNLOADS_PER_ADDRESS ? 200 : 429);
    assert_true(can_download(&server, "192.0.2.3"));
    for (int i = 0; i < SP_COUNT(sockets); i++)
        close(sockets[i]);
    WAIT_UNTIL(can_download(&server, "192.0.2.2"));
    stop_server(&server);
    remove_scratch(&folder);
}

RUN_TESTS(CASE(a_socket_that_has_sent_nothing_gets_no_bytes_from_a_server_that_is_full_or_stops),
          CASE(a_server_that_stops_still_answers_whoever_has_just_connected),
          CASE(a_flood_of_sockets_from_one_address_takes_few_descriptors),
          CASE(refusals_of_a_strange_name_are_logged_but_do_not_fill_the_log),
          CASE(one_address_gets_only_its_share_of_the_downloads))
