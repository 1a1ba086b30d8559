#include "client/connection/transport.h"

#include "client/connection/websocket_client.h"

#include <stdlib.h>
#include <sys/ioctl.h>

enum { CHECK_MS = 100 };

static void connect_socket(sp_transport *transport);

void sp_resolved_address_find(sp_resolved_address *server, uv_loop_t *loop,
                              const sp_endpoint *endpoint) {
    uv_getaddrinfo_t lookup;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    server->endpoint = *endpoint;
    server->lookup_error =
        uv_getaddrinfo(loop, &lookup, NULL, endpoint->host, endpoint->port, &hints);
    server->addresses = server->lookup_error ? NULL : lookup.addrinfo;
}

void sp_resolved_address_destroy(sp_resolved_address *server) {
    uv_freeaddrinfo(server->addresses);
    server->addresses = NULL;
}

static void lose(sp_transport *transport, const char *what, int status) {
    const sp_endpoint *endpoint = &transport->config.server->endpoint;
    sp_error cause;
    sp_error_set(&cause, "%s %s:%s: %s.", what, endpoint->host, endpoint->port,
                 status == UV_EOF ? "it closed the connection" : uv_strerror(status));
    transport->last_error = status;
    sp_link_lose(transport->link, cause.text);
    sp_transport_close(transport);
}

/* A failure here shows again when reading, after whatever the server had still to say. */
void sp_transport_flush(sp_transport *transport) {
    if (!transport->connected) return;
    sp_websocket_client *websocket = transport->websocket;
    sp_bytes output =
        websocket ? sp_websocket_client_output(websocket) : sp_link_output(transport->link);
    if (!output.size) return;
    uv_buf_t buffer = uv_buf_init((char *)output.data, (unsigned)output.size);
    int sent = uv_try_write((uv_stream_t *)&transport->tcp, &buffer, 1);
    if (sent > 0 && websocket) sp_websocket_client_sent(websocket, (size_t)sent);
    if (sent > 0 && !websocket) sp_link_sent(transport->link, (size_t)sent);
}

static void flush_or_close(sp_transport *transport) {
    if (sp_link_is_open(transport->link))
        sp_transport_flush(transport);
    else
        sp_transport_close(transport);
}

static bool has_unread_bytes(const sp_transport *transport) {
    uv_os_fd_t descriptor;
    int bytes = 0;
    return transport->connected &&
           uv_fileno((const uv_handle_t *)&transport->tcp, &descriptor) == 0 &&
           ioctl(descriptor, FIONREAD, &bytes) == 0 && bytes > 0;
}

/* Silence is not the server's fault if reading is paused, or if this process was stopped. */
void sp_transport_update(sp_transport *transport, sp_time now) {
    if (!transport->paused && now - transport->last_read > SP_SECOND &&
        !has_unread_bytes(transport))
        sp_link_update(transport->link, now);
    flush_or_close(transport);
}

static void on_check(uv_timer_t *timer) {
    sp_transport_update(timer->data, (sp_time)uv_hrtime());
}

static void on_alloc(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    const sp_transport *transport = handle->data;
    sp_resolved_address *server = transport->config.server;
    (void)suggested;
    size_t size =
        transport->read_limit < sizeof server->input ? transport->read_limit : sizeof server->input;
    *buffer = uv_buf_init((char *)server->input, (unsigned)size);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    sp_transport *transport = stream->data;
    if (size < 0) lose(transport, "Lost the server at", (int)size);
    if (size <= 0) return;
    sp_bytes input = {(const uint8_t *)buffer->base, (size_t)size};
    transport->paused = false;
    transport->bytes_received += input.size;
    transport->last_read = (sp_time)uv_hrtime();
    if (transport->read_limit != SIZE_MAX)
        sp_transport_allow(transport, transport->read_limit - input.size);
    if (transport->websocket)
        sp_websocket_client_receive(transport->websocket, input, transport->last_read);
    else
        sp_link_receive(transport->link, input, transport->last_read);
    flush_or_close(transport);
}

