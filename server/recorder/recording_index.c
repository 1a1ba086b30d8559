#include "server/recorder/recording_index.h"

#include "common/text/text.h"
#include "server/runtime/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LISTED = 10000 }; /* and as many again that have private names */
#define UPDATE_GAP (3 * SP_SECOND)
#define READING_TIME (SP_SECOND / 2) /* a large folder is listed bit by bit, newest first */

typedef struct sp_listed_file {
    sp_recording_dir_file file;
    spate_RecordingInfo *info; /* NULL if the file is private, or no replay */
} entry;

/* A name goes into addresses and headers as it is. */
static bool is_plain(const char *name) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    return !name[strspn(name, PLAIN)];
}

static bool has_private_name(const char *name) {
    return strncmp(name, SP_PRIVATE_PREFIX, strlen(SP_PRIVATE_PREFIX)) == 0;
}

static spate_RecordingInfo *summarise(const sp_recording_index *index, int file,
                                      const sp_recording_dir_file *about) {
    sp_recording_facts facts;
    sp_replay *replay =
        sp_recording_file_read(file, about->name, index->folder->creation_mask, &facts);
    spate_RecordingInfo *info = replay && !facts.is_private ? malloc(sizeof *info) : NULL;
    if (info) {
        *info = (spate_RecordingInfo){
            .started = (uint32_t)replay->label.started,
            .seconds = (uint32_t)sp_divide_up((int)replay->ticks, replay->setup.rules.tick_rate),
            .kilobytes = (uint32_t)sp_divide_up((int)replay->size, 1000),
            .teams = (uint32_t)replay->teams,
            .names_count = (pb_size_t)sp_min(replay->teams, SP_COUNT(info->names))};
        SP_TEXT_SET(info->name, about->name);
        SP_TEXT_SET(info->room, replay->label.room);
        SP_TEXT_SET(info->map, replay->label.map);
        for (int team = 0; team < info->names_count; team++)
            SP_TEXT_SET(info->names[team], sp_replay_name(replay, team, replay->ticks));
    }
    sp_replay_release(replay);
    return info;
}

static const entry *find(const entry *entries, size_t count, const sp_recording_dir_file *file) {
    return sp_recording_dir_find(entries, count, sizeof *entries, file);
}

static void replace_entries(sp_recording_index *index, entry *entries, size_t count) {
    entry *old = index->entries;
    size_t old_count = index->count;
    uv_mutex_lock(&index->mutex);
    index->entries = entries;
    index->count = count;
    uv_mutex_unlock(&index->mutex);
    for (size_t i = 0; i < old_count; i++)
        if (!find(entries, count, &old[i].file)) free(old[i].info);
    free(old);
}

/* Reads the files that are new or have changed. Returns whether it left some for the next look. */
static bool read_folder(sp_recording_index *index, int directory) {
    size_t file_count;
    sp_recording_dir_file *files = sp_recording_dir_files(directory, &file_count);
    entry *entries = files ? calloc(file_count + 1, sizeof *entries) : NULL;
    size_t count = 0;
    bool more = false;
    sp_time deadline = sp_clock_now() + READING_TIME;
    size_t counts[2] = {0}; /* by `is_private` */
    for (size_t i = 0; entries && i < file_count; i++) {
        bool is_private = has_private_name(files[i].name);
        if (!is_plain(files[i].name) || counts[is_private]++ >= MAX_LISTED) continue;
        const entry *known = find(index->entries, index->count, &files[i]);
        if (known) entries[count++] = *known;
        if (known) continue;
        more = sp_clock_now() > deadline;
        int file = more ? -1 : sp_recording_dir_open_finished(directory, files[i].name);
        if (file < 0) continue;
        entries[count++] = (entry){files[i], is_private ? NULL : summarise(index, file, &files[i])};
        close(file);
    }
    if (entries) replace_entries(index, entries, count);
    free(files);
    return more;
}

/* The folder is opened each time, since it may have been replaced. */
static bool update(sp_recording_index *index) {
    int directory = open(index->folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0) {
        if (errno == ENOENT || errno == ENOTDIR) replace_entries(index, NULL, 0);
        return false;
    }
    bool more = read_folder(index, directory);
    close(directory);
    return more;
}

static void run_thread(void *argument) {
    sp_recording_index *index = argument;
    while (!index->thread.stopping)
        if (!update(index)) sp_thread_sleep(&index->thread, sp_clock_now() + UPDATE_GAP);
}

bool sp_recording_index_start(sp_recording_index *index, const sp_recording_dir *folder) {
    index->folder = folder;
    uv_mutex_init(&index->mutex);
    return sp_thread_start(&index->thread, run_thread, index);
}

void sp_recording_index_stop(sp_recording_index *index) {
    sp_thread_stop(&index->thread);
    replace_entries(index, NULL, 0);
    uv_mutex_destroy(&index->mutex);
}

void sp_recording_index_page(sp_recording_index *index, uint32_t skip, spate_RecordingList *page) {
    page->recordings_count = 0;
    page->total = 0;
    uv_mutex_lock(&index->mutex);
    for (size_t i = 0; i < index->count; i++) {
        const spate_RecordingInfo *info = index->entries[i].info;
        if (info && page->total++ >= skip && page->recordings_count < SP_COUNT(page->recordings))
            page->recordings[page->recordings_count++] = *info;
    }
    uv_mutex_unlock(&index->mutex);
}

sp_recording_stamp sp_recording_index_stamp(sp_recording_index *index, const char *name,
                                            bool with_private) {
    sp_recording_stamp stamp = {0};
    uv_mutex_lock(&index->mutex);
    for (size_t i = 0; i < index->count && !stamp.size; i++) {
        const sp_recording_dir_file *file = &index->entries[i].file;
        if (strcmp(file->name, name) == 0 &&
            (index->entries[i].info || (with_private && has_private_name(name))))
            stamp = (sp_recording_stamp){file->size, file->changed};
    }
    uv_mutex_unlock(&index->mutex);
    return stamp;
}
