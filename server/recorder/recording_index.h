/* The list of a folder's public recordings. A thread of its own keeps it, so that reading old files
 * never holds up the writing of new ones. Any thread may call these. */
#pragma once

#include "server/recorder/recording_dir.h"

typedef struct sp_list sp_list;

/* It follows the folder's path. Returns NULL on failure. */
sp_list *sp_list_create(const sp_folder *folder);
void sp_list_destroy(sp_list *list); /* accepts NULL */

/* Makes it look at the folder now, and not only in a few seconds. */
void sp_list_refresh(sp_list *list);

void sp_list_page(sp_list *list, uint32_t skip, spate_RecordingList *page);
sp_recording_stamp sp_list_stamp(sp_list *list, const char *name);
