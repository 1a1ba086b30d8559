/* Encodes the captures of one match. A region of a stream is encoded once, however many viewers see
 * it, and only if some do. A stream holds memory only while it has viewers, and briefly after.
 * However many viewers join, skip or jump, a rate has five keyframes a second at most. Only the
 * regions that a pan brings in get their keys at once.
 *
 * An encoder belongs to one thread at a time. It allocates, so that may not be a tick's. */
#pragma once

#include "server/stream/coded_frame.h"

typedef struct sp_stream_encoder sp_stream_encoder;

/* Returns NULL when memory runs out. */
sp_stream_encoder *sp_stream_encoder_create(void);
void sp_stream_encoder_destroy(sp_stream_encoder *encoder); /* accepts NULL */

/* The caller destroys the frame. It is NULL when memory runs out, and the gap in the serials then
 * makes the viewers ask for keys. The capture is good for nothing afterwards. `parallel` may be
 * NULL, and makes no difference to what viewers get. */
sp_coded_frame *sp_stream_encoder_encode(sp_stream_encoder *encoder, sp_capture *capture,
                                         const sp_parallel *parallel);
