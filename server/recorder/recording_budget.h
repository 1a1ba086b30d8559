/* How much each recording may write, and which old ones are deleted to make room for it.
 * docs/replays.md states the rules. It belongs to the disk thread. */
#pragma once

#include "server/recorder/recording_dir.h"

enum { SP_OWNER_SLOTS = 1 << 16 };

typedef struct sp_budget_file sp_budget_file;

/* Starts zeroed. The sums are as last measured, plus what has been written since. */
typedef struct {
    sp_budget_file *files; /* newest first */
    size_t count;
    sp_time measured;
    int64_t bytes, visitor_bytes;
    int64_t owner_bytes[SP_OWNER_SLOTS];
} sp_recording_budget;

void sp_recording_budget_destroy(sp_recording_budget *budget);

typedef struct {
    uint32_t owner; /* 0 for the operator */
    int64_t size;
    /* In files that are still open, and so cannot be deleted: the owner's, and all visitors'. */
    int64_t owner_open_bytes, visitor_open_bytes;
    sp_disk_space disk;
} sp_write_request;

/* Makes room for a write and counts it. If the folder's limit forbids it, nothing is deleted. */
bool sp_recording_budget_reserve(sp_recording_budget *budget, const sp_recording_dir *folder,
                                 const sp_write_request *request, sp_error *error);
