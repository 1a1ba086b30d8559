/* The real server against a mock of Agones' sidecar, which runs only while a test waits on it. */
#include "tests/support/peer.h"

#include <arpa/inet.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum { ROOMS = 4, PLAYERS = 1 }; /* the capacities */

typedef struct {
    int listener;
    const char *state;
    long rooms, players;
    int allocations, healths, readies, reads, calls;
    const char *fault; /* if not NULL, it is the whole of every answer */
    peer *client;      /* kept alive meanwhile; may be NULL */
} sidecar;

/* Its port is taken, but refuses connections until `listen`. */
static sidecar reserve_sidecar(void) {
    sidecar made = {.listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0),
                    .state = "Scheduled"};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    require(bind(made.listener, (struct sockaddr *)&address, sizeof address) == 0);
    require(getsockname(made.listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) ==
            0);
    char port[8];
    snprintf(port, sizeof port, "%d", ntohs(address.sin_port));
    setenv("AGONES_SDK_HTTP_PORT", port, 1);
    return made;
}

static sidecar start_sidecar(void) {
    sidecar made = reserve_sidecar();
    require(listen(made.listener, 16) == 0);
    return made;
}

static void allocate(sidecar *mock) {
    mock->state = "Allocated";
    mock->allocations++;
}

static long count_in(const char *body, long capacity) {
    json_t *patch = json_loads(body, 0, NULL);
    const char *text = json_string_value(json_object_get(patch, "count"));
    require(text);
    long count = strtol(text, NULL, 10);
    json_decref(patch);
    assert_in_range(count, 0, capacity);
    return count;
}

static void apply_call(sidecar *mock, const char *line, const char *body) {
    if (strncmp(line, "POST", 4) == 0) assert_string_equal(body, "{}");
    if (strcmp(line, "POST /health") == 0)
        mock->healths++;
    else if (strcmp(line, "POST /ready") == 0)
        mock->state = "Ready", mock->readies++;
    else if (strcmp(line, "POST /allocate") == 0)
        allocate(mock);
    else if (strcmp(line, "POST /shutdown") == 0)
        mock->state = "Shutdown";
    else if (strcmp(line, "PATCH /v1beta1/counters/rooms") == 0)
        mock->rooms = count_in(body, ROOMS);
    else if (strcmp(line, "PATCH /v1beta1/counters/players") == 0)
        mock->players = count_in(body, PLAYERS);
    else if (strcmp(line, "GET /gameserver") == 0)
        mock->reads++;
    else
        fail_msg("the sidecar has no %s", line);
}

/* Every call is answered with the GameServer. A request is small, and comes in one piece. */
static void answer_call(sidecar *mock) {
    int caller = accept4(mock->listener, NULL, NULL, SOCK_CLOEXEC);
    char request[512] = "";
    char answer[512];
    if (read(caller, request, sizeof request - 1) > 0 && !mock->fault) {
        const char *body = strstr(request, "\r\n\r\n");
        char *version = strstr(request, " HTTP/1.");
        require(body && version);
        *version = '\0';
        apply_call(mock, request, body + 4);
    }
    snprintf(answer, sizeof answer,
             "HTTP/1.0 200 OK\r\n\r\n{\"object_meta\":{\"annotations\":"
             "{\"agones.dev/last-allocated\":\"%d\"}},\"status\":{\"state\":\"%s\",\"counters\":"
             "{\"rooms\":{\"count\":\"%ld\",\"capacity\":\"%d\"},"
             "\"players\":{\"count\":\"%ld\",\"capacity\":\"%d\"}}}}",
             mock->allocations, mock->state, mock->rooms, ROOMS, mock->players, PLAYERS);
    const char *text = mock->fault ? mock->fault : answer;
    write_socket(caller, text, strlen(text));
    close(caller);
    mock->calls++;
}

static void serve_mock(sidecar *mock) {
    struct pollfd ends[] = {{mock->listener, POLLIN},
                            {mock->client ? mock->client->socket : -1, POLLIN}};
    poll(ends, 2, 10);
    if (ends[0].revents) answer_call(mock);
    if (ends[1].revents && !pump(mock->client)) mock->client = NULL;
}

#define SERVE_UNTIL(mock, condition) WAIT_UNTIL((serve_mock(mock), condition))

static bool is(const sidecar *mock, const char *state) {
    return strcmp(mock->state, state) == 0;
}

/* The server has then read the record, and has done all that it meant to about it. */
static void attend_a_round(sidecar *mock) {
    int reads = mock->reads;
    SERVE_UNTIL(mock, mock->reads >= reads + 2);
}

static void sit_down(peer *player, const program *server, const char *token) {
    open_peer(player, server, false, token);
    SAY(player, join, .play = true);
    PUMP_UNTIL(player, player->link.room.name[0]);
}

static void finish(program *server, sidecar *mock) {
    SERVE_UNTIL(mock, is(mock, "Shutdown"));
    finish_program(server);
    assert_int_equal(server->status, 0);
    close(mock->listener);
}

