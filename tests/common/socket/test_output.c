#include "common/socket/output.h"
#include "tests/support/certificate.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

#include <signal.h>

enum { BODY_BYTES = 1 << 20, WRITES = 3 };

/* Two ends of a socket pair, of which the first is the server's. */
typedef struct {
    uv_loop_t loop;
    uv_pipe_t pipes[2];
    sp_output ends[2];
    sp_packet *body;
    int done, cancelled;
    bool ended, closed;
    size_t size;
    uint8_t received[WRITES * (BODY_BYTES + 1)];
} pair;

static void read_end(pair *both, int end) {
    uint8_t bytes[5000];
    uint8_t buffer[SP_TLS_RECORD_BYTES];
    uv_os_fd_t descriptor;
    require(uv_fileno((uv_handle_t *)&both->pipes[end], &descriptor) == 0);
    ssize_t size = recv(descriptor, bytes, sizeof bytes, MSG_DONTWAIT);
    sp_bytes input = {bytes, size > 0 ? (size_t)size : 0};
    sp_bytes plain;
    sp_error error;
    sp_tls_status status;
    while ((status = sp_tls_read(both->ends[end].tls, &input, buffer, &plain, &error)) ==
           SP_TLS_DATA) {
        require(both->size + plain.size <= sizeof both->received);
        memcpy(both->received + both->size, plain.data, plain.size);
        both->size += plain.size;
    }
    require(status != SP_TLS_FAILED);
    both->closed |= status == SP_TLS_CLOSED;
    uv_run(&both->loop, UV_RUN_NOWAIT);
}

static void count_done(void *context, int status) {
    pair *both = context;
    both->done += status == 0;
    both->cancelled += status < 0;
}

static void note_end(void *context, int status) {
    ((pair *)context)->ended = status == 0;
}

/* Shakes hands, and has the server write far more than the socket takes. */
static pair *open_clogged_pair(void) {
    signal(SIGPIPE, SIG_IGN);
    pair *both = calloc(1, sizeof *both);
    uv_os_sock_t sockets[2];
    require(both && uv_loop_init(&both->loop) == 0 &&
            uv_socketpair(SOCK_STREAM, 0, sockets, 0, 0) == 0);
    scratch place = {0};
    const char *file = scratch_path(&place, "both.pem");
    write_certificate(file, "DNS:game.test", 1);
    for (int i = 0; i < 2; i++) {
        sp_error error;
        sp_tls_context *context = i ? sp_tls_context_for_client(file, &error)
                                    : sp_tls_context_for_server(file, file, &error);
        uv_pipe_init(&both->loop, &both->pipes[i], 0);
        require(context && uv_pipe_open(&both->pipes[i], sockets[i]) == 0);
        sp_output_init(&both->ends[i], (uv_stream_t *)&both->pipes[i]);
        require(sp_output_start_tls(&both->ends[i], context, i ? "game.test" : NULL));
        sp_tls_context_destroy(context);
    }
    remove_scratch(&place);
    for (int turn = 0; !sp_tls_is_ready(both->ends[0].tls); turn++)
        read_end(both, turn % 2);

    both->body = sp_packet_create(BODY_BYTES);
    require(both->body);
    for (int i = 0; i < BODY_BYTES; i++)
        both->body->bytes[i] = (uint8_t)(i % 251);
    for (int i = 0; i < WRITES; i++) {
        uint8_t head = (uint8_t)i;
        sp_write write = {
            {&head, 1}, {both->body->bytes, BODY_BYTES}, both->body, count_done, both};
        assert_int_equal(sp_output_write(&both->ends[0], write), SP_WRITE_WAITING);
    }
    return both;
}

static void close_pair(pair *both) {
    for (int i = 0; i < 2; i++)
        uv_close((uv_handle_t *)&both->pipes[i], NULL);
    uv_run(&both->loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&both->loop), 0);
    for (int i = 0; i < 2; i++)
        sp_output_destroy(&both->ends[i]);
    assert_int_equal(both->body->references, 1);
    assert_int_equal(both->done + both->cancelled, WRITES);
    sp_packet_release(both->body);
    free(both);
}

TEST(a_slow_reader_gets_all_in_order_and_then_the_end_and_one_record_waits_at_a_time) {
    pair *both = open_clogged_pair();
    assert_true(sp_output_unsent(&both->ends[0]) > (size_t)2 * BODY_BYTES);
    sp_output_end(&both->ends[0], note_end, both);
    while (!both->closed) {
        assert_true(uv_stream_get_write_queue_size(both->ends[0].stream) <
                    SP_TLS_RECORD_BYTES + 100);
        read_end(both, 1);
    }
    assert_int_equal(both->size, sizeof both->received);
    for (size_t i = 0; i < WRITES; i++) {
        assert_int_equal(both->received[i * (BODY_BYTES + 1)], i);
        assert_memory_equal(&both->received[i * (BODY_BYTES + 1) + 1], both->body->bytes,
                            BODY_BYTES);
    }
    assert_int_equal(both->done, WRITES);
    assert_int_equal(sp_output_unsent(&both->ends[0]), 0);
    assert_true(both->ended);
    close_pair(both);
}

TEST(closing_cancels_the_writes_that_wait) {
    pair *both = open_clogged_pair();
    assert_int_equal(both->body->references, 1 + WRITES);
    close_pair(both);
}

RUN_TESTS(CASE(a_slow_reader_gets_all_in_order_and_then_the_end_and_one_record_waits_at_a_time),
          CASE(closing_cancels_the_writes_that_wait))
