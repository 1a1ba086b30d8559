#include "server/net/line_writer.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>
#include <uv.h>

typedef struct entry {
    STAILQ_ENTRY(entry) in_queue;
    char text[];
} entry;

struct sp_line_writer {
    int descriptor;
    sp_drop_report *report;
    uv_mutex_t lock; /* guards the rest, and is never held during a write */
    uv_cond_t changed;
    STAILQ_HEAD(, entry) queue;
    size_t queued_bytes;
    int64_t dropped;
    bool writing, closing;
};

static bool write_all(int descriptor, const char *text) {
    for (size_t left = strlen(text); left;) {
        ssize_t size = write(descriptor, text, left);
        if (size > 0) {
            text += size;
            left -= (size_t)size;
        } else if (size < 0 && errno == EAGAIN) { /* another process made it non-blocking */
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (size == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

static bool write_unlocked(sp_line_writer *writer, const char *text) {
    writer->writing = true;
    uv_mutex_unlock(&writer->lock);
    bool written = write_all(writer->descriptor, text);
    uv_mutex_lock(&writer->lock);
    writer->writing = false;
    return written;
}

static void write_next(sp_line_writer *writer) {
    entry *next = STAILQ_FIRST(&writer->queue);
    STAILQ_REMOVE_HEAD(&writer->queue, in_queue);
    writer->queued_bytes -= strlen(next->text);
    bool written = write_unlocked(writer, next->text);
    free(next);
    writer->dropped += !written;
    int64_t dropped = writer->dropped;
    if (!written || !dropped || !writer->report || !STAILQ_EMPTY(&writer->queue)) return;
    char line[256];
    writer->report(line, sizeof line, dropped);
    if (write_unlocked(writer, line)) writer->dropped -= dropped;
}

static void free_writer(sp_line_writer *writer) {
    for (entry *first = STAILQ_FIRST(&writer->queue), *next; first; first = next) {
        next = STAILQ_NEXT(first, in_queue);
        free(first);
    }
    uv_cond_destroy(&writer->changed);
    uv_mutex_destroy(&writer->lock);
    free(writer);
}

static void run(void *argument) {
    sp_line_writer *writer = argument;
    uv_mutex_lock(&writer->lock);
    while (!writer->closing) {
        if (STAILQ_EMPTY(&writer->queue)) {
            uv_cond_broadcast(&writer->changed);
            uv_cond_wait(&writer->changed, &writer->lock);
        } else {
            write_next(writer);
        }
    }
    uv_mutex_unlock(&writer->lock);
    free_writer(writer);
}

sp_line_writer *sp_line_writer_create(int descriptor, sp_drop_report *report) {
    sp_line_writer *writer = calloc(1, sizeof *writer);
    if (!writer) return NULL;
    writer->descriptor = descriptor;
    writer->report = report;
    STAILQ_INIT(&writer->queue);
    uv_mutex_init(&writer->lock);
    uv_cond_init(&writer->changed);
    uv_thread_t thread;
    if (uv_thread_create(&thread, run, writer) != 0) {
        free_writer(writer);
        return NULL;
    }
    pthread_detach(thread);
    return writer;
}

void sp_line_writer_print(sp_line_writer *writer, bool important, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) return;
    size_t size = (size_t)length;
    size_t limit = important ? SP_MAX_QUEUED_IMPORTANT_BYTES : SP_MAX_QUEUED_TEXT_BYTES;
    uv_mutex_lock(&writer->lock);
    entry *added = writer->queued_bytes + size <= limit ? malloc(sizeof *added + size + 1) : NULL;
    if (added) {
        memcpy(added->text, text, size + 1);
        STAILQ_INSERT_TAIL(&writer->queue, added, in_queue);
        writer->queued_bytes += size;
        uv_cond_broadcast(&writer->changed);
    } else {
        writer->dropped++;
    }
    uv_mutex_unlock(&writer->lock);
    free(text);
}

bool sp_line_writer_flush(sp_line_writer *writer, sp_time timeout) {
    sp_time deadline = (sp_time)uv_hrtime() + timeout;
    uv_mutex_lock(&writer->lock);
    bool busy;
    while ((busy = writer->writing || !STAILQ_EMPTY(&writer->queue))) {
        sp_time left = deadline - (sp_time)uv_hrtime();
        if (left <= 0) break;
        (void)uv_cond_timedwait(&writer->changed, &writer->lock, (uint64_t)left);
    }
    uv_mutex_unlock(&writer->lock);
    return !busy;
}

void sp_line_writer_destroy(sp_line_writer *writer) {
    if (!writer) return;
    uv_mutex_lock(&writer->lock);
    writer->closing = true;
    uv_cond_broadcast(&writer->changed);
    uv_mutex_unlock(&writer->lock);
}
