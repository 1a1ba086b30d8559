#include "server/net/writer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

typedef struct {
    uv_write_t request;
    sp_packet *owner;
    sp_written *done;
    uint8_t head[];
} remainder;

static void on_written(uv_write_t *request, int status) {
    remainder *rest = (remainder *)request;
    sp_packet_release(rest->owner);
    if (rest->done) rest->done(request->handle, status);
    free(rest);
}

static uv_buf_t buffer_of(sp_bytes bytes, size_t skipped) {
    return skipped >= bytes.size
               ? uv_buf_init(NULL, 0)
               : uv_buf_init((char *)bytes.data + skipped, (unsigned)(bytes.size - skipped));
}

/* A stream with a hole in it is no use. This makes its reader see the end. */
static void break_off(uv_stream_t *stream) {
    uv_os_fd_t descriptor;
    if (uv_fileno((uv_handle_t *)stream, &descriptor) == 0) shutdown(descriptor, SHUT_RDWR);
}

bool sp_write(uv_stream_t *stream, sp_bytes head, sp_bytes body, sp_packet *owner,
              sp_written *done) {
    uv_buf_t buffers[] = {buffer_of(head, 0), buffer_of(body, 0)};
    int result =
        head.size ? uv_try_write(stream, buffers, 2) : uv_try_write(stream, buffers + 1, 1);
    size_t sent = result < 0 ? 0 : (size_t)result;
    if (sent == head.size + body.size) return true;

    remainder *rest = malloc(sizeof *rest + head.size);
    if (rest) {
        *rest = (remainder){.owner = sp_packet_retain(owner), .done = done};
        if (head.size) memcpy(rest->head, head.data, head.size);
        buffers[0] = buffer_of((sp_bytes){rest->head, head.size}, sent);
        buffers[1] = buffer_of(body, sent > head.size ? sent - head.size : 0);
        if (uv_write(&rest->request, stream, buffers, 2, on_written) == 0) return false;
        sp_packet_release(owner);
        free(rest);
    }
    break_off(stream);
    return false;
}
