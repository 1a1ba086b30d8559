/* Makes a layout off the network thread, so that it is there when a match needs it. */
#pragma once

#include "server/room/context.h"

typedef struct sp_layout_job sp_layout_job;

/* The settings' map must be of the catalog. Returns NULL when memory runs out. */
sp_layout_job *sp_layout_job_start(const sp_settings *settings, const sp_game_context *game);
void sp_layout_job_release(sp_layout_job *job); /* accepts NULL; work that is under way stops */

bool sp_layout_job_is_done(const sp_layout_job *job);

/* Once it is done. It lives as long as the job, and is NULL if it could not be made. */
sp_layout *sp_layout_job_result(const sp_layout_job *job);
