#include "client/dial/dial.h"

enum { CHECK_MS = 100 };

static void try_next_address(sp_dial *dial, uv_loop_t *loop);

static void lose(sp_dial *dial, const char *what, int status) {
    sp_error cause;
    sp_error_set(&cause, "%s %s:%s: %s.", what, dial->endpoint.host, dial->endpoint.port,
                 status == UV_EOF ? "it closed the connection" : uv_strerror(status));
    sp_link_lose(dial->link, cause.text);
    sp_dial_close(dial);
}

/* A failure here shows again when reading, after whatever the server had still to say. */
void sp_dial_flush(sp_dial *dial) {
    sp_bytes output = sp_link_output(dial->link);
    if (!dial->connected || !output.size) return;
    uv_buf_t buffer = uv_buf_init((char *)output.data, (unsigned)output.size);
    int sent = uv_try_write((uv_stream_t *)&dial->tcp, &buffer, 1);
    if (sent > 0) sp_link_sent(dial->link, (size_t)sent);
}

static void carry_on(sp_dial *dial) {
    if (sp_link_is_open(dial->link))
        sp_dial_flush(dial);
    else
        sp_dial_close(dial);
}

static void on_check(uv_timer_t *timer) {
    sp_dial *dial = timer->data;
    sp_link_check(dial->link, (sp_time)uv_hrtime());
    carry_on(dial);
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    sp_dial *dial = handle->data;
    (void)suggested;
    *buffer = uv_buf_init((char *)dial->input, sizeof dial->input);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    sp_dial *dial = stream->data;
    if (size < 0) {
        lose(dial, "Lost the server at", (int)size);
    } else if (size > 0) {
        dial->bytes_received += (uint64_t)size;
        sp_link_receive(dial->link, (sp_bytes){(const uint8_t *)buffer->base, (size_t)size},
                        (sp_time)uv_hrtime());
        carry_on(dial);
    }
}

static void on_attempt_closed(uv_handle_t *handle) {
    sp_dial *dial = handle->data;
    if (!dial->closed) try_next_address(dial, handle->loop);
}

static void on_connect(uv_connect_t *request, int status) {
    sp_dial *dial = request->data;
    if (dial->closed) return;
    if (status < 0) {
        dial->last_error = status;
        uv_close((uv_handle_t *)&dial->tcp, on_attempt_closed);
        return;
    }
    dial->connected = true;
    uv_tcp_nodelay(&dial->tcp, 1);
    uv_read_start((uv_stream_t *)&dial->tcp, lend_buffer, on_read);
    sp_dial_flush(dial);
}

static void try_next_address(sp_dial *dial, uv_loop_t *loop) {
    const struct addrinfo *address = dial->next_address;
    if (!address) {
        lose(dial, "Cannot reach", dial->last_error);
        return;
    }
    dial->next_address = address->ai_next;
    uv_tcp_init(loop, &dial->tcp);
    dial->tcp.data = dial->connecting.data = dial;
    int status = uv_tcp_connect(&dial->connecting, &dial->tcp, address->ai_addr, on_connect);
    if (status < 0) on_connect(&dial->connecting, status);
}

void sp_dial_open(sp_dial *dial, uv_loop_t *loop, const sp_endpoint *endpoint, sp_link *link) {
    *dial = (sp_dial){.link = link, .endpoint = *endpoint};
    uv_timer_init(loop, &dial->timer);
    dial->timer.data = dial;
    uv_timer_start(&dial->timer, on_check, CHECK_MS, CHECK_MS);
    uv_getaddrinfo_t lookup;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    dial->last_error = uv_getaddrinfo(loop, &lookup, NULL, endpoint->host, endpoint->port, &hints);
    if (dial->last_error == 0) dial->addresses = dial->next_address = lookup.addrinfo;
    try_next_address(dial, loop);
}

void sp_dial_close(sp_dial *dial) {
    if (dial->closed) return;
    sp_dial_flush(dial);
    dial->closed = true;
    dial->connected = false;
    uv_freeaddrinfo(dial->addresses);
    uv_close((uv_handle_t *)&dial->timer, NULL);
    if (dial->tcp.data && !uv_is_closing((uv_handle_t *)&dial->tcp))
        uv_close((uv_handle_t *)&dial->tcp, NULL);
}
