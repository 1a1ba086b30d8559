#include "common/websocket/websocket.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wslay/wslay.h>

enum { FINAL = 0x80, MAX_CONTROL_BYTES = 125 };

struct sp_websocket {
    wslay_frame_context_ptr reader;
    sp_bytes *input;
    uint16_t closing_code;
    bool replied; /* to a ping that has yet to be reported as data */
    size_t control_size;
    uint8_t control[2 + MAX_CONTROL_BYTES]; /* a frame to send */
};

void sp_websocket_key(const uint8_t nonce[SP_WEBSOCKET_NONCE_BYTES],
                      char key[SP_WEBSOCKET_KEY_BYTES]) {
    EVP_EncodeBlock((uint8_t *)key, nonce, SP_WEBSOCKET_NONCE_BYTES);
}

bool sp_websocket_accept(const char *key, char accept[SP_WEBSOCKET_ACCEPT_BYTES]) {
    static const char SUFFIX[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    if (strlen(key) != SP_WEBSOCKET_KEY_BYTES - 1) return false;
    char joined[SP_WEBSOCKET_KEY_BYTES + sizeof SUFFIX];
    snprintf(joined, sizeof joined, "%.*s%s", SP_WEBSOCKET_KEY_BYTES - 1, key, SUFFIX);
    uint8_t digest[SHA_DIGEST_LENGTH];
    if (!SHA1((const uint8_t *)joined, strlen(joined), digest)) return false;
    EVP_EncodeBlock((uint8_t *)accept, digest, sizeof digest);
    return true;
}

size_t sp_websocket_header(uint8_t header[SP_WEBSOCKET_HEADER_BYTES], size_t message_size) {
    size_t extra = 0;
    header[0] = FINAL | WSLAY_BINARY_FRAME;
    header[1] = (uint8_t)message_size;
    if (message_size > MAX_CONTROL_BYTES) {
        extra = message_size > UINT16_MAX ? 8 : 2;
        header[1] = message_size > UINT16_MAX ? 127 : 126;
    }
    for (size_t i = 0; i < extra; i++)
        header[2 + i] = (uint8_t)((uint64_t)message_size >> 8 * (extra - 1 - i));
    return 2 + extra;
}

static ssize_t read_input(uint8_t *buffer, size_t capacity, int flags, void *context) {
    sp_bytes *input = ((sp_websocket *)context)->input;
    size_t size = input->size < capacity ? input->size : capacity;
    (void)flags;
    if (!size) return -1;
    memcpy(buffer, input->data, size);
    *input = (sp_bytes){input->data + size, input->size - size};
    return (ssize_t)size;
}

sp_websocket *sp_websocket_create(void) {
    static const struct wslay_frame_callbacks CALLBACKS = {.recv_callback = read_input};
    sp_websocket *websocket = calloc(1, sizeof *websocket);
    if (!websocket) return NULL;
    websocket->closing_code = WSLAY_CODE_NORMAL_CLOSURE;
    if (wslay_frame_context_init(&websocket->reader, &CALLBACKS, websocket) == 0) return websocket;
    free(websocket);
    return NULL;
}

void sp_websocket_destroy(sp_websocket *websocket) {
    if (websocket) wslay_frame_context_free(websocket->reader);
    free(websocket);
}

static sp_bytes control_frame(sp_websocket *websocket, uint8_t opcode) {
    size_t size = websocket->control_size;
    websocket->control[0] = FINAL | opcode;
    websocket->control[1] = (uint8_t)size;
    websocket->control_size = 0;
    return (sp_bytes){websocket->control, 2 + size};
}

static sp_websocket_status fail(sp_websocket *websocket, uint16_t code) {
    websocket->closing_code = code;
    return SP_WEBSOCKET_CLOSED;
}

static sp_websocket_status no_data(sp_websocket *websocket, sp_bytes *bytes) {
    websocket->replied = false;
    *bytes = (sp_bytes){websocket->control, 0};
    return SP_WEBSOCKET_DATA;
}

sp_websocket_status sp_websocket_next(sp_websocket *websocket, sp_bytes *input, sp_bytes *bytes) {
    if (websocket->replied) return no_data(websocket, bytes);
    websocket->input = input;
    for (;;) {
        struct wslay_frame_iocb part;
        ssize_t size = wslay_frame_recv(websocket->reader, &part);
        if (size == WSLAY_ERR_WANT_READ && !input->size) return SP_WEBSOCKET_WAITING;
        if (size == WSLAY_ERR_WANT_READ) continue;
        if (size < 0 || !part.mask || part.rsv) return fail(websocket, WSLAY_CODE_PROTOCOL_ERROR);
        *bytes = (sp_bytes){part.data, part.data_length};
        switch (part.opcode) {
        case WSLAY_BINARY_FRAME:
        case WSLAY_CONTINUATION_FRAME: return SP_WEBSOCKET_DATA;
        case WSLAY_CONNECTION_CLOSE: return SP_WEBSOCKET_CLOSED;
        case WSLAY_PONG: return no_data(websocket, bytes);
        case WSLAY_PING:
            if (part.payload_length > MAX_CONTROL_BYTES)
                return fail(websocket, WSLAY_CODE_PROTOCOL_ERROR);
            memcpy(websocket->control + 2 + websocket->control_size, part.data, part.data_length);
            websocket->control_size += part.data_length;
            if (websocket->control_size < part.payload_length) break;
            *bytes = control_frame(websocket, WSLAY_PONG);
            websocket->replied = true;
            return SP_WEBSOCKET_REPLY;
        default: return fail(websocket, WSLAY_CODE_UNSUPPORTED_DATA);
        }
    }
}

sp_bytes sp_websocket_close_frame(sp_websocket *websocket) {
    websocket->control[2] = (uint8_t)(websocket->closing_code >> 8);
    websocket->control[3] = (uint8_t)websocket->closing_code;
    websocket->control_size = 2;
    return control_frame(websocket, WSLAY_CONNECTION_CLOSE);
}
