#include "server/net/socket.h"

#include "server/net/address.h"
#include "server/net/download.h"
#include "server/net/websocket.h"
#include "server/net/writer.h"
#include "server/runtime/clock.h"

#include <ctype.h>
#include <netinet/tcp.h>
#include <stdlib.h>

#define PARTING_TIME (15 * SP_SECOND)

/* Left alone, the kernel takes megabytes for a client that has stopped reading. */
enum { MOST_UNSENT_BYTES = 16 << 10 };

struct sp_socket {
    uv_tcp_t tcp;
    uv_shutdown_t shutdown;
    sp_sockets *sockets;
    sp_connection *connection; /* NULL once it is parting */
    enum { SILENT, RAW, HTTP, WEBSOCKET, DOWNLOAD, FINISHED } speaks;
    sp_address peer;
    sp_http *http;
    sp_websocket *websocket;
    sp_download *download;
    sp_packet *goodbye; /* held until it is known how to send it */
    bool read_all, wrote_all;
    sp_time part_by;
    TAILQ_ENTRY(sp_socket) in_parting;
};

static uv_stream_t *stream_of(sp_socket *socket) {
    return (uv_stream_t *)&socket->tcp;
}

static void on_closed(uv_handle_t *handle) {
    sp_socket *socket = handle->data;
    sp_http_destroy(socket->http);
    sp_websocket_destroy(socket->websocket);
    sp_packet_release(socket->goodbye);
    free(socket);
}

static void close_parting(sp_socket *socket) {
    if (uv_is_closing((uv_handle_t *)&socket->tcp)) return;
    TAILQ_REMOVE(&socket->sockets->parting, socket, in_parting);
    socket->sockets->parting_count--;
    if (socket->download) sp_download_abandon(socket->download);
    uv_close((uv_handle_t *)&socket->tcp, on_closed);
}

static void on_shutdown(uv_shutdown_t *request, int status) {
    sp_socket *socket = request->handle->data;
    socket->wrote_all = true;
    if (status < 0 || socket->read_all) close_parting(socket);
}

static void on_written(uv_stream_t *stream, int status) {
    sp_socket *socket = stream->data;
    if (!socket->connection) return;
    if (status < 0)
        sp_lobby_lost(socket->connection, sp_clock_now());
    else
        sp_lobby_writable(socket->connection, sp_clock_now());
}

static bool send_packet(sp_socket *socket, sp_packet *packet, sp_written *done) {
    uint8_t header[SP_WEBSOCKET_HEADER_BYTES];
    size_t size = socket->speaks == WEBSOCKET ? sp_websocket_header(header, packet->size) : 0;
    return sp_write(stream_of(socket), (sp_bytes){header, size},
                    (sp_bytes){packet->bytes, packet->size}, packet, done);
}

bool sp_socket_write(void *socket, sp_packet *packet) {
    return send_packet(socket, packet, on_written);
}

/* Sends a parting socket's last bytes, unless it has yet to show which protocol it speaks. */
static void take_leave(sp_socket *socket) {
    if (socket->speaks == FINISHED || socket->download) return;
    if (socket->goodbye && !socket->read_all &&
        (socket->speaks == SILENT || socket->speaks == HTTP))
        return;
    if (socket->goodbye && socket->speaks != HTTP) send_packet(socket, socket->goodbye, NULL);
    if (socket->speaks == WEBSOCKET)
        sp_write(stream_of(socket), sp_websocket_farewell(socket->websocket), (sp_bytes){0}, NULL,
                 NULL);
    socket->speaks = FINISHED;
    if (uv_shutdown(&socket->shutdown, stream_of(socket), on_shutdown) != 0) close_parting(socket);
}

void sp_socket_close(void *socket, sp_packet *goodbye) {
    sp_socket *self = socket;
    sp_sockets *sockets = self->sockets;
    /* A client that has kept silent so long is owed its reason now, whatever it speaks. */
    if (self->connection && self->speaks == SILENT) self->speaks = RAW;
    self->goodbye = self->connection && self->speaks == HTTP ? NULL : sp_packet_hold(goodbye);
    self->connection = NULL;
    self->part_by = sp_clock_now() + PARTING_TIME;
    if (sockets->parting_count >= sockets->most_parting)
        close_parting(TAILQ_FIRST(&sockets->parting));
    TAILQ_INSERT_TAIL(&sockets->parting, self, in_parting);
    sockets->parting_count++;
    take_leave(self);
}

/* Ends the conversation from this side. */
static void hang_up(sp_socket *socket) {
    if (socket->connection)
        sp_lobby_lost(socket->connection, sp_clock_now());
    else
        take_leave(socket);
}

static void read_websocket(sp_socket *socket, sp_bytes input) {
    while (socket->connection) {
        sp_bytes bytes;
        switch (sp_websocket_next(socket->websocket, &input, &bytes)) {
        case SP_WEBSOCKET_WAITING: return;
        case SP_WEBSOCKET_DATA: sp_lobby_receive(socket->connection, bytes, sp_clock_now()); break;
        case SP_WEBSOCKET_CLOSED: hang_up(socket); break;
        case SP_WEBSOCKET_REPLY: /* a client that reads nothing cannot make replies pile up */
            if (!uv_stream_get_write_queue_size(stream_of(socket)))
                sp_write(stream_of(socket), bytes, (sp_bytes){0}, NULL, NULL);
            break;
        }
    }
}