void sp_transport_allow(sp_transport *transport, size_t bytes) {
    transport->read_limit = bytes;
    transport->paused |= !bytes;
    if (transport->connected && bytes)
        uv_read_start((uv_stream_t *)&transport->tcp, on_alloc, on_read);
    if (transport->connected && !bytes) uv_read_stop((uv_stream_t *)&transport->tcp);
}

static void make_socket(sp_transport *transport, uv_loop_t *loop) {
    uv_tcp_init(loop, &transport->tcp);
    transport->tcp.data = transport->connecting.data = transport;
    transport->handles++;
}

static void on_handle_closed(uv_handle_t *handle) {
    sp_transport *transport = handle->data;
    transport->handles--;
    if (!transport->closed) {
        make_socket(transport, handle->loop); /* for the next address */
        connect_socket(transport);
    } else if (!transport->handles) {
        sp_websocket_client_destroy(transport->websocket);
        if (transport->config.standalone && transport->config.server) {
            sp_resolved_address_destroy(transport->config.server);
            free(transport->config.server);
        }
        if (transport->config.on_closed) transport->config.on_closed(transport->config.context);
    }
}

static void on_connect(uv_connect_t *request, int status) {
    sp_transport *transport = request->data;
    if (transport->closed) return;
    if (status < 0 && !transport->next_address) {
        lose(transport, "Cannot reach", status);
    } else if (status < 0) {
        uv_close((uv_handle_t *)&transport->tcp, on_handle_closed);
    } else {
        transport->connected = true;
        uv_tcp_nodelay(&transport->tcp, 1);
        sp_transport_allow(transport, transport->read_limit);
        sp_transport_flush(transport);
    }
}

static void connect_socket(sp_transport *transport) {
    const struct addrinfo *address = transport->next_address;
    int status = transport->config.server->lookup_error;
    if (address) {
        transport->next_address = address->ai_next;
        status =
            uv_tcp_connect(&transport->connecting, &transport->tcp, address->ai_addr, on_connect);
    }
    if (status < 0) on_connect(&transport->connecting, status);
}

void sp_transport_start(sp_transport *transport, uv_loop_t *loop, const sp_transport_config *config,
                        sp_link *link) {
    const sp_resolved_address *server = config->server;
    *transport = (sp_transport){.link = link, .config = *config, .read_limit = SIZE_MAX};
    if (config->standalone) {
        uv_timer_init(loop, &transport->timer);
        transport->timer.data = transport;
        transport->handles++;
        uv_timer_start(&transport->timer, on_check, CHECK_MS, CHECK_MS);
    }
    make_socket(transport, loop);
    if (server && config->websocket)
        transport->websocket = sp_websocket_client_create(link, &server->endpoint);
    if (server && (transport->websocket || !config->websocket)) {
        transport->next_address = server->addresses;
        connect_socket(transport);
        return;
    }
    transport->last_error = UV_ENOMEM;
    sp_link_lose(link, "Out of memory.");
    sp_transport_close(transport);
}

void sp_transport_open(sp_transport *transport, uv_loop_t *loop, const sp_endpoint *endpoint,
                       sp_link *link) {
    sp_transport_config config = {.server = malloc(sizeof *config.server), .standalone = true};
    if (config.server) sp_resolved_address_find(config.server, loop, endpoint);
    sp_transport_start(transport, loop, &config, link);
}

void sp_transport_close(sp_transport *transport) {
    if (transport->closed) return;
    sp_transport_flush(transport);
    transport->closed = true;
    transport->connected = false;
    if (transport->config.standalone) uv_close((uv_handle_t *)&transport->timer, on_handle_closed);
    if (!uv_is_closing((uv_handle_t *)&transport->tcp))
        uv_close((uv_handle_t *)&transport->tcp, on_handle_closed);
}
