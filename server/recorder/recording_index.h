/* The list of a folder's recordings. It has a thread of its own, so that reading old files
 * never delays the writing of new ones. Any thread may call these. */
#pragma once

#include "server/recorder/recording_dir.h"
#include "server/runtime/thread.h"

typedef struct {
    const sp_recording_dir *folder; /* only its path and its mask are read */
    sp_thread thread; /* wake it to look at the folder now, and not only in a few seconds */
    uv_mutex_t mutex; /* for changing the entries, and for other threads' reading; never for I/O */
    struct sp_listed_file *entries;
    size_t count;
} sp_recording_index;

/* `index` starts zeroed. Stop it even if this fails. */
bool sp_recording_index_start(sp_recording_index *index, const sp_recording_dir *folder);
void sp_recording_index_stop(sp_recording_index *index);

void sp_recording_index_page(sp_recording_index *index, uint32_t skip, spate_RecordingList *page);
sp_recording_stamp sp_recording_index_stamp(sp_recording_index *index, const char *name,
                                            bool with_private);
