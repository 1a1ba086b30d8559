#include "client/connection/websocket_client.h"

#include "common/http_head/http_head.h"
#include "common/text/text.h"
#include "common/websocket/websocket.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>
#include <wslay/wslay.h>

enum { MAX_QUOTE_BYTES = 80, MAX_PING_BYTES = 125, MAX_MESSAGE_BYTES = 4096, HEADERS_BYTES = 32 };

struct sp_websocket_client {
    sp_link *link;
    wslay_frame_context_ptr frames;
    sp_bytes input;
    bool open, owes_pong;
    char accept[SP_WEBSOCKET_ACCEPT_BYTES]; /* what the server must answer */
    sp_http_message_head response;
    sp_http_text answer;
    char quote[MAX_QUOTE_BYTES + 1]; /* the response's start, for an error */
    size_t quote_size, ping_size, output_size;
    uint8_t ping[MAX_PING_BYTES];
    uint8_t output[MAX_MESSAGE_BYTES + MAX_PING_BYTES + HEADERS_BYTES];
};

static ssize_t read_input(uint8_t *buffer, size_t capacity, int flags, void *context) {
    sp_websocket_client *websocket = context;
    (void)flags;
    if (capacity > websocket->input.size) capacity = websocket->input.size;
    memcpy(buffer, websocket->input.data, capacity);
    websocket->input.data += capacity;
    websocket->input.size -= capacity;
    return capacity ? (ssize_t)capacity : -1;
}

static ssize_t write_output(const uint8_t *bytes, size_t size, int flags, void *context) {
    sp_websocket_client *websocket = context;
    (void)flags;
    memcpy(websocket->output + websocket->output_size, bytes, size);
    websocket->output_size += size;
    return (ssize_t)size;
}

static int random_bytes(uint8_t *mask, size_t size, void *context) {
    (void)context;
    return uv_random(NULL, NULL, mask, size, 0, NULL) == 0 ? 0 : -1;
}

static void write_request(sp_websocket_client *websocket, const sp_endpoint *endpoint) {
    uint8_t nonce[SP_WEBSOCKET_NONCE_BYTES] = {0};
    char key[SP_WEBSOCKET_KEY_BYTES];
    random_bytes(nonce, sizeof nonce, NULL);
    sp_websocket_key(nonce, key);
    sp_websocket_accept(key, websocket->accept);
    bool bracketed = strchr(endpoint->host, ':');
    websocket->output_size = (size_t)snprintf(
        (char *)websocket->output, sizeof websocket->output,
        "GET /%sws HTTP/1.1\r\nHost: %s%s%s:%s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\n\r\n",
        endpoint->folder, bracketed ? "[" : "", endpoint->host, bracketed ? "]" : "",
        endpoint->port, key);
}

static void on_header(void *answer, const char *name, sp_bytes piece, bool first) {
    (void)first;
    if (strcasecmp(name, "sec-websocket-accept") == 0) sp_http_text_append(answer, piece);
}

sp_websocket_client *sp_websocket_client_create(sp_link *link, const sp_endpoint *endpoint) {
    static const struct wslay_frame_callbacks CALLBACKS = {write_output, read_input, random_bytes};
    sp_websocket_client *websocket = calloc(1, sizeof *websocket);
    if (!websocket || wslay_frame_context_init(&websocket->frames, &CALLBACKS, websocket) != 0) {
        free(websocket);
        return NULL;
    }
    websocket->link = link;
    sp_http_head_init(&websocket->response, SP_HTTP_RESPONSE, on_header, &websocket->answer);
    write_request(websocket, endpoint);
    return websocket;
}

void sp_websocket_client_destroy(sp_websocket_client *websocket) {
    if (websocket) wslay_frame_context_free(websocket->frames);
    free(websocket);
}

