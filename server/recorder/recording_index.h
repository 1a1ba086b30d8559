/* The list of a folder's public recordings. It has a thread of its own, so that reading old files
 * never delays the writing of new ones. Any thread may call these. */
#pragma once

#include "server/recorder/recording_dir.h"

typedef struct sp_recording_index sp_recording_index;

/* It follows the folder's path. Returns NULL on failure. */
sp_recording_index *sp_recording_index_create(const sp_recording_dir *folder);
void sp_recording_index_destroy(sp_recording_index *index); /* accepts NULL */

/* Makes it look at the folder now, and not only in a few seconds. */
void sp_recording_index_refresh(sp_recording_index *index);

void sp_recording_index_page(sp_recording_index *index, uint32_t skip, spate_RecordingList *page);
sp_recording_stamp sp_recording_index_stamp(sp_recording_index *index, const char *name);
