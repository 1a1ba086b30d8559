/* The scribe's folder: the names of its files, and its limit. It belongs to the disk thread.
 *
 * A file is locked from its making until the lobby lets go. Nothing lists or removes a locked
 * file, so several servers can share a folder, and a server that is killed frees its files. */
#pragma once

#include "server/runtime/scribe.h"

#define SP_HIDDEN_PREFIX "private-"

typedef struct {
    int directory;
    int64_t most_bytes;
    int64_t bytes; /* as last measured, plus those written since */
    sp_time measured;
} sp_folder;

bool sp_folder_open(sp_folder *folder, const char *path, int64_t most_bytes, sp_error *error);
void sp_folder_close(sp_folder *folder);

/* Makes a new file and locks it. Returns its descriptor, or -1 with errno set. */
int sp_folder_create(const sp_folder *folder, const sp_replay_label *label, bool hidden,
                     char name[SP_RECORDING_NAME_BYTES]);

/* Removes the oldest recordings until `size` more bytes fit. If that cannot be done it removes
 * none, and returns false. It never removes a file that has been renamed. */
bool sp_folder_make_room(sp_folder *folder, size_t size);

/* The rest is for any thread. */
typedef struct {
    char name[SP_RECORDING_NAME_BYTES];
    int64_t size;
    sp_time modified;
} sp_folder_file;

/* The plain files that end in .spate, newest first. The caller frees them. NULL on failure. */
sp_folder_file *sp_folder_files(int directory, size_t *count);

/* For qsort and bsearch, on anything that starts with an `sp_folder_file`. */
int sp_folder_order(const void *a, const void *b);

/* Opens a file for reading, unless it is locked. Returns its descriptor, or -1. */
int sp_folder_open_finished(int directory, const char *name);
