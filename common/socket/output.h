/* Writes to a libuv stream, plainly or through TLS. What the stream does not take at once waits in
 * order, and the caller bounds that. A body is shared and not copied, so with TLS it is encrypted a
 * record at a time, as the stream takes it. All of this is on the stream's thread. */
#pragma once

#include "common/socket/tls.h"
#include "common/wire/packet.h"

#include <sys/queue.h>
#include <uv.h>

/* `status` is libuv's. Closing the stream cancels all writes that wait. */
typedef void sp_output_callback(void *context, int status);

typedef struct {
    sp_bytes head; /* copied if it must wait */
    sp_bytes body; /* lies in `owner`, which is held, or else lasts until the write is done */
    sp_packet *owner;
    sp_output_callback *on_done; /* only for a write that had to wait; may be NULL */
    void *context;
} sp_write;

/* It must stay where it is. Callers may read the members above the line. */
typedef struct {
    uv_stream_t *stream;
    sp_tls *tls; /* or NULL */
    /* ---------- */
    STAILQ_HEAD(, sp_queued_write) unencrypted;
    size_t unencrypted_bytes;
    int records_waiting, failure;
    uv_shutdown_t shutdown;
    sp_output_callback *on_ended;
    void *context;
    bool must_end;
} sp_output;

void sp_output_init(sp_output *output, uv_stream_t *stream);

/* Call it once the stream is closed. */
void sp_output_destroy(sp_output *output);

/* As `sp_tls_create`. The caller reads through `tls`, and writes nothing until that is ready. */
bool sp_output_start_tls(sp_output *output, sp_tls_context *settings, const char *host);

/* After a failure the stream is shut down, so that its reader sees the end. */
typedef enum { SP_WRITE_SENT, SP_WRITE_WAITING, SP_WRITE_FAILED } sp_write_status;
sp_write_status sp_output_write(sp_output *output, sp_write write);

size_t sp_output_unsent(const sp_output *output);

/* Ends the stream's output after all that waits. On a failure it may call back at once. */
void sp_output_end(sp_output *output, sp_output_callback *on_ended, void *context);
