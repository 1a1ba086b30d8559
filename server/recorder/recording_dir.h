/* The folder of recordings, and the files in it. An `sp_recording_dir` belongs to one thread.
 *
 * A file is locked from its making until the lobby releases it. Nothing lists or removes a locked
 * file, so several servers can share a folder, and a server that is killed frees its files. */
#pragma once

#include "server/recorder/recording_file.h"

typedef struct {
    char path[SP_RECORDING_PATH_BYTES - SP_RECORDING_NAME_BYTES];
    int directory;
    int64_t max_bytes;
    mode_t creation_mask; /* the process's umask */
} sp_recording_dir;

/* Makes it if it is missing. Call it while no other thread makes files. Close it either way. */
bool sp_recording_dir_open(sp_recording_dir *folder, const char *path, int64_t max_bytes,
                           sp_error *error);
void sp_recording_dir_close(sp_recording_dir *folder);

/* If the path now leads to another folder, opens that one and returns true. With `make`, it first
 * makes the folder if it is missing. */
bool sp_recording_dir_follow(sp_recording_dir *folder, bool make);

/* Makes a new file and locks it. Returns its descriptor, or -1 with errno set. */
int sp_recording_dir_create(const sp_recording_dir *folder, const char *name, bool is_private);

/* The same, under the label's first free name from `number` on, which it leaves in `number`. */
int sp_recording_dir_create_numbered(const sp_recording_dir *folder, const sp_replay_label *label,
                                     int *number);

typedef struct {
    char name[SP_RECORDING_NAME_BYTES];
    int64_t size;
    sp_time modified, changed; /* its content; that or its name, mode or links */
    ino_t inode;
} sp_recording_dir_file;

/* Deletes a file, unless it has changed since it was listed. */
bool sp_recording_dir_delete(const sp_recording_dir *folder, const sp_recording_dir_file *file);

/* The rest is for any thread. */

/* The plain files that end in .spate, newest first. The caller frees them. NULL on failure. */
sp_recording_dir_file *sp_recording_dir_files(int directory, size_t *count);

/* Finds a file that has not changed, among items in that order that each start with one. */
const void *sp_recording_dir_find(const void *items, size_t count, size_t item_size,
                                  const sp_recording_dir_file *file);

/* These return a descriptor for reading, or -1. The second refuses a locked file. */
int sp_recording_dir_open_file(int directory, const char *name);
int sp_recording_dir_open_finished(int directory, const char *name);
