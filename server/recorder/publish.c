#include "server/recorder/publish.h"

#include "server/replay/origin.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool write_copy(const sp_replay *replay, const char *name, int file, sp_error *error) {
    sp_byte_buffer copy = {0};
    sp_origin_copy_as_public(replay, name, &copy);
    bool written = !copy.failed || sp_fail(error, "out of memory.");
    if (copy.size > SP_MAX_REPLAY_BYTES)
        written = sp_fail(error, "the copy would pass the limit of 1 GiB.");
    for (size_t done = 0; written && done < copy.size;) {
        ssize_t count = write(file, copy.bytes + done, copy.size - done);
        written = count > 0 || sp_fail(error, "%s: %s.", name, strerror(errno));
        if (written) done += (size_t)count;
    }
    sp_byte_buffer_destroy(&copy);
    return written && (fsync(file) == 0 || errno == EINVAL ||
                       sp_fail(error, "%s: %s.", name, strerror(errno)));
}

/* Whether a file in the folder is a public replay of the same match. */
static bool is_public_copy(const sp_replay *replay, const sp_recording_dir *folder,
                           const char *name) {
    int file = sp_recording_dir_open_finished(folder->directory, name);
    if (file < 0) return false;
    sp_recording_facts facts;
    sp_replay *other = sp_recording_file_read(file, name, folder->creation_mask, &facts);
    close(file);
    bool same = other && !facts.is_private && other->setup.seed == replay->setup.seed &&
                other->ticks == replay->ticks && other->state_hash == replay->state_hash;
    sp_replay_release(other);
    return same;
}

bool sp_replay_publish(const sp_replay *replay, const sp_recording_dir *folder,
                       sp_recording_file_name *name, sp_error *error) {
    sp_replay_label label = replay->label;
    label.origin.is_private = false;
    int number = 1;
    for (; number < SP_MAX_NAMESAKES; number++) {
        *name = sp_recording_file_name_of(&label, number);
        if (faccessat(folder->directory, name->text, F_OK, 0) != 0) break;
        if (is_public_copy(replay, folder, name->text)) return true;
    }
    int file = sp_recording_dir_create_numbered(folder, &label, &number);
    if (file < 0) return sp_fail(error, "%.300s: %s.", folder->path, strerror(errno));
    *name = sp_recording_file_name_of(&label, number);
    bool written = write_copy(replay, name->text, file, error);
    if (!written) unlinkat(folder->directory, name->text, 0);
    close(file);
    return written;
}
