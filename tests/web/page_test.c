/* The real `spate` serves the browser client, whole. */
#include "tests/support/peer.h"
#include "tests/support/test.h"

TEST(the_page_and_all_that_it_loads_are_served) {
    static const char *const FILES[][2] = {
        {"/", "spate.js"},           {"/", "spate.css"},       {"/icon.svg", "<svg"},
        {"/spate.js", "scene.wasm"}, {"/spate.css", "color:"}, {"/scene.wasm", "sp_scene_create"}};
    static http_reply reply;
    program server;
    start_server(&server, WORDS("--map", "open-320x240"));
    for (int i = 0; i < SP_COUNT(FILES); i++) {
        http_get(&server, FILES[i][0], &reply);
        if (reply.status != 200) fail_msg("%s gives %d", FILES[i][0], reply.status);
        if (!memmem(reply.body, reply.body_size, FILES[i][1], strlen(FILES[i][1])))
            fail_msg("%s lacks \"%s\"", FILES[i][0], FILES[i][1]);
    }
    assert_memory_equal(reply.body, "\0asm", 4);
    stop_server(&server);
}

RUN_TESTS(CASE(the_page_and_all_that_it_loads_are_served))
