#include "client/connection/websocket_client.h"

#include "common/text/text.h"

#include <sha1.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>
#include <wslay/wslay.h>

enum { NONCE_BYTES = 16, MAX_PING_BYTES = 125, MAX_MESSAGE_BYTES = 4096, HEADERS_BYTES = 32 };

struct sp_websocket_client {
    sp_link *link;
    wslay_frame_context_ptr frames;
    sp_bytes input;
    bool open, owes_pong;
    char accept[32]; /* what the server must answer */
    size_t response_size, ping_size, output_size;
    uint8_t ping[MAX_PING_BYTES];
    /* The request has gone before the response comes, and no frame goes before that has. */
    union {
        char response[4096];
        uint8_t output[MAX_MESSAGE_BYTES + MAX_PING_BYTES + HEADERS_BYTES];
    };
};

static void write_base64(char *text, const uint8_t *bytes, int size) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int first = 0; first < size; first += 3) {
        unsigned group = 0;
        for (int i = first; i < first + 3; i++)
            group = group << 8 | (i < size ? bytes[i] : 0);
        for (int i = 0; i < 4; i++)
            *text++ = first + i <= size ? DIGITS[group >> (18 - 6 * i) & 63] : '=';
    }
    *text = '\0';
}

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
    uint8_t nonce[NONCE_BYTES] = {0};
    char key[64];
    random_bytes(nonce, sizeof nonce, NULL);
    write_base64(key, nonce, sizeof nonce);
    bool bracketed = strchr(endpoint->host, ':');
    websocket->output_size = (size_t)snprintf(
        (char *)websocket->output, sizeof websocket->output,
        "GET /ws HTTP/1.1\r\nHost: %s%s%s:%s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\n\r\n",
        bracketed ? "[" : "", endpoint->host, bracketed ? "]" : "", endpoint->port, key);

    sp_text_copy(key + strlen(key), sizeof key - strlen(key),
                 "258EAFA5-E914-47DA-95CA-C5AB0DC85B11");
    uint8_t digest[SHA1_DIGEST_LENGTH];
    SHA1_CTX sha1;
    SHA1Init(&sha1);
    SHA1Update(&sha1, (const uint8_t *)key, strlen(key));
    SHA1Final(digest, &sha1);
    write_base64(websocket->accept, digest, sizeof digest);
}

sp_websocket_client *sp_websocket_client_create(sp_link *link, const sp_endpoint *endpoint) {
    static const struct wslay_frame_callbacks CALLBACKS = {write_output, read_input, random_bytes};
    sp_websocket_client *websocket = calloc(1, sizeof *websocket);
    if (!websocket || wslay_frame_context_init(&websocket->frames, &CALLBACKS, websocket) != 0) {
        free(websocket);
        return NULL;
    }
    websocket->link = link;
    write_request(websocket, endpoint);
    return websocket;
}

void sp_websocket_client_destroy(sp_websocket_client *websocket) {
    if (websocket) wslay_frame_context_free(websocket->frames);
    free(websocket);
}

static void judge_response(sp_websocket_client *websocket) {
    char *response = websocket->response;
    websocket->open =
        strncmp(response, "HTTP/1.1 101", 12) == 0 && strstr(response, websocket->accept);
    if (websocket->open) return;
    sp_error cause;
    sp_error_set(&cause, "The server opened no WebSocket at /ws. It answered \"%.*s\".",
                 sp_min((int)strcspn(response, "\r\n"), 80), response);
    sp_text_clean(cause.text, false);
    sp_link_lose(websocket->link, cause.text);
}

static void read_response(sp_websocket_client *websocket) {
    if (websocket->output_size)
        sp_link_lose(websocket->link, "The server spoke before it was asked.");
    while (!websocket->open && websocket->input.size && sp_link_is_open(websocket->link)) {
        read_input((uint8_t *)&websocket->response[websocket->response_size++], 1, 0, websocket);
        size_t size = websocket->response_size;
        websocket->response[size] = '\0';
        if (size + 1 == sizeof websocket->response ||
            (size >= 4 && memcmp(websocket->response + size - 4, "\r\n\r\n", 4) == 0))
            judge_response(websocket);
    }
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
