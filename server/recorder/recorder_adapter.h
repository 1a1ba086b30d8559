/* Joins the lobby to the scribe, which may not know each other. */
#pragma once

#include "server/replay/recorder_ops.h"

/* `scribe` may be NULL. */
sp_archive sp_archive_of(sp_scribe *scribe);