TEST(it_is_allocated_while_people_play_and_ready_otherwise) {
    sidecar mock = start_sidecar();
    mock.state = ""; /* as in Agones' local mode */
    program server;
    peer players[2];
    start_server(&server, WORDS("--seat-time", "1"));
    SERVE_UNTIL(&mock, is(&mock, "Ready") && mock.healths);
    sit_down(&players[0], &server, NULL);
    sit_down(&players[1], &server, NULL); /* one more than the counter holds */
    mock.client = &players[0];
    SERVE_UNTIL(&mock, is(&mock, "Allocated") && mock.rooms == 1 && mock.players == PLAYERS);
    attend_a_round(&mock);
    attend_a_round(&mock);
    assert_true(mock.readies == 1 && mock.allocations == 1 && mock.healths >= mock.reads);
    mock.client = NULL;
    close_peer(&players[0]);
    close_peer(&players[1]);
    SERVE_UNTIL(&mock, is(&mock, "Ready") && !mock.rooms && !mock.players);
    kill(server.pid, SIGTERM);
    finish(&server, &mock);
}

TEST(an_allocation_waits_for_its_players_for_the_seat_time) {
    for (int patient = 0; patient < 2; patient++) {
        sidecar mock = start_sidecar();
        program server;
        start_server(&server, WORDS("--seat-time", patient ? "999" : "1"));
        SERVE_UNTIL(&mock, is(&mock, "Ready"));
        allocate(&mock);
        mock.rooms = 1;
        if (patient) {
            attend_a_round(&mock);
            assert_true(is(&mock, "Allocated") && mock.rooms == 1);
        } else {
            SERVE_UNTIL(&mock, is(&mock, "Ready") && !mock.rooms);
        }
        kill(server.pid, SIGINT);
        finish(&server, &mock);
    }
}

TEST(it_stays_healthy_and_looks_full_while_it_drains) {
    sidecar mock = start_sidecar();
    program server;
    peer chief;
    setenv("SPATE_OPERATOR_TOKEN", "open sesame", 1);
    start_server(&server, WORDS("--map", "pillars-320x240", "--drain-time", "999"));
    SERVE_UNTIL(&mock, is(&mock, "Ready"));
    sit_down(&chief, &server, "open sesame");
    SAY(&chief, start, 0);
    SAY(&chief, pause, true);
    PUMP_UNTIL(&chief, chief.link.room.phase == spate_PHASE_PAUSED);
    mock.client = &chief;
    kill(server.pid, SIGTERM);
    SERVE_UNTIL(&mock, mock.rooms == ROOMS);
    int healths = mock.healths;
    attend_a_round(&mock);
    assert_true(is(&mock, "Allocated") && mock.healths > healths && !chief.results);
    kill(server.pid, SIGTERM);
    finish(&server, &mock);
    assert_int_equal(chief.results, 1);
    close_peer(&chief);
}

TEST(it_outlasts_a_sidecar_that_starts_late_and_fails) {
    static const char *const FAULTS[] = {"HTTP/1.0 500 Oh\r\n\r\n", "", "HTTP/1.0 200 OK\r\n\r\n["};
    sidecar mock = reserve_sidecar();
    program server;
    peer player;
    start_server(&server, WORDS("--teams", "2"));
    WAIT_UNTIL(program_said(&server, "connection refused"));
    sit_down(&player, &server, NULL);
    mock.client = &player;
    require(listen(mock.listener, 16) == 0);
    for (int i = 0; i < SP_COUNT(FAULTS); i++) {
        mock.fault = FAULTS[i];
        SERVE_UNTIL(&mock, mock.calls >= 2 * (i + 1));
    }
    mock.fault = NULL;
    SERVE_UNTIL(&mock, is(&mock, "Allocated") && program_said(&server, "sidecar answers"));
    assert_int_equal(mock.readies, 1);
    kill(server.pid, SIGINT);
    finish(&server, &mock);
    close_peer(&player);
    assert_null(strstr(server.err, "status 500")); /* one spell of trouble is one line */
}

TEST(a_sidecar_that_never_answers_does_not_hold_it_up) {
    sidecar mock = start_sidecar();
    program server;
    start_server(&server, WORDS("--teams", "2"));
    stop_server(&server);
    assert_contains(server.err, "timed out");
    close(mock.listener);
}

TEST(a_bad_port_is_refused) {
    setenv("AGONES_SDK_HTTP_PORT", "70000", 1);
    assert_fails(WORDS("serve", "--check"), 2, "AGONES_SDK_HTTP_PORT takes");
}

RUN_TESTS(CASE(it_is_allocated_while_people_play_and_ready_otherwise),
          CASE(an_allocation_waits_for_its_players_for_the_seat_time),
          CASE(it_stays_healthy_and_looks_full_while_it_drains),
          CASE(it_outlasts_a_sidecar_that_starts_late_and_fails),
          CASE(a_sidecar_that_never_answers_does_not_hold_it_up), CASE(a_bad_port_is_refused))
