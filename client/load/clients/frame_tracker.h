/* Measures one client's frames while a match is in play: the gaps between them, those that were
 * skipped, and how fast the server ticks. It touches no clock or socket.
 *
 * A gap counts once for each frame that was due in it. A second with no frames is then 30 samples
 * beside a good second's 30, not one, and frames that come together add none. So percentiles are
 * shares of the time. */
#pragma once

#include "client/load/stats/stats.h"

/* Starts zeroed but for `impaired`. */
typedef struct {
    bool impaired; /* it reads slowly on purpose, so only its skips are counted, and apart */
    int tick_rate; /* the room's rule; 0 outside play */
    bool has_tick;
    uint32_t tick;
    sp_time last_frame; /* SP_NEVER while no frame is expected yet */
    sp_time counted;    /* the time in play is counted up to here */
    int64_t skipped;    /* in the measured time */
    bool counted_skips; /* two frames in a row have been compared in that time */
} sp_frame_tracker;

/* Play has begun. The first frame is expected from `since`; give SP_NEVER if the match may still
 * have to be built. */
void sp_frame_tracker_begin(sp_frame_tracker *frames, int tick_rate, sp_time since);

void sp_frame_tracker_frame(sp_frame_tracker *frames, uint32_t tick, sp_time now,
                            sp_windowed_stats *stats);

/* Call it a few times a second, so that a server that has stopped shows while it is stopped.
 * Returns how long a frame has been awaited. */
sp_time sp_frame_tracker_update(sp_frame_tracker *frames, sp_time now, sp_windowed_stats *stats);

/* Play has ended, or the viewer has gone. A gap that is still open counts as far as it got. */
void sp_frame_tracker_end(sp_frame_tracker *frames, sp_time now, sp_windowed_stats *stats);
