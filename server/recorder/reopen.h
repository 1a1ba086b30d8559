/* Takes up the recordings that an earlier run of the server left unfinished. These wait for the
 * disk, so they are only for the server's start. */
#pragma once

#include "server/recorder/recorder_state.h"

/* Locks the file, cuts it back to its last whole chunk before any result, and sets a new recording
 * up to append to it. Returns what the file holds, or NULL if no match can go on from it. */
sp_replay *sp_recording_reopen(sp_recording *recording, const char *name, sp_error *error);

/* Deletes the folder's recordings that are not locked. */
void sp_recording_dir_clear(const sp_recording_dir *folder);