static void read_response(sp_websocket_client *websocket) {
    if (websocket->output_size) {
        sp_link_lose(websocket->link, "The server spoke before it was asked.");
        return;
    }
    for (size_t i = 0; i < websocket->input.size && websocket->quote_size < MAX_QUOTE_BYTES; i++)
        websocket->quote[websocket->quote_size++] = (char)websocket->input.data[i];
    if (sp_http_head_read(&websocket->response, &websocket->input) == SP_HTTP_INCOMPLETE) return;
    websocket->open =
        websocket->response.status == 101 && strstr(websocket->answer.text, websocket->accept);
    /* A refusal waits for the rest of the line that it quotes. */
    if (websocket->open ||
        (!strchr(websocket->quote, '\n') && websocket->quote_size < MAX_QUOTE_BYTES))
        return;
    sp_error cause;
    sp_error_set(&cause, "The server opened no WebSocket at /ws. It answered \"%.*s\".",
                 (int)strcspn(websocket->quote, "\r\n"), websocket->quote);
    sp_text_clean(cause.text, false);
    sp_link_lose(websocket->link, cause.text);
}

static void take_ping(sp_websocket_client *websocket, const struct wslay_frame_iocb *part) {
    if (websocket->owes_pong) websocket->ping_size = 0; /* only the newest needs an answer */
    memcpy(websocket->ping + websocket->ping_size, part->data, part->data_length);
    websocket->ping_size += part->data_length;
    websocket->owes_pong = websocket->ping_size == part->payload_length;
}

void sp_websocket_client_receive(sp_websocket_client *websocket, sp_bytes input, sp_time now) {
    websocket->input = input;
    if (!websocket->open) read_response(websocket);
    while (websocket->open && sp_link_is_open(websocket->link)) {
        struct wslay_frame_iocb part;
        ssize_t size = wslay_frame_recv(websocket->frames, &part);
        if (size == WSLAY_ERR_WANT_READ && !websocket->input.size) return;
        if (size == WSLAY_ERR_WANT_READ) continue;
        int opcode = size < 0 || part.mask || part.rsv ? -1 : part.opcode;
        if (opcode == WSLAY_BINARY_FRAME || opcode == WSLAY_CONTINUATION_FRAME)
            sp_link_receive(websocket->link, (sp_bytes){part.data, part.data_length}, now);
        else if (opcode == WSLAY_PING && part.payload_length <= MAX_PING_BYTES)
            take_ping(websocket, &part);
        else if (opcode == WSLAY_CONNECTION_CLOSE)
            sp_link_lose(websocket->link, "The server closed the WebSocket.");
        else if (opcode != WSLAY_PONG)
            sp_link_lose(websocket->link, "The server broke the rules of WebSocket.");
    }
}

static void wrap(sp_websocket_client *websocket, uint8_t opcode, sp_bytes payload) {
    struct wslay_frame_iocb frame = {.fin = 1,
                                     .opcode = opcode,
                                     .payload_length = payload.size,
                                     .mask = 1,
                                     .data = payload.data,
                                     .data_length = payload.size};
    if (wslay_frame_send(websocket->frames, &frame) < 0)
        sp_link_lose(websocket->link, "The system has no random bytes for a WebSocket.");
}

sp_bytes sp_websocket_client_output(sp_websocket_client *websocket) {
    if (websocket->open && !websocket->output_size) {
        if (websocket->owes_pong) {
            wrap(websocket, WSLAY_PONG, (sp_bytes){websocket->ping, websocket->ping_size});
            websocket->owes_pong = false;
            websocket->ping_size = 0;
        }
        sp_bytes messages = sp_link_output(websocket->link);
        if (messages.size > MAX_MESSAGE_BYTES) messages.size = MAX_MESSAGE_BYTES;
        if (messages.size) wrap(websocket, WSLAY_BINARY_FRAME, messages);
        sp_link_sent(websocket->link, messages.size);
    }
    return (sp_bytes){websocket->output, websocket->output_size};
}

void sp_websocket_client_sent(sp_websocket_client *websocket, size_t size) {
    websocket->output_size -= size;
    memmove(websocket->output, websocket->output + size, websocket->output_size);
}
