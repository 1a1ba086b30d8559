/* WebSocket (RFC 6455): the handshake's keys for both ends, and the server's frames. It touches no
 * socket. wslay reads the frames. Those that a server writes are not masked, so a shared packet
 * needs only a few bytes put before it. */
#pragma once

#include "common/wire/bytes.h"

#include <stdbool.h>

enum { SP_WEBSOCKET_HEADER_BYTES = 10, SP_WEBSOCKET_NONCE_BYTES = 16 };
enum { SP_WEBSOCKET_KEY_BYTES = 25, SP_WEBSOCKET_ACCEPT_BYTES = 29 }; /* with the final zero */

typedef struct sp_websocket sp_websocket;

/* The key that a client sends, from random bytes. */
void sp_websocket_key(const uint8_t nonce[SP_WEBSOCKET_NONCE_BYTES],
                      char key[SP_WEBSOCKET_KEY_BYTES]);

/* The handshake's answer to a client's key. Returns false if it is no key. */
bool sp_websocket_accept(const char *key, char accept[SP_WEBSOCKET_ACCEPT_BYTES]);

/* Writes the header of a binary message, and returns its size. */
size_t sp_websocket_header(uint8_t header[SP_WEBSOCKET_HEADER_BYTES], size_t message_size);

/* Returns NULL when memory runs out. */
sp_websocket *sp_websocket_create(void);
void sp_websocket_destroy(sp_websocket *websocket);

typedef enum {
    SP_WEBSOCKET_WAITING,
    SP_WEBSOCKET_DATA,   /* `bytes` are the client's */
    SP_WEBSOCKET_REPLY,  /* `bytes` are to be sent to it */
    SP_WEBSOCKET_CLOSED, /* it closed, or broke the rules */
} sp_websocket_status;

/* Takes bytes from the front of `input`. `bytes` lasts until the next call.
 * A ping or a pong also gives DATA, with no bytes, so that the limits on a client cover them. */
sp_websocket_status sp_websocket_next(sp_websocket *websocket, sp_bytes *input, sp_bytes *bytes);

/* The closing frame, which says whether the client broke the rules. */
sp_bytes sp_websocket_close_frame(sp_websocket *websocket);
