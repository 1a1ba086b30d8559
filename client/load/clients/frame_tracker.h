/* Measures one client's frames while a match is in play: the gaps between them, those that were
 * skipped, and how fast the server ticks. It touches no clock or socket.
 *
 * A gap counts once for each frame that was due in it, at the highest rate asked for. A second with
 * no frames is then as many samples as a good second, not one, and frames that come together add
 * none. So percentiles are shares of the time.
 *
 * Skips are counted at the rate asked for. Under `auto` the server may choose either rate and does
 * not say which, so a gap counts at 60 if frames came at 60 both before and after it, and else
 * at 30. */
#pragma once

#include "client/load/stats/stats.h"

/* Starts zeroed but for `asked` and `impaired`. */
typedef struct {
    spate_FrameRate asked;
    bool impaired; /* it reads slowly on purpose, so only its skips are counted, and apart */
    int tick_rate; /* the room's rule; 0 outside play */
    bool has_tick;
    uint32_t tick;
    sp_time last_frame; /* SP_NEVER while no frame is expected yet */
    sp_time counted;    /* the time in play is counted up to here */
    bool fast;          /* the last gap was too short for 30 frames a second */
    int64_t
        doubtful; /* further skips in the last gap, if the next shows that the rate is still 60 */
    int64_t skipped; /* in the measured time, as are the next two */
    int64_t received;
    sp_time play_time;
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

/* Frames for each second of measured play, of which there must have been some. */
double sp_frame_tracker_rate(const sp_frame_tracker *frames);

/* Play has ended, or the viewer has gone. A gap that is still open counts as far as it got. */
void sp_frame_tracker_end(sp_frame_tracker *frames, sp_time now, sp_windowed_stats *stats);
