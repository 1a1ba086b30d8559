/* The real server, under streams that are full or closed, stray signals and stoppages. */
#include "tests/support/peer.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define BOTS                                                                                      \
    "--map", "pillars-320x240", "--teams", "2", "--bots", "2", "--particles", "2000", "--attack", \
        "1"

static peer viewer;

static void watch_on(void) {
    int frames = viewer.frames;
    PUMP_UNTIL(&viewer, viewer.frames > frames + 10);
}

static void start_watching(const program *server) {
    open_peer(&viewer, server, false, NULL);
    SAY(&viewer, join, .detail = spate_DETAIL_1);
    watch_on();
}

static void stop_with_a_result(program *server, int signal_number) {
    kill(server->pid, signal_number);
    expect_goodbye(&viewer, spate_REASON_SHUTTING_DOWN, "shutting down");
    assert_true(viewer.results && viewer.result.ending == spate_ENDING_ABORT);
    finish_program(server);
    assert_int_equal(server->status, 0);
}

static bool accepts(const struct sockaddr_in *address) {
    int probe = socket(AF_INET, SOCK_STREAM, 0);
    bool connected = connect(probe, (const struct sockaddr *)address, sizeof *address) == 0;
    close(probe);
    return connected;
}

/* The server cannot say its port, so the test keeps one bound, which it lets the server share. */
static void serve_with_streams(const int streams[3]) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(holder >= 0);
    require(setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
            bind(holder, (struct sockaddr *)&address, sizeof address) == 0 &&
            getsockname(holder, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0);
    program server;
    char listen[sizeof server.address];
    snprintf(listen, sizeof listen, "127.0.0.1:%d", ntohs(address.sin_port));
    setenv("SPATE_MAX_ROOM", "1", 1); /* misspelt, for a warning before the server starts */
    start_with_streams(&server, WORDS("serve", "--listen", listen, BOTS), streams);
    unsetenv("SPATE_MAX_ROOM");
    memcpy(server.address, listen, sizeof listen);
    WAIT_UNTIL(accepts(&address));
    close(holder);
    start_watching(&server);
    stop_with_a_result(&server, SIGINT);
}

TEST(output_that_nobody_reads_holds_up_neither_the_start_nor_a_match_nor_the_end) {
    int ends[2];
    require(pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0);
    while (write(ends[1], "x", 1) == 1) {
    }
    require(fcntl(ends[1], F_SETFL, 0) == 0);
    serve_with_streams((int[]){DEFAULT_STREAM, ends[1], ends[1]});
    close(ends[0]);
    serve_with_streams((int[]){DEFAULT_STREAM, ends[1], ends[1]});
    close(ends[1]);
}

TEST(the_server_needs_no_standard_stream_but_a_command_that_prints_does) {
    serve_with_streams((int[]){CLOSED_STREAM, CLOSED_STREAM, CLOSED_STREAM});
    program run;
    start_with_streams(&run, WORDS("--version"),
                       (int[]){DEFAULT_STREAM, CLOSED_STREAM, DEFAULT_STREAM});
    finish_program(&run);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "could not write to standard output");
}

TEST(a_match_goes_on_after_stray_signals_and_has_a_result_after_sigquit) {
    static const int STRAY[] = {SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE, SIGTTIN, SIGTTOU, SIGHUP};
    program server;
    start_server(&server, WORDS(BOTS));
    start_watching(&server);
    for (int i = 0; i < SP_COUNT(STRAY); i++)
        kill(server.pid, STRAY[i]);
    WAIT_UNTIL(program_said(&server, "reloaded the settings"));
    watch_on();
    stop_with_a_result(&server, SIGQUIT);
}

TEST(a_stoppage_longer_than_the_silence_time_drops_nobody) {
    program server;
    start_server(&server, WORDS(BOTS, "--silence-time", "4"));
    start_watching(&server);
    SAY(&viewer, list_rooms, 0);
    watch_on();
    kill(server.pid, SIGSTOP);
    require(waitpid(server.pid, NULL, WUNTRACED) == server.pid);
    uv_sleep(4500);
    kill(server.pid, SIGCONT);
    static http_reply health;
    http_get(&server, "/healthz", &health); /* the viewer is judged before it says more */
    watch_on();
    stop_with_a_result(&server, SIGINT);
}

RUN_TESTS(CASE(output_that_nobody_reads_holds_up_neither_the_start_nor_a_match_nor_the_end),
          CASE(the_server_needs_no_standard_stream_but_a_command_that_prints_does),
          CASE(a_match_goes_on_after_stray_signals_and_has_a_result_after_sigquit),
          CASE(a_stoppage_longer_than_the_silence_time_drops_nobody))
