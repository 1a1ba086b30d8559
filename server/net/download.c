#include "server/net/download.h"

#include "server/http/http_request.h"
#include "server/replay/recorder_ops.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 32 << 10 };

/* It is always either being filled or being written, and is freed when one of those ends. */
struct sp_download {
    uv_loop_t *loop;
    sp_output *output; /* NULL once it is abandoned */
    sp_download_news *tell;
    uv_work_t filling;
    char path[SP_PATH_BYTES];
    bool head_only, begun;
    int64_t offset, left;
    size_t size;
    char piece[PIECE_BYTES];
};

/* The file is opened for each piece, so that downloads hold no descriptors beyond their sockets. */
static void fill(uv_work_t *work) {
    sp_download *download = work->data;
    int file = open(download->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    bool found = file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    if (!download->begun) {
        download->begun = true;
        download->left = found && !download->head_only ? status.st_size : 0;
        download->size =
            sp_http_head(download->piece, PIECE_BYTES, found ? 200 : 404,
                         "application/octet-stream", found ? (size_t)status.st_size : 0,
                         found ? "Content-Disposition: attachment\r\n" : "", time(NULL));
    } else {
        ssize_t size = found
                           ? pread(file, download->piece,
                                   (size_t)sp_min64(download->left, PIECE_BYTES), download->offset)
                           : 0;
        download->size = size > 0 ? (size_t)size : 0;
        download->offset += (int64_t)download->size;
        download->left -= (int64_t)download->size;
    }
    if (file >= 0) close(file);
}

static void end(sp_download *download) {
    if (download->output) download->tell(download->output->stream, true);
    free(download);
}

static void on_filled(uv_work_t *work, int status);

static void on_written(void *context, int status) {
    sp_download *download = context;
    if (status < 0 || !download->output || !download->left) {
        end(download);
        return;
    }
    download->tell(download->output->stream, false);
    uv_queue_work(download->loop, &download->filling, fill, on_filled);
}

static void on_filled(uv_work_t *work, int status) {
    sp_download *download = work->data;
    sp_write piece = {.body = {(const uint8_t *)download->piece, download->size},
                      .on_done = on_written,
                      .context = download};
    sp_write_status written = status < 0 || !download->output || !download->size
                                  ? SP_WRITE_FAILED
                                  : sp_output_write(download->output, piece);
    if (written == SP_WRITE_SENT) on_written(download, 0);
    if (written == SP_WRITE_FAILED) end(download);
}

sp_download *sp_download_start(sp_output *output, const char *path, bool head_only,
                               sp_download_news *tell) {
    sp_download *download = malloc(sizeof *download);
    if (!download) return NULL;
    *download = (sp_download){.loop = output->stream->loop,
                              .output = output,
                              .tell = tell,
                              .filling.data = download,
                              .head_only = head_only};
    snprintf(download->path, sizeof download->path, "%s", path);
    uv_queue_work(download->loop, &download->filling, fill, on_filled);
    return download;
}

void sp_download_abandon(sp_download *download) {
    download->output = NULL;
}
