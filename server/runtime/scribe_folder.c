#include "server/runtime/scribe_folder.h"

#include "common/base/text.h"
#include "server/replay/tape.h"
#include "server/runtime/clock.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { ROOM_LETTERS = 32, MOST_NAMESAKES = 1000 };
#define MEASURE_GAP (5 * SP_SECOND) /* others may add to the folder too */

static void make_folders(const char *path) {
    char part[SP_RECORDING_PATH_BYTES];
    sp_text_copy(part, sizeof part, path);
    for (char *slash = strchr(part, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(part, 0777);
        *slash = '/';
    }
}

bool sp_folder_open(sp_folder *folder, const char *path, int64_t most_bytes, sp_error *error) {
    *folder = (sp_folder){.directory = -1, .most_bytes = most_bytes};
    if (strlen(path) + SP_RECORDING_NAME_BYTES >= SP_RECORDING_PATH_BYTES)
        return sp_fail(error, "the name of the folder for recordings is too long.");
    make_folders(path);
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        folder->directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->directory >= 0 && faccessat(folder->directory, ".", W_OK, 0) == 0) return true;
    return sp_fail(error, "cannot record in %s: %s.", path, strerror(errno));
}

void sp_folder_close(sp_folder *folder) {
    if (folder->directory >= 0) close(folder->directory);
}

/* A room's name is a stranger's text: only its plain letters and digits reach the file system. */
static void name_room(char plain[ROOM_LETTERS + 1], const char *room) {
    size_t size = 0;
    for (bool gap = false; *room && size + 1 < ROOM_LETTERS; room++) {
        bool kept = (uint8_t)*room < 0x80 && isalnum(*room);
        if (kept && gap && size) plain[size++] = '-';
        if (kept) plain[size++] = (char)tolower(*room);
        gap = !kept;
    }
    sp_text_copy(plain + size, ROOM_LETTERS + 1 - size, size ? "" : "room");
}

int sp_folder_create(const sp_folder *folder, const sp_replay_label *label, bool hidden,
                     char name[SP_RECORDING_NAME_BYTES]) {
    char room[ROOM_LETTERS + 1];
    char date[32];
    struct tm parts;
    name_room(room, label->room);
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", gmtime_r(&(time_t){label->started}, &parts));
    int file = -1;
    for (int number = 1; file < 0 && number <= MOST_NAMESAKES; number++) {
        snprintf(name, SP_RECORDING_NAME_BYTES, "%s%s-%s", hidden ? SP_HIDDEN_PREFIX : "", date,
                 room);
        if (number > 1) sp_text_append(name, SP_RECORDING_NAME_BYTES, "_%d", number);
        sp_text_append(name, SP_RECORDING_NAME_BYTES, ".spate");
        file = openat(folder->directory, name, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC,
                      hidden ? 0600 : 0666);
        if (file < 0 && errno != EEXIST) break;
    }
    /* Where there are no locks, readers get none either, and so leave every file alone. */
    while (file >= 0 && flock(file, LOCK_EX) != 0 && errno == EINTR) {
    }
    return file;
}

int sp_folder_open_finished(int directory, const char *name) {
    int file = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0 || flock(file, LOCK_SH | LOCK_NB) == 0) return file;
    close(file);
    return -1;
}

int sp_folder_order(const void *a, const void *b) {
    const sp_folder_file *one = a;
    const sp_folder_file *other = b;
    if (one->modified != other->modified) return one->modified > other->modified ? -1 : 1;
    return strcmp(other->name, one->name);
}

sp_folder_file *sp_folder_files(int directory, size_t *count) {
    int own = openat(directory, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *entries = own < 0 ? NULL : fdopendir(own);
    if (!entries) {
        if (own >= 0) close(own);
        return NULL;
    }
    sp_tape files = {0};
    sp_tape_reserve(&files, sizeof(sp_folder_file));
    for (const struct dirent *entry = readdir(entries); entry; entry = readdir(entries)) {
        struct stat status;
        if (fnmatch("*.spate", entry->d_name, FNM_PERIOD) != 0 ||
            strlen(entry->d_name) >= SP_RECORDING_NAME_BYTES ||
            fstatat(directory, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        sp_folder_file file = {.size = status.st_size,
                               .modified = (uint32_t)status.st_mtim.tv_sec * SP_SECOND +
                                           status.st_mtim.tv_nsec};
        sp_text_copy(file.name, sizeof file.name, entry->d_name);
        sp_put_bytes(&files, &file, sizeof file);
    }
    closedir(entries);
    if (files.failed) sp_tape_destroy(&files);
    *count = files.size / sizeof(sp_folder_file);
    if (*count) qsort(files.bytes, *count, sizeof(sp_folder_file), sp_folder_order);
    return (sp_folder_file *)(void *)files.bytes;
}

static bool may_remove(const sp_folder *folder, const char *name) {
#define DIGITS "[0-9][0-9]"
    static const char OURS[] = DIGITS DIGITS DIGITS DIGITS "-" DIGITS DIGITS DIGITS "-*.spate";
    size_t prefix = strlen(SP_HIDDEN_PREFIX);
    if (fnmatch(OURS, name + (strncmp(name, SP_HIDDEN_PREFIX, prefix) ? 0 : prefix), 0) != 0)
        return false;
    int file = sp_folder_open_finished(folder->directory, name);
    if (file >= 0) close(file);
    return file >= 0;
}

static void shed(sp_folder *folder, int64_t allowed) {
    size_t count;
    sp_folder_file *files = sp_folder_files(folder->directory, &count);
    if (!files) return;
    folder->measured = sp_clock_now();
    folder->bytes = 0;
    for (size_t i = 0; i < count; i++)
        folder->bytes += files[i].size;
    int64_t left = folder->bytes;
    size_t kept = count;
    for (; kept > 0 && left > allowed; kept--)
        if (may_remove(folder, files[kept - 1].name)) left -= files[kept - 1].size;
    for (size_t i = kept; i < count && left <= allowed; i++)
        if (may_remove(folder, files[i].name) && unlinkat(folder->directory, files[i].name, 0) == 0)
            folder->bytes -= files[i].size;
    free(files);
}

bool sp_folder_make_room(sp_folder *folder, size_t size) {
    if (!folder->most_bytes) return true;
    int64_t allowed = folder->most_bytes - (int64_t)size;
    if (folder->bytes > allowed || !folder->measured ||
        sp_clock_now() > folder->measured + MEASURE_GAP)
        shed(folder, allowed);
    if (folder->bytes > allowed) return false;
    folder->bytes += (int64_t)size;
    return true;
}
