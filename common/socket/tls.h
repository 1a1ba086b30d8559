/* One end of a TLS connection, through OpenSSL. It touches no socket, and belongs to one thread. */
#pragma once

#include "common/socket/tls_context.h"
#include "common/wire/bytes.h"

enum { SP_TLS_FIRST_BYTE = 22, SP_TLS_RECORD_BYTES = 16 << 10 };

typedef struct sp_tls sp_tls;

/* Takes what must go to the other end, all of it and in order. It may not call back. */
typedef void sp_tls_sender(void *context, sp_bytes encrypted);

/* A server's end if `host` is NULL. Otherwise a client's, which sends its first bytes at once, and
 * accepts only a certificate for that name or address. Returns NULL when memory runs out. */
sp_tls *sp_tls_create(sp_tls_context *settings, const char *host, sp_tls_sender *send,
                      void *context);
void sp_tls_destroy(sp_tls *tls);

typedef enum { SP_TLS_WAITING, SP_TLS_DATA, SP_TLS_CLOSED, SP_TLS_FAILED } sp_tls_status;

/* Takes bytes from the front of `input`. Call it for as long as it gives DATA, which is `plain`,
 * in `buffer`. FAILED fills in the error. */
sp_tls_status sp_tls_read(sp_tls *tls, sp_bytes *input, uint8_t buffer[SP_TLS_RECORD_BYTES],
                          sp_bytes *plain, sp_error *error);

/* The handshake is over, and nothing has failed. Only then can it write. */
bool sp_tls_is_ready(const sp_tls *tls);
bool sp_tls_write(sp_tls *tls, sp_bytes plain);

/* Tells the other end that nothing more will come. */
void sp_tls_end(sp_tls *tls);
