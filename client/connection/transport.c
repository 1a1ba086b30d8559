#include "client/connection/transport.h"

#include "client/connection/websocket_client.h"

#include <stdlib.h>
#include <sys/ioctl.h>

enum { CHECK_MS = 100 };

static void try_next_address(sp_transport *dial, uv_loop_t *loop);

void sp_resolved_address_find(sp_resolved_address *route, uv_loop_t *loop,
                              const sp_endpoint *endpoint) {
    uv_getaddrinfo_t lookup;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    route->endpoint = *endpoint;
    route->lookup_error =
        uv_getaddrinfo(loop, &lookup, NULL, endpoint->host, endpoint->port, &hints);
    route->addresses = route->lookup_error ? NULL : lookup.addrinfo;
}

void sp_resolved_address_destroy(sp_resolved_address *route) {
    uv_freeaddrinfo(route->addresses);
    route->addresses = NULL;
}

static void lose(sp_transport *dial, const char *what, int status) {
    const sp_endpoint *endpoint = &dial->config.route->endpoint;
    sp_error cause;
    sp_error_set(&cause, "%s %s:%s: %s.", what, endpoint->host, endpoint->port,
                 status == UV_EOF ? "it closed the connection" : uv_strerror(status));
    dial->last_error = status;
    sp_link_lose(dial->link, cause.text);
    sp_transport_close(dial);
}

/* A failure here shows again when reading, after whatever the server had still to say. */
void sp_transport_flush(sp_transport *dial) {
    if (!dial->connected) return;
    sp_websocket_client *tunnel = dial->tunnel;
    sp_bytes output = tunnel ? sp_websocket_client_output(tunnel) : sp_link_output(dial->link);
    if (!output.size) return;
    uv_buf_t buffer = uv_buf_init((char *)output.data, (unsigned)output.size);
    int sent = uv_try_write((uv_stream_t *)&dial->tcp, &buffer, 1);
    if (sent > 0 && tunnel) sp_websocket_client_sent(tunnel, (size_t)sent);
    if (sent > 0 && !tunnel) sp_link_sent(dial->link, (size_t)sent);
}

static void carry_on(sp_transport *dial) {
    if (sp_link_is_open(dial->link))
        sp_transport_flush(dial);
    else
        sp_transport_close(dial);
}

static bool has_unread_bytes(const sp_transport *dial) {
    uv_os_fd_t descriptor;
    int bytes = 0;
    return dial->connected && uv_fileno((const uv_handle_t *)&dial->tcp, &descriptor) == 0 &&
           ioctl(descriptor, FIONREAD, &bytes) == 0 && bytes > 0;
}

/* The silence is this side's doing if it holds back, or if its process was stopped. */
void sp_transport_update(sp_transport *dial, sp_time now) {
    if (!dial->held_back && now - dial->last_read > SP_SECOND && !has_unread_bytes(dial))
        sp_link_update(dial->link, now);
    carry_on(dial);
}

static void on_check(uv_timer_t *timer) {
    sp_transport_update(timer->data, (sp_time)uv_hrtime());
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    const sp_transport *dial = handle->data;
    sp_resolved_address *route = dial->config.route;
    (void)suggested;
    size_t size = dial->allowance < sizeof route->input ? dial->allowance : sizeof route->input;
    *buffer = uv_buf_init((char *)route->input, (unsigned)size);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    sp_transport *dial = stream->data;
    if (size < 0) lose(dial, "Lost the server at", (int)size);
    if (size <= 0) return;
    sp_bytes input = {(const uint8_t *)buffer->base, (size_t)size};
    dial->held_back = false;
    dial->bytes_received += input.size;
    dial->last_read = (sp_time)uv_hrtime();
    if (dial->allowance != SIZE_MAX) sp_transport_allow(dial, dial->allowance - input.size);
    if (dial->tunnel)
        sp_websocket_client_receive(dial->tunnel, input, dial->last_read);
    else
        sp_link_receive(dial->link, input, dial->last_read);
    carry_on(dial);
}

