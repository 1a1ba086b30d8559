/* What it takes to play on from where a recording stops. Any thread may call these. */
#pragma once

#include "server/engine/match/match.h"
#include "server/replay/writer.h"

/* Plays to the replay's last tick, which takes as long as preparing a match and a seek. The caller
 * owns the match and a reference to its layout, and must keep the replay for as long as those. */
sp_match *sp_resume_match(sp_replay *replay, int max_leaves, sp_error *error);

/* Sets a writer's `size` and `chain` to those of the replay's file, without any credits and result.
 * It can then end the file, or take ticks after `sp_writer_resume`. Returns the least tick that an
 * event may have. */
uint32_t sp_resume_writer(sp_writer *writer, const sp_replay *replay);
