#include "server/recorder/reopen.h"

#include "server/replay/resume.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static int number_in(const char *name, const sp_replay_label *label) {
    for (int number = 1; number <= SP_MAX_NAMESAKES; number++)
        if (strcmp(name, sp_recording_file_name_of(label, number).text) == 0) return number;
    return 0;
}

static bool take_up(sp_recording *recording, const char *name, const sp_replay *replay, int file,
                    sp_error *error) {
    recording->label = replay->label;
    recording->number = number_in(name, &replay->label);
    if (!recording->number) return sp_fail(error, "%s is of another match.", name);
    if (!replay->complete && !replay->cut_short)
        return sp_fail(error, "%s: %s", name, replay->flaw.text);
    recording->min_event_tick = sp_resume_writer(&recording->writer, replay);
    off_t size = (off_t)recording->writer.size;
    if (ftruncate(file, size) != 0 || lseek(file, size, SEEK_SET) != size)
        return sp_fail(error, "%s: %s.", name, strerror(errno));
    recording->file = file;
    recording->reopened = true;
    recording->written = size;
    recording->tick = replay->ticks;
    return true;
}

sp_replay *sp_recording_reopen(sp_recording *recording, const char *name, sp_error *error) {
    const sp_recording_dir *folder = &recording->recorder->folder;
    int file = openat(folder->directory, name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        sp_error_set(error, "%s: %s.", name, strerror(errno));
        return NULL;
    }
    while (flock(file, LOCK_EX) != 0 && errno == EINTR) { /* an index may be reading it */
    }
    sp_recording_facts facts;
    sp_replay *replay = sp_recording_file_read(file, name, folder->creation_mask, &facts);
    if (replay && take_up(recording, name, replay, file, error)) return replay;
    if (!replay) sp_error_set(error, "%s holds no match.", name);
    sp_replay_release(replay);
    close(file);
    return NULL;
}

void sp_recording_dir_clear(const sp_recording_dir *folder) {
    size_t count = 0;
    sp_recording_dir_file *files = sp_recording_dir_files(folder->directory, &count);
    for (size_t i = 0; files && i < count; i++) {
        int file = sp_recording_dir_open_finished(folder->directory, files[i].name);
        if (file < 0) continue;
        sp_recording_dir_delete(folder, &files[i]);
        close(file);
    }
    free(files);
}
