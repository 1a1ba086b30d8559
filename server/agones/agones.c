#include "server/agones/agones.h"

#include "common/options/options.h"
#include "server/agones/agones_plan.h"

#include <stdlib.h>
#include <string.h>

enum { ROUND_MS = 500, TIMEOUT_MS = 2000 };

static const sp_agones_call SHUTDOWN = {"POST /shutdown", "{}"};

struct sp_agones {
    sp_agones_config config;
    uv_timer_t timer, deadline;
    sp_agones_plan plan;
    bool round_failed, failing, leaving, left;

    const sp_agones_call *call; /* the one under way, or NULL */
    int status;                 /* libuv's */
    uv_tcp_t tcp;
    uv_connect_t connect;
    uv_write_t write;
    char request[256];
    size_t received;
    char response[1 << 18];
};

bool sp_agones_find_port(int *port, sp_error *error) {
    static const sp_option PORT = {.kind = SP_OPTION_NUMBER, .min = 1, .max = UINT16_MAX};
    static const char VARIABLE[] = "AGONES_SDK_HTTP_PORT";
    const char *text = getenv(VARIABLE);
    *port = 0;
    return !text || !*text || sp_option_set_as(&PORT, VARIABLE, port, text, error);
}

/* Only the start and the end of a run of failures are logged. */
static void log_failure(sp_agones *agones, const char *cause) {
    agones->round_failed = true;
    if (agones->failing) return;
    agones->failing = true;
    sp_error line;
    sp_error_set(&line, "Agones' sidecar on port %d fails (%.200s); carrying on",
                 agones->config.port, cause);
    agones->config.log(agones->config.context, "warning", line.text);
}

static void on_closed(uv_handle_t *tcp);

static void finish(sp_agones *agones, int status) {
    if (uv_is_closing((uv_handle_t *)&agones->tcp)) return;
    agones->status = status;
    uv_timer_stop(&agones->deadline);
    uv_close((uv_handle_t *)&agones->tcp, on_closed);
}

static void on_deadline(uv_timer_t *deadline) {
    finish(deadline->data, UV_ETIMEDOUT);
}

/* When there is no room left, libuv reports UV_ENOBUFS. */
static void on_alloc(uv_handle_t *tcp, size_t suggested, uv_buf_t *buffer) {
    sp_agones *agones = tcp->data;
    (void)suggested;
    *buffer = uv_buf_init(agones->response + agones->received,
                          (unsigned)(sizeof agones->response - 1 - agones->received));
}

static void on_read(uv_stream_t *tcp, ssize_t size, const uv_buf_t *buffer) {
    sp_agones *agones = tcp->data;
    (void)buffer;
    if (size < 0)
        finish(agones, size == UV_EOF ? 0 : (int)size);
    else
        agones->received += (size_t)size;
}

static void on_connected(uv_connect_t *connect, int status) {
    sp_agones *agones = connect->handle->data;
    uv_buf_t request = uv_buf_init(agones->request, (unsigned)strlen(agones->request));
    if (status == 0) status = uv_write(&agones->write, connect->handle, &request, 1, NULL);
    if (status == 0) status = uv_read_start(connect->handle, on_alloc, on_read);
    if (status != 0) finish(agones, status);
}

/* An answer in HTTP/1.0 has no chunks, and ends when the connection does. */
static void start_call(sp_agones *agones, const sp_agones_call *call) {
    snprintf(agones->request, sizeof agones->request,
             "%s HTTP/1.0\r\nHost: localhost\r\nContent-Type: application/json\r\n"
             "Content-Length: %zu\r\n\r\n%s",
             call->line, strlen(call->json), call->json);
    agones->call = call;
    agones->received = 0;
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", agones->config.port, &address);
    uv_tcp_init(agones->deadline.loop, &agones->tcp);
    agones->tcp.data = agones;
    uv_timer_start(&agones->deadline, on_deadline, TIMEOUT_MS, 0);
    int status =
        uv_tcp_connect(&agones->connect, &agones->tcp, (struct sockaddr *)&address, on_connected);
    if (status != 0) finish(agones, status);
}

/* Logs why, if the call has failed, and returns NULL. */
static const char *body_of(sp_agones *agones, const sp_agones_call *call) {
    sp_error cause;
    agones->response[agones->received] = '\0';
    if (agones->status) sp_error_set(&cause, "%s", uv_strerror(agones->status));
    const char *body = agones->status ? NULL : sp_agones_response_body(agones->response, &cause);
    if (body) return body;
    sp_error_locate(&cause, call->line);
    log_failure(agones, cause.text);
    return NULL;
}

/* Takes a call's answer, and makes the round's next call. */
static void on_closed(uv_handle_t *tcp) {
    sp_agones *agones = tcp->data;
    const sp_agones_call *call = agones->call;
    agones->call = NULL;
    if (uv_is_closing((uv_handle_t *)&agones->deadline)) return;
    if (agones->leaving && call != &SHUTDOWN) return;
    const char *body = body_of(agones, call);
    agones->left = call == &SHUTDOWN;
    if (agones->left) return;
    if (body && !sp_agones_plan_on_response(&agones->plan, call, body,
                                            sp_lobby_attendance(agones->config.lobby),
                                            agones->config.now(agones->config.context)))
        log_failure(agones, "its GameServer has no state");
    if (call + 1 < agones->plan.calls + agones->plan.call_count) {
        start_call(agones, call + 1);
    } else if (agones->failing && !agones->round_failed) {
        agones->failing = false;
        agones->config.log(agones->config.context, "agones", "Agones' sidecar answers");
    }
}

static void start_round(uv_timer_t *timer) {
    sp_agones *agones = timer->data;
    if (agones->call) return;
    agones->round_failed = false;
    sp_agones_plan_round(&agones->plan);
    start_call(agones, agones->plan.calls);
}

sp_agones *sp_agones_create(uv_loop_t *loop, const sp_agones_config *config) {
    sp_agones *agones = calloc(1, sizeof *agones);
    if (!agones) return NULL;
    agones->config = *config;
    agones->plan.allocation_wait = config->allocation_wait;
    uv_timer_init(loop, &agones->deadline);
    uv_timer_init(loop, &agones->timer);
    agones->timer.data = agones->deadline.data = agones;
    uv_timer_start(&agones->timer, start_round, 0, ROUND_MS);
    return agones;
}

void sp_agones_destroy(sp_agones *agones) {
    free(agones);
}

bool sp_agones_leave(sp_agones *agones) {
    if (!agones || agones->left) return true;
    agones->leaving = true;
    uv_timer_stop(&agones->timer);
    if (!agones->call) start_call(agones, &SHUTDOWN);
    return false;
}
