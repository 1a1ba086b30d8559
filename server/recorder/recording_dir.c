#include "server/recorder/recording_dir.h"

#include "common/os/path.h"
#include "common/text/text.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* With `make`, it first makes the folder and those above it. */
static int open_directory(const char *path, bool make) {
    if (make && !sp_path_make_folders(path, 0777)) return -1;
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

bool sp_recording_dir_open(sp_recording_dir *folder, const char *path, int64_t max_bytes,
                           sp_error *error) {
    *folder =
        (sp_recording_dir){.directory = -1, .max_bytes = max_bytes, .creation_mask = umask(0077)};
    umask(folder->creation_mask);
    if (strlen(path) >= sizeof folder->path)
        return sp_fail(error, "the name of the folder for recordings is too long.");
    SP_TEXT_SET(folder->path, path);
    folder->directory = open_directory(path, true);
    if (folder->directory >= 0 && faccessat(folder->directory, ".", W_OK, 0) == 0) return true;
    return sp_fail(error, "cannot record in %s: %s.", path, strerror(errno));
}

void sp_recording_dir_close(sp_recording_dir *folder) {
    if (folder->directory >= 0) close(folder->directory);
}

bool sp_recording_dir_follow(sp_recording_dir *folder, bool make) {
    struct stat held;
    struct stat named;
    if (fstat(folder->directory, &held) == 0 && stat(folder->path, &named) == 0 &&
        held.st_dev == named.st_dev && held.st_ino == named.st_ino)
        return false;
    int directory = open_directory(folder->path, make);
    if (directory < 0) return false;
    close(folder->directory);
    folder->directory = directory;
    return true;
}

int sp_recording_dir_create(const sp_recording_dir *folder, const char *name, bool is_private) {
    int file = openat(folder->directory, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                      is_private ? 0600 : 0666);
    /* Where there are no locks, readers get none either, and so leave every file alone. */
    while (file >= 0 && flock(file, LOCK_EX) != 0 && errno == EINTR) {
    }
    return file;
}

int sp_recording_dir_create_numbered(const sp_recording_dir *folder, const sp_replay_label *label,
                                     int *number) {
    for (;; ++*number) {
        int file = sp_recording_dir_create(folder, sp_recording_file_name_of(label, *number).text,
                                           label->origin.is_private);
        if (file >= 0 || errno != EEXIST || *number >= SP_MAX_NAMESAKES) return file;
    }
}

int sp_recording_dir_open_file(int directory, const char *name) {
    return openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

int sp_recording_dir_open_finished(int directory, const char *name) {
    int file = sp_recording_dir_open_file(directory, name);
    if (file < 0 || flock(file, LOCK_SH | LOCK_NB) == 0) return file;
    close(file);
    return -1;
}

static int order(const void *a, const void *b) {
    const sp_recording_dir_file *one = a;
    const sp_recording_dir_file *other = b;
    if (one->modified != other->modified) return one->modified > other->modified ? -1 : 1;
    return strcmp(other->name, one->name);
}

static sp_time time_of(struct timespec time) {
    return (uint32_t)time.tv_sec * SP_SECOND + time.tv_nsec;
}

/* Fails unless it is a plain file. */
static bool describe_file(int directory, const char *name, sp_recording_dir_file *file) {
    struct stat status;
    if (strlen(name) >= sizeof file->name ||
        fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode))
        return false;
    *file = (sp_recording_dir_file){.size = status.st_size,
                                    .modified = time_of(status.st_mtim),
                                    .changed = time_of(status.st_ctim),
                                    .inode = status.st_ino};
    SP_TEXT_SET(file->name, name);
    return true;
}

static bool is_unchanged(const sp_recording_dir_file *one, const sp_recording_dir_file *other) {
    return one->size == other->size && one->changed == other->changed && one->inode == other->inode;
}

const void *sp_recording_dir_find(const void *items, size_t count, size_t item_size,
                                  const sp_recording_dir_file *file) {
    const sp_recording_dir_file *found =
        count ? bsearch(file, items, count, item_size, order) : NULL;
    return found && is_unchanged(found, file) ? found : NULL;
}

bool sp_recording_dir_delete(const sp_recording_dir *folder, const sp_recording_dir_file *file) {
    sp_recording_dir_file now;
    return describe_file(folder->directory, file->name, &now) && is_unchanged(&now, file) &&
           unlinkat(folder->directory, file->name, 0) == 0;
}

static int has_replay_name(const struct dirent *entry) {
    return fnmatch("*.spate", entry->d_name, FNM_PERIOD) == 0;
}

sp_recording_dir_file *sp_recording_dir_files(int directory, size_t *count) {
    struct dirent **entries;
    int found = scandirat(directory, ".", &entries, has_replay_name, NULL);
    if (found < 0) return NULL;
    sp_recording_dir_file *files = calloc((size_t)found + 1, sizeof *files);
    *count = 0;
    for (int i = 0; i < found; i++) {
        if (files) *count += describe_file(directory, entries[i]->d_name, &files[*count]);
        free(entries[i]);
    }
    free((void *)entries);
    if (files) qsort(files, *count, sizeof *files, order);
    return files;
}