void sp_transport_allow(sp_transport *dial, size_t bytes) {
    dial->allowance = bytes;
    dial->held_back |= !bytes;
    if (dial->connected && bytes) uv_read_start((uv_stream_t *)&dial->tcp, lend_buffer, on_read);
    if (dial->connected && !bytes) uv_read_stop((uv_stream_t *)&dial->tcp);
}

static void on_handle_closed(uv_handle_t *handle) {
    sp_transport *dial = handle->data;
    dial->handles--;
    if (!dial->closed) {
        try_next_address(dial, handle->loop);
    } else if (!dial->handles) {
        sp_websocket_client_destroy(dial->tunnel);
        if (dial->alone && dial->config.route) {
            sp_resolved_address_destroy(dial->config.route);
            free(dial->config.route);
        }
        if (dial->config.on_closed) dial->config.on_closed(dial->config.context);
    }
}

static void on_connect(uv_connect_t *request, int status) {
    sp_transport *dial = request->data;
    if (dial->closed) return;
    if (status < 0 && !dial->next_address) {
        lose(dial, "Cannot reach", status);
    } else if (status < 0) {
        uv_close((uv_handle_t *)&dial->tcp, on_handle_closed);
    } else {
        dial->connected = true;
        uv_tcp_nodelay(&dial->tcp, 1);
        sp_transport_allow(dial, dial->allowance);
        sp_transport_flush(dial);
    }
}

static void make_socket(sp_transport *dial, uv_loop_t *loop) {
    uv_tcp_init(loop, &dial->tcp);
    dial->tcp.data = dial->connecting.data = dial;
    dial->handles++;
}

static void connect_socket(sp_transport *dial) {
    const struct addrinfo *address = dial->next_address;
    int status = dial->config.route->lookup_error;
    if (address) {
        dial->next_address = address->ai_next;
        status = uv_tcp_connect(&dial->connecting, &dial->tcp, address->ai_addr, on_connect);
    }
    if (status < 0) on_connect(&dial->connecting, status);
}

static void try_next_address(sp_transport *dial, uv_loop_t *loop) {
    make_socket(dial, loop);
    connect_socket(dial);
}

static void begin(sp_transport *dial, uv_loop_t *loop) {
    const sp_resolved_address *route = dial->config.route;
    dial->allowance = SIZE_MAX;
    make_socket(dial, loop);
    if (route && dial->config.websocket)
        dial->tunnel = sp_websocket_client_create(dial->link, &route->endpoint);
    if (route && (dial->tunnel || !dial->config.websocket)) {
        dial->next_address = route->addresses;
        connect_socket(dial);
        return;
    }
    dial->last_error = UV_ENOMEM;
    sp_link_lose(dial->link, "Out of memory.");
    sp_transport_close(dial);
}

void sp_transport_start(sp_transport *dial, uv_loop_t *loop, const sp_transport_config *config,
                        sp_link *link) {
    *dial = (sp_transport){.link = link, .config = *config};
    begin(dial, loop);
}

void sp_transport_open(sp_transport *dial, uv_loop_t *loop, const sp_endpoint *endpoint,
                       sp_link *link) {
    sp_resolved_address *route = malloc(sizeof *route);
    if (route) sp_resolved_address_find(route, loop, endpoint);
    *dial = (sp_transport){.link = link, .config.route = route, .alone = true, .handles = 1};
    uv_timer_init(loop, &dial->timer);
    dial->timer.data = dial;
    uv_timer_start(&dial->timer, on_check, CHECK_MS, CHECK_MS);
    begin(dial, loop);
}

void sp_transport_close(sp_transport *dial) {
    if (dial->closed) return;
    sp_transport_flush(dial);
    dial->closed = true;
    dial->connected = false;
    if (dial->alone) uv_close((uv_handle_t *)&dial->timer, on_handle_closed);
    if (!uv_is_closing((uv_handle_t *)&dial->tcp))
        uv_close((uv_handle_t *)&dial->tcp, on_handle_closed);
}
