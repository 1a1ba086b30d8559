/* Real sockets on a fake clock: neither end gives up on bytes that are still on their way. */
#include "client/connection/transport.h"
#include "server/net/address.h"
#include "server/net/socket.h"
#include "tests/support/party.h"
#include "tests/support/peer.h"

#include <unistd.h>

static sp_time fake_time;

static sp_time read_fake_time(void) {
    return fake_time;
}

static void on_connection(uv_stream_t *listener, int status) {
    require(status == 0);
    if (listener->data) sp_sockets_accept(listener->data, listener);
}

static void start_listening(uv_loop_t *loop, uv_tcp_t *listener, void *sockets, program *server) {
    struct sockaddr_storage address;
    require(uv_loop_init(loop) == 0 && uv_tcp_init(loop, listener) == 0);
    listener->data = sockets;
    uv_ip4_addr("127.0.0.1", 0, (struct sockaddr_in *)&address);
    require(uv_tcp_bind(listener, (struct sockaddr *)&address, 0) == 0 &&
            uv_listen((uv_stream_t *)listener, 1, on_connection) == 0);
    uv_tcp_getsockname(listener, (struct sockaddr *)&address, &(int){sizeof address});
    snprintf(server->address, sizeof server->address, "127.0.0.1:%d", sp_address_port(&address));
}

static void finish_loop(uv_loop_t *loop, uv_tcp_t *listener) {
    uv_close((uv_handle_t *)listener, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(loop), 0);
}

TEST(a_response_lasts_while_its_client_reads_and_no_longer) {
    static uint8_t large[32 << 20];
    static sp_sockets sockets;
    const sp_embedded files[] = {{"index.html", large, sizeof large}, {0}};
    rig *world = rig_create();
    world->services.close = sp_socket_close;
    rig_start(world);
    sp_stoppage_clock clock = {.source = read_fake_time, .due = SP_NEVER};
    sockets = (sp_sockets){.lobby = world->lobby,
                           .routes = world->routes,
                           .site.files = files,
                           .limits = world->config.limits,
                           .clock = &clock};
    sp_sockets_init(&sockets, SP_MAX_LINGERING, 1);
    uv_loop_t loop;
    uv_tcp_t listener;
    program server;
    start_listening(&loop, &listener, &sockets, &server);

    int browser = open_socket(&server);
    setsockopt(browser, SOL_SOCKET, SO_RCVBUF, &(int){1 << 16}, sizeof(int));
    dprintf(browser, "GET / HTTP/1.1\r\n\r\n");
    WAIT_UNTIL((uv_run(&loop, UV_RUN_NOWAIT), sockets.lingering.count));
    for (int minute = 0; minute < 3; minute++) {
        for (ssize_t got = 0; got < 1 << 20;) {
            static char bytes[1 << 16];
            uv_run(&loop, UV_RUN_NOWAIT);
            ssize_t size = recv(browser, bytes, sizeof bytes, MSG_DONTWAIT);
            require(size != 0);
            if (size > 0) got += size;
        }
        sp_sockets_sweep(&sockets, fake_time += 60 * SP_SECOND);
        assert_int_equal(sockets.lingering.count, 1);
    }
    sp_sockets_sweep(&sockets, fake_time += 60 * SP_SECOND);
    assert_int_equal(sockets.lingering.count, 0);
    close(browser);
    finish_loop(&loop, &listener);
    rig_destroy(world);
}

TEST(a_client_that_was_stopped_reads_what_waits_before_it_calls_the_server_silent) {
    uv_loop_t loop;
    uv_tcp_t listener;
    uv_tcp_t accepted;
    program server;
    start_listening(&loop, &listener, NULL, &server);
    sp_endpoint endpoint;
    require(sp_endpoint_parse(&endpoint, server.address, &(sp_error){""}));
    static sp_link link;
    sp_transport dial;
    sp_link_init(&link, &(sp_link_config){0}, sp_clock_now());
    sp_transport_open(&dial, &loop, &endpoint, &link);
    uv_tcp_init(&loop, &accepted);
    WAIT_UNTIL(
        (uv_run(&loop, UV_RUN_NOWAIT),
         dial.connected && uv_accept((uv_stream_t *)&listener, (uv_stream_t *)&accepted) == 0));

    uv_os_fd_t descriptor;
    require(uv_fileno((uv_handle_t *)&dial.tcp, &descriptor) == 0);
    require(uv_try_write((uv_stream_t *)&accepted, &(uv_buf_t){"", 1}, 1) == 1);
    WAIT_UNTIL(recv(descriptor, &(char){0}, 1, MSG_PEEK) == 1);
    sp_transport_update(&dial, sp_clock_now() + 60 * SP_SECOND);
    assert_true(sp_link_is_open(&link));
    WAIT_UNTIL((uv_run(&loop, UV_RUN_NOWAIT), dial.bytes_received));
    sp_transport_update(&dial, sp_clock_now() + 60 * SP_SECOND);
    assert_contains(link.close_reason.text, "silent");
    uv_close((uv_handle_t *)&accepted, NULL);
    finish_loop(&loop, &listener);
    sp_link_destroy(&link);
}

RUN_TESTS(CASE(a_response_lasts_while_its_client_reads_and_no_longer),
          CASE(a_client_that_was_stopped_reads_what_waits_before_it_calls_the_server_silent))
