/* An archive for the rig: the real writer, with no threads, on a disk that a test can fill. */
#pragma once

#include "server/replay/recorder_ops.h"
#include "tests/support/program.h"

/* Starts zeroed. */
typedef struct {
    bool full;                  /* every recording in progress stops */
    int in_use;                 /* recordings that somebody still holds */
    int count, private_count;   /* of files: N.spate, and private-N.spate, which is never written */
    spate_RecordingList listed; /* newest first */
    scratch folder;
} disk;

sp_recorder_ops open_disk(disk *drive);

/* Requires that nobody holds a recording, and that every listed one plays again exactly. Returns
 * how many of those are complete. */
int close_disk(disk *drive);
