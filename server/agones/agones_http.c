#include "server/agones/agones_http.h"

#include "common/http_head/http_head.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { TIMEOUT_MS = 2000 };

const char *sp_agones_http_body(const char *response, sp_error *error) {
    sp_http_message_head head;
    sp_http_head_init(&head, SP_HTTP_RESPONSE, NULL, NULL);
    sp_bytes rest = {(const uint8_t *)response, strlen(response)};
    if (sp_http_head_read(&head, &rest) != SP_HTTP_COMPLETE)
        sp_error_set(error, "the answer is not HTTP");
    else if (head.status != 200)
        sp_error_set(error, "status %d", head.status);
    else
        return (const char *)rest.data;
    return NULL;
}

static const char *body_or_failure(sp_agones_http *sidecar) {
    sp_error cause;
    sidecar->response[sidecar->received] = '\0';
    if (sidecar->status) sp_error_set(&cause, "%s", uv_strerror(sidecar->status));
    const char *body = sidecar->status ? NULL : sp_agones_http_body(sidecar->response, &cause);
    int line = (int)(strstr(sidecar->request, " HTTP/") - sidecar->request);
    if (!body) sp_error_set(&sidecar->failure, "%.*s: %s", line, sidecar->request, cause.text);
    return body;
}

static void on_closed(uv_handle_t *tcp) {
    sp_agones_http *sidecar = tcp->data;
    sidecar->busy = false;
    if (uv_is_closing((uv_handle_t *)&sidecar->deadline)) return;
    sidecar->answer(sidecar, body_or_failure(sidecar));
}

static void finish(sp_agones_http *sidecar, int status) {
    if (uv_is_closing((uv_handle_t *)&sidecar->tcp)) return;
    sidecar->status = status;
    uv_timer_stop(&sidecar->deadline);
    uv_close((uv_handle_t *)&sidecar->tcp, on_closed);
}

static void on_deadline(uv_timer_t *deadline) {
    finish(deadline->data, UV_ETIMEDOUT);
}

/* When there is no room left, libuv reports UV_ENOBUFS. */
static void on_alloc(uv_handle_t *tcp, size_t suggested, uv_buf_t *buffer) {
    sp_agones_http *sidecar = tcp->data;
    (void)suggested;
    *buffer = uv_buf_init(sidecar->response + sidecar->received,
                          (unsigned)(sizeof sidecar->response - 1 - sidecar->received));
}

static void on_read(uv_stream_t *tcp, ssize_t size, const uv_buf_t *buffer) {
    sp_agones_http *sidecar = tcp->data;
    (void)buffer;
    if (size < 0)
        finish(sidecar, size == UV_EOF ? 0 : (int)size);
    else
        sidecar->received += (size_t)size;
}

static void on_connected(uv_connect_t *connect, int status) {
    sp_agones_http *sidecar = connect->handle->data;
    uv_buf_t request = uv_buf_init(sidecar->request, (unsigned)strlen(sidecar->request));
    if (status == 0) status = uv_write(&sidecar->write, connect->handle, &request, 1, NULL);
    if (status == 0) status = uv_read_start(connect->handle, on_alloc, on_read);
    if (status != 0) finish(sidecar, status);
}

void sp_agones_http_init(sp_agones_http *sidecar, uv_loop_t *loop, int port) {
    sidecar->port = port;
    sidecar->busy = false;
    uv_timer_init(loop, &sidecar->deadline);
    sidecar->deadline.data = sidecar;
}

/* An answer in HTTP/1.0 has no chunks, and ends when the connection does. */
void sp_agones_http_call(sp_agones_http *sidecar, const char *line, const char *json,
                         sp_agones_http_callback *answer) {
    assert(!sidecar->busy);
    snprintf(sidecar->request, sizeof sidecar->request,
             "%s HTTP/1.0\r\nHost: localhost\r\nContent-Type: application/json\r\n"
             "Content-Length: %zu\r\n\r\n%s",
             line, strlen(json), json);
    sidecar->busy = true;
    sidecar->answer = answer;
    sidecar->received = 0;
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", sidecar->port, &address);
    uv_tcp_init(sidecar->deadline.loop, &sidecar->tcp);
    sidecar->tcp.data = sidecar;
    uv_timer_start(&sidecar->deadline, on_deadline, TIMEOUT_MS, 0);
    int status =
        uv_tcp_connect(&sidecar->connect, &sidecar->tcp, (struct sockaddr *)&address, on_connected);
    if (status != 0) finish(sidecar, status);
}
