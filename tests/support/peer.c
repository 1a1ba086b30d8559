#include "tests/support/peer.h"

#include <arpa/inet.h>
#include <unistd.h>

int open_socket(const program *server) {
    return open_socket_from(server, NULL);
}

int open_socket_from(const program *server, const char *loopback_address) {
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons((uint16_t)strtol(strchr(server->address, ':') + 1, NULL, 10)),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct timeval patience = {.tv_sec = WAIT_TIMEOUT / SP_SECOND};
    require(setsockopt(made, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0);
    struct sockaddr_in own = {.sin_family = AF_INET};
    require(!loopback_address || (inet_pton(AF_INET, loopback_address, &own.sin_addr) == 1 &&
                                  bind(made, (struct sockaddr *)&own, sizeof own) == 0));
    require(connect(made, (struct sockaddr *)&address, sizeof address) == 0);
    return made;
}

/* A failure shows when reading, after whatever the server had still to say. */
void write_socket(int socket, const void *bytes, size_t size) {
    send(socket, bytes, size, MSG_NOSIGNAL);
}

size_t read_to_end(int socket, char *text, size_t capacity) {
    size_t size = 0;
    for (ssize_t got; (got = read(socket, text + size, capacity - 1 - size)) != 0;) {
        require(got > 0);
        size += (size_t)got;
    }
    text[size] = '\0';
    close(socket);
    return size;
}

void http_get(const program *server, const char *path, http_reply *reply) {
    int socket = open_socket(server);
    int size =
        snprintf(reply->text, sizeof reply->text,
                 "GET %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n", path, server->address);
    write_socket(socket, reply->text, (size_t)size);
    const char *end = reply->text + read_to_end(socket, reply->text, sizeof reply->text);
    const char *gap = strstr(reply->text, "\r\n\r\n");
    const char *length = strstr(reply->text, "Content-Length: ");
    require(gap && length);
    reply->status = (int)strtol(reply->text + strlen("HTTP/1.1 "), NULL, 10);
    reply->body = gap + 4;
    reply->body_size = (size_t)(end - reply->body);
    assert_int_equal(strtol(strchr(length, ' '), NULL, 10), reply->body_size);
}

static bool read_exactly(int socket, void *bytes, size_t size) {
    return recv(socket, bytes, size, MSG_WAITALL) == (ssize_t)size;
}

static void shake_hands(int socket) {
    static const char REQUEST[] =
        "GET /ws HTTP/1.1\r\nHost: game.test\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n";
    write_socket(socket, REQUEST, sizeof REQUEST - 1);
    char head[1024] = {0};
    for (size_t size = 0; !strstr(head, "\r\n\r\n"); size++)
        require(size < sizeof head - 1 && read_exactly(socket, head + size, 1));
    assert_contains(head, "HTTP/1.1 101");
}

static void note_message(void *context, const spate_ServerMessage *message) {
    peer *self = context;
    switch (message->which_kind) {
    case spate_ServerMessage_frame_tag: self->frames++; break;
    case spate_ServerMessage_result_tag:
        self->results++, self->result = message->kind.result;
        break;
    case spate_ServerMessage_notice_tag: self->notice = message->kind.notice; break;
    case spate_ServerMessage_search_tag: self->search = message->kind.search; break;
    case spate_ServerMessage_recording_list_tag:
        self->recordings = message->kind.recording_list;
        break;
    case spate_ServerMessage_signed_recording_tag:
        self->signed_recording = message->kind.signed_recording;
        break;
    default: break;
    }
}

void open_peer(peer *self, const program *server, bool websocket, const char *operator_token) {
    *self = (peer){.socket = open_socket(server), .websocket = websocket};
    if (websocket) shake_hands(self->socket);
    sp_link_config config = {.name = "Ada",
                             .operator_token = operator_token,
                             .on_message = note_message,
                             .context = self};
    sp_link_init(&self->link, &config, 0);
}

void close_peer(peer *self) {
    close(self->socket);
    sp_link_destroy(&self->link);
}

/* Frames are short, so that messages straddle them. */
void flush_peer(peer *self) {
    enum { MOST = 100, HEAD = 6 };
    for (sp_bytes output; (output = sp_link_output(&self->link)).size;) {
        size_t size = output.size < MOST ? output.size : MOST;
        uint8_t frame[HEAD + MOST] = {0x82, (uint8_t)(0x80 | size), 1, 2, 3, 4};
        for (size_t i = 0; i < size; i++)
            frame[HEAD + i] = output.data[i] ^ frame[2 + i % 4];
        write_socket(self->socket, self->websocket ? frame : output.data,
                     self->websocket ? HEAD + size : size);
        sp_link_sent(&self->link, size);
    }
}

static bool receive(peer *self, size_t most, size_t *size) {
    uint8_t bytes[1 << 14];
    ssize_t got = read(self->socket, bytes, most < sizeof bytes ? most : sizeof bytes);
    if (got <= 0) return false;
    *size = (size_t)got;
    sp_link_receive(&self->link, (sp_bytes){bytes, *size}, 0);
    return true;
}

static bool receive_frame(peer *self) {
    uint8_t head[8];
    if (!read_exactly(self->socket, head, 2) || head[0] != 0x82) return false;
    size_t left = head[1];
    if (left >= 126) {
        size_t digits = left == 126 ? 2 : 8;
        require(left <= 127 && read_exactly(self->socket, head, digits));
        left = 0;
        for (size_t i = 0; i < digits; i++)
            left = left << 8 | head[i];
    }
    assert_true(left <= 16 << 10);
    for (size_t size; left; left -= size)
        if (!receive(self, left, &size)) return false;
    return true;
}

bool pump(peer *self) {
    flush_peer(self);
    if (!(self->websocket ? receive_frame(self) : receive(self, SIZE_MAX, &(size_t){0})))
        sp_link_lose(&self->link, "The server closed the connection with no goodbye.");
    return sp_link_is_open(&self->link);
}

void expect_goodbye(peer *self, spate_Reason reason, const char *words) {
    PUMP_UNTIL(self, !sp_link_is_open(&self->link));
    assert_contains(self->link.close_reason.text, words);
    assert_int_equal(self->link.reason, reason);
    close_peer(self);
}
