/* The real `spate` serves the browser client, whole. */
#include "tests/support/peer.h"
#include "tests/support/test.h"

/* Requires status 200. An `http_reply` is too small for the WebAssembly. */
static sp_bytes fetch(const program *server, const char *path) {
    static char reply[1 << 22];
    int socket = open_socket(server);
    dprintf(socket, "GET %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n", path,
            server->address);
    size_t size = read_to_end(socket, reply, sizeof reply);
    if (strncmp(reply, "HTTP/1.1 200", 12) != 0) fail_msg("%s gives %.12s", path, reply);
    const char *gap = strstr(reply, "\r\n\r\n");
    require(gap);
    return (sp_bytes){(const uint8_t *)gap + 4, size - (size_t)(gap + 4 - reply)};
}

TEST(the_page_and_all_that_it_loads_are_served) {
    static const char *const FILES[][2] = {
        {"/", "spate.js"},           {"/", "spate.css"},       {"/icon.svg", "<svg"},
        {"/spate.js", "scene.wasm"}, {"/spate.css", "color:"}, {"/scene.wasm", "sp_scene_create"}};
    program server;
    start_server(&server, WORDS("--map", "open-320x240"));
    for (int i = 0; i < SP_COUNT(FILES); i++) {
        sp_bytes body = fetch(&server, FILES[i][0]);
        if (!memmem(body.data, body.size, FILES[i][1], strlen(FILES[i][1])))
            fail_msg("%s lacks \"%s\"", FILES[i][0], FILES[i][1]);
    }
    assert_memory_equal(fetch(&server, "/scene.wasm").data, "\0asm", 4);
    stop_server(&server);
}

RUN_TESTS(CASE(the_page_and_all_that_it_loads_are_served))
