#include "common/socket/output.h"

#include <stdlib.h>
#include <string.h>

typedef struct sp_queued_write {
    uv_write_t request;
    STAILQ_ENTRY(sp_queued_write) in_queue;
    sp_write write;
    uint8_t head[];
} queued_write;

void sp_output_init(sp_output *output, uv_stream_t *stream) {
    *output = (sp_output){.stream = stream};
    STAILQ_INIT(&output->unencrypted);
}

void sp_output_destroy(sp_output *output) {
    sp_tls_destroy(output->tls);
    output->tls = NULL;
}

static size_t size_of(const sp_write *write) {
    return write->head.size + write->body.size;
}

static void drop_front(sp_bytes *bytes, size_t size) {
    if (size) *bytes = (sp_bytes){bytes->data + size, bytes->size - size};
}

static void advance(sp_write *write, size_t size) {
    size_t from_head = size < write->head.size ? size : write->head.size;
    drop_front(&write->head, from_head);
    drop_front(&write->body, size - from_head);
}

static queued_write *hold(const sp_write *write) {
    queued_write *held = malloc(sizeof *held + write->head.size);
    if (!held) return NULL;
    held->write = *write;
    held->write.head.data = held->head;
    if (write->head.size) memcpy(held->head, write->head.data, write->head.size);
    sp_packet_retain(write->owner);
    return held;
}

static void release(queued_write *held) {
    sp_packet_release(held->write.owner);
    free(held);
}

static void complete(queued_write *held, int status) {
    sp_write write = held->write;
    release(held);
    if (write.on_done) write.on_done(write.context, status);
}

static void on_written(uv_write_t *request, int status) {
    complete((queued_write *)request, status);
}

/* A stream with a hole in it is no use. */
static sp_write_status fail(sp_output *output) {
    uv_os_fd_t descriptor;
    if (uv_fileno((uv_handle_t *)output->stream, &descriptor) == 0) shutdown(descriptor, SHUT_RDWR);
    output->failure = UV_EPIPE;
    return SP_WRITE_FAILED;
}

/* Returns how many there are. */
static unsigned fill_buffers(uv_buf_t buffers[2], const sp_write *write) {
    unsigned count = 0;
    if (write->head.size)
        buffers[count++] = uv_buf_init((char *)write->head.data, (unsigned)write->head.size);
    if (write->body.size)
        buffers[count++] = uv_buf_init((char *)write->body.data, (unsigned)write->body.size);
    return count;
}

static sp_write_status write_as_it_is(sp_output *output, sp_write write) {
    uv_buf_t buffers[2];
    int sent = uv_try_write(output->stream, buffers, fill_buffers(buffers, &write));
    if (sent > 0) advance(&write, (size_t)sent);
    if (!size_of(&write)) return SP_WRITE_SENT;
    queued_write *rest = hold(&write);
    if (!rest) return fail(output);
    unsigned count = fill_buffers(buffers, &rest->write);
    if (uv_write(&rest->request, output->stream, buffers, count, on_written) == 0)
        return SP_WRITE_WAITING;
    release(rest);
    return fail(output);
}

/* Sends records until all of the write is in them, or one has to wait. */
static void send_encrypted(sp_output *output, sp_write *write) {
    while (size_of(write) && !output->records_waiting && !output->failure) {
        uint8_t joined[SP_TLS_RECORD_BYTES];
        sp_bytes plain = write->head.size ? write->head : write->body;
        if (plain.size > sizeof joined) plain.size = sizeof joined;
        if (write->head.size && write->body.size) { /* one record, and one system call */
            size_t room = sizeof joined - plain.size;
            size_t more = write->body.size < room ? write->body.size : room;
            memcpy(joined, plain.data, plain.size);
            memcpy(joined + plain.size, write->body.data, more);
            plain = (sp_bytes){joined, plain.size + more};
        }
        if (!sp_tls_write(output->tls, plain)) fail(output);
        advance(write, plain.size);
    }
}

static void on_shutdown(uv_shutdown_t *request, int status) {
    const sp_output *output = request->data;
    output->on_ended(output->context, status);
}

static void end_if_due(sp_output *output) {
    if (!output->must_end || !STAILQ_EMPTY(&output->unencrypted)) return;
    output->must_end = false;
    if (output->tls) sp_tls_end(output->tls);
    output->shutdown.data = output;
    int status = uv_shutdown(&output->shutdown, output->stream, on_shutdown);
    if (status) output->on_ended(output->context, status);
}

static void on_record_written(void *context, int status) {
    sp_output *output = context;
    output->records_waiting--;
    if (status < 0) output->failure = status;
    for (queued_write *first; (first = STAILQ_FIRST(&output->unencrypted));) {
        output->unencrypted_bytes -= size_of(&first->write);
        send_encrypted(output, &first->write);
        if (output->records_waiting) {
            output->unencrypted_bytes += size_of(&first->write);
            return;
        }
        STAILQ_REMOVE_HEAD(&output->unencrypted, in_queue);
        complete(first, output->failure);
    }
    end_if_due(output);
}

static void send_record(void *context, sp_bytes record) {
    sp_output *output = context;
    sp_write write = {.head = record, .on_done = on_record_written, .context = output};
    if (!output->failure && write_as_it_is(output, write) == SP_WRITE_WAITING)
        output->records_waiting++;
}

bool sp_output_start_tls(sp_output *output, sp_tls_context *settings, const char *host) {
    output->tls = sp_tls_create(settings, host, send_record, output);
    return output->tls;
}

sp_write_status sp_output_write(sp_output *output, sp_write write) {
    if (!size_of(&write)) return SP_WRITE_SENT;
    if (!output->tls) return write_as_it_is(output, write);
    bool is_first = STAILQ_EMPTY(&output->unencrypted);
    if (is_first) send_encrypted(output, &write);
    if (output->failure) return fail(output);
    if (is_first && !output->records_waiting) return SP_WRITE_SENT;
    queued_write *rest = hold(&write);
    if (!rest) return fail(output);
    STAILQ_INSERT_TAIL(&output->unencrypted, rest, in_queue);
    output->unencrypted_bytes += size_of(&write);
    return SP_WRITE_WAITING;
}

size_t sp_output_unsent(const sp_output *output) {
    return uv_stream_get_write_queue_size(output->stream) + output->unencrypted_bytes;
}

void sp_output_end(sp_output *output, sp_output_callback *on_ended, void *context) {
    output->on_ended = on_ended;
    output->context = context;
    output->must_end = true;
    end_if_due(output);
}