/* A download stays for as long as it makes progress. */
static void on_download(uv_stream_t *stream, bool done) {
    sp_socket *socket = stream->data;
    TAILQ_REMOVE(&socket->sockets->parting, socket, in_parting);
    TAILQ_INSERT_TAIL(&socket->sockets->parting, socket, in_parting);
    socket->part_by = sp_clock_now() + PARTING_TIME;
    if (!done) return;
    socket->download = NULL;
    take_leave(socket);
}

/* Behind a trusted proxy, the lobby learns only now who the client is, and may close the socket. */
static void identify(sp_socket *socket, const char *forwarded) {
    if (!socket->peer.pending || !socket->connection) return;
    socket->peer.pending = false;
    sp_address client = sp_proxies_client(&socket->sockets->proxies, &socket->peer, forwarded);
    sp_lobby_identify(socket->connection, &client, sp_clock_now());
}

static void read_http(sp_socket *socket, sp_bytes input) {
    sp_http_response response = {0};
    if (!socket->http) socket->http = sp_http_create(&socket->sockets->site);
    if (socket->http && !sp_http_read(socket->http, &input, &response)) return;
    if (response.file) {
        socket->speaks = DOWNLOAD;
        socket->download =
            sp_download_start(stream_of(socket), response.file, response.head_only, on_download);
    } else {
        sp_write(stream_of(socket), response.head, response.body, response.owner, NULL);
    }
    if (response.upgrade) socket->websocket = sp_websocket_create();
    if (socket->websocket) {
        socket->speaks = WEBSOCKET;
        identify(socket, sp_http_forwarded(socket->http));
    } else {
        sp_packet_release(socket->goodbye);
        socket->goodbye = NULL;
    }
    sp_http_destroy(socket->http);
    socket->http = NULL;
    if (socket->websocket && socket->connection)
        read_websocket(socket, input);
    else
        hang_up(socket);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    sp_socket *socket = stream->data;
    if (size < 0) {
        socket->read_all = true;
        uv_read_stop(stream);
        hang_up(socket);
        if (socket->wrote_all) close_parting(socket);
    }
    if (size <= 0) return;
    sp_bytes input = {(const uint8_t *)buffer->base, (size_t)size};
    if (socket->speaks == SILENT) socket->speaks = isupper(input.data[0]) ? HTTP : RAW;
    if (socket->speaks == RAW) identify(socket, "");
    if (socket->speaks == HTTP)
        read_http(socket, input);
    else if (!socket->connection)
        take_leave(socket);
    else if (socket->speaks == WEBSOCKET)
        read_websocket(socket, input);
    else
        sp_lobby_receive(socket->connection, input, sp_clock_now());
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    sp_sockets *sockets = ((sp_socket *)handle->data)->sockets;
    (void)suggested;
    *buffer = uv_buf_init((char *)sockets->input, sizeof sockets->input);
}

static bool answer_from_lobby(void *sockets, const char *path, sp_page *page) {
    return sp_lobby_page(((sp_sockets *)sockets)->lobby, path, page, sp_clock_now());
}

void sp_sockets_init(sp_sockets *sockets, const sp_site *site) {
    sockets->site = *site;
    sockets->site.page = answer_from_lobby;
    sockets->site.context = sockets;
    sockets->most_parting = SP_MOST_PARTING;
    TAILQ_INIT(&sockets->parting);
}

void sp_sockets_accept(sp_sockets *sockets, uv_stream_t *listener) {
    sp_socket *socket = calloc(1, sizeof *socket);
    if (!socket) abort(); /* libuv accepts nobody else until this one is taken */
    socket->sockets = sockets;
    uv_tcp_init(listener->loop, &socket->tcp);
    socket->tcp.data = socket;
    struct sockaddr_storage peer;
    uv_os_fd_t descriptor;
    if (uv_accept(listener, stream_of(socket)) != 0 ||
        uv_tcp_getpeername(&socket->tcp, (struct sockaddr *)&peer, &(int){sizeof peer}) != 0 ||
        uv_fileno((uv_handle_t *)&socket->tcp, &descriptor) != 0) {
        uv_close((uv_handle_t *)&socket->tcp, on_closed);
        return;
    }
    uv_tcp_nodelay(&socket->tcp, 1);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){MOST_UNSENT_BYTES}, sizeof(int));
    uv_read_start(stream_of(socket), lend_buffer, on_read);
    socket->peer = sp_address_of(&peer);
    socket->peer.pending = sp_proxies_include(&sockets->proxies, &peer);
    socket->connection = sp_lobby_connect(sockets->lobby, socket, &socket->peer, sp_clock_now());
}

sp_time sp_sockets_sweep(sp_sockets *sockets, sp_time now) {
    while (sockets->parting_count && TAILQ_FIRST(&sockets->parting)->part_by <= now)
        close_parting(TAILQ_FIRST(&sockets->parting));
    return sockets->parting_count ? TAILQ_FIRST(&sockets->parting)->part_by : SP_NEVER;
}
