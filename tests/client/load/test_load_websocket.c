/* The client's WebSocket, against the server's. */
#include "client/connection/websocket_client.h"
#include "common/websocket/websocket.h"
#include "tests/support/test.h"

static sp_link client;

/* Returns the WebSocket, having sent its request, and the key that a server must answer with. */
static sp_websocket_client *request(char accept[SP_WEBSOCKET_ACCEPT_BYTES]) {
    sp_link_init(&client, &(sp_link_config){0}, 0);
    sp_websocket_client *websocket =
        sp_websocket_client_create(&client, &(sp_endpoint){"::1", "80"});
    require(websocket);
    sp_bytes output = sp_websocket_client_output(websocket);
    char text[512];
    snprintf(text, sizeof text, "%.*s", (int)output.size, (const char *)output.data);
    sp_websocket_client_sent(websocket, output.size);
    assert_contains(text, "Host: [::1]:80\r\n");
    char key[32];
    require(sscanf(strstr(text, "Key: "), "Key: %31s", key) == 1 &&
            sp_websocket_accept(key, accept));
    assert_int_equal(sp_websocket_client_output(websocket).size, 0);
    return websocket;
}

static void trickle(sp_websocket_client *websocket, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        sp_websocket_client_receive(websocket, (sp_bytes){(const uint8_t *)bytes + i, 1}, 0);
}

static sp_websocket_client *open_websocket(void) {
    char accept[SP_WEBSOCKET_ACCEPT_BYTES];
    sp_websocket_client *websocket = request(accept);
    char response[200];
    int size = snprintf(response, sizeof response,
                        "HTTP/1.1 101 Fine\r\nsec-websocket-accept: %s\r\n\r\n", accept);
    trickle(websocket, response, (size_t)size);
    return websocket;
}

static void close_websocket(sp_websocket_client *websocket) {
    sp_websocket_client_destroy(websocket);
    sp_link_destroy(&client);
}

TEST(messages_pass_both_ways_however_they_are_cut) {
    sp_websocket_client *websocket = open_websocket();
    /* A welcome in two fragments, with a ping between them. */
    static const char FRAMES[] = "\x02\x03\0\0\0"
                                 "\x89\x02hi"
                                 "\x80\x03\x02\x0a\0";
    trickle(websocket, FRAMES, sizeof FRAMES - 1);
    assert_int_equal(client.state, SP_LINK_BROWSING);

    uint8_t hello[64];
    size_t size = sp_link_output(&client).size;
    require(size <= sizeof hello);
    memcpy(hello, sp_link_output(&client).data, size);
    sp_bytes output = sp_websocket_client_output(websocket);
    assert_memory_equal(output.data, "\x8a\x82", 2);
    assert_int_equal(output.data[6] ^ output.data[2], 'h');
    sp_websocket *server = sp_websocket_create();
    sp_bytes data;
    assert_int_equal(sp_websocket_next(server, &output, &data), SP_WEBSOCKET_DATA);
    assert_int_equal(data.size, 0); /* the pong */
    assert_int_equal(sp_websocket_next(server, &output, &data), SP_WEBSOCKET_DATA);
    assert_int_equal(data.size, size);
    assert_memory_equal(data.data, hello, size);
    sp_websocket_destroy(server);
    close_websocket(websocket);
}

TEST(a_refusal_or_a_wrong_key_ends_the_link_with_the_servers_words) {
    static const char *const RESPONSES[][2] = {
        {"HTTP/1.1 404 Not\033Found\r\n\r\n", "HTTP/1.1 404 Not?Found"},
        {"HTTP/1.1 101 Fine\r\nSec-WebSocket-Accept: AAAA\r\n\r\n", "opened no WebSocket"},
        {"endless", "endlessendless"}};
    for (int i = 0; i < SP_COUNT(RESPONSES); i++) {
        char accept[SP_WEBSOCKET_ACCEPT_BYTES];
        sp_websocket_client *websocket = request(accept);
        for (int times = 0; times < 1000; times++)
            trickle(websocket, RESPONSES[i][0], strlen(RESPONSES[i][0]));
        assert_contains(client.close_reason.text, RESPONSES[i][1]);
        close_websocket(websocket);
    }
}

TEST(frames_that_break_the_rules_end_the_link) {
    static const char *const FRAMES[] = {"\x81\x01x", "\x82\x81maskx", "\xc2\x01x",
                                         "\x88\x02\x03\xe8", "\x89\x7e\x01\x01x"};
    for (int i = 0; i < SP_COUNT(FRAMES); i++) {
        sp_websocket_client *websocket = open_websocket();
        trickle(websocket, FRAMES[i], strlen(FRAMES[i]));
        assert_int_equal(client.state, SP_LINK_LOST);
        close_websocket(websocket);
    }
}

RUN_TESTS(CASE(messages_pass_both_ways_however_they_are_cut),
          CASE(a_refusal_or_a_wrong_key_ends_the_link_with_the_servers_words),
          CASE(frames_that_break_the_rules_end_the_link))
