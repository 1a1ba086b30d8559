#include "client/load/clients/frame_tracker.h"

#include "common/base/limits.h"

void sp_frame_tracker_begin(sp_frame_tracker *frames, int tick_rate, sp_time since) {
    frames->tick_rate = tick_rate;
    frames->has_tick = false;
    frames->last_frame = frames->counted = since;
}

static int frame_rate(const sp_frame_tracker *frames) {
    return sp_min(frames->tick_rate, SP_FRAMES_PER_SECOND);
}

/* How many frames were due since the last. */
static int64_t frames_due(const sp_frame_tracker *frames, sp_time now) {
    if (frames->impaired || frames->last_frame > now) return 0;
    return ((now - frames->last_frame) * frame_rate(frames) + SP_SECOND / 2) / SP_SECOND;
}

/* A stretch of time is measured if any of it is. */
static sp_time time_of(const sp_windowed_stats *stats, sp_time start, sp_time end) {
    return start < stats->until && end >= stats->until ? stats->until - 1 : end;
}

static void count_play(sp_frame_tracker *frames, uint32_t ticks, sp_time now,
                       sp_windowed_stats *stats) {
    sp_time when = time_of(stats, frames->counted, now);
    int64_t microseconds = (now - frames->counted) / 1000;
    sp_windowed_stats_count(stats, SP_STAT_TICKS, ticks, when);
    sp_windowed_stats_count(stats, SP_STAT_PLAY_MICROSECONDS, microseconds, when);
    sp_windowed_stats_count(stats, SP_STAT_MILLITICKS_DUE,
                            (microseconds * frames->tick_rate + 500) / 1000, when);
    frames->counted = now;
}

static void count_gap(const sp_frame_tracker *frames, sp_time now, sp_windowed_stats *stats) {
    int64_t due = frames_due(frames, now);
    if (due)
        sp_windowed_stats_time(stats, SP_FRAME_GAP, now - frames->last_frame, due,
                               time_of(stats, frames->last_frame, now));
}

/* Frames are a whole number of ticks apart, so this is the fewest that can have been left out. */
static void count_skips(sp_frame_tracker *frames, uint32_t ticks, sp_time now,
                        sp_windowed_stats *stats) {
    int64_t skipped = (int64_t)(ticks - 1) * frame_rate(frames) / frames->tick_rate;
    sp_windowed_stats_count(stats, frames->impaired ? SP_STAT_SKIPPED_IMPAIRED : SP_STAT_SKIPPED,
                            skipped, now);
    if (!sp_windowed_stats_cover(stats, now)) return;
    frames->skipped += skipped;
    frames->counted_skips = true;
}

void sp_frame_tracker_frame(sp_frame_tracker *frames, uint32_t tick, sp_time now,
                            sp_windowed_stats *stats) {
    if (!frames->tick_rate || (frames->has_tick && tick == frames->tick))
        return; /* a change of detail */
    bool follows = frames->has_tick && tick > frames->tick;
    if (follows) count_skips(frames, tick - frames->tick, now, stats);
    if (follows && !frames->impaired) count_play(frames, tick - frames->tick, now, stats);
    count_gap(frames, now, stats);
    frames->has_tick = true;
    frames->tick = tick;
    frames->last_frame = frames->counted = now;
}

sp_time sp_frame_tracker_update(sp_frame_tracker *frames, sp_time now, sp_windowed_stats *stats) {
    if (frames_due(frames, now) > frame_rate(frames) / 3) count_play(frames, 0, now, stats);
    return frames_due(frames, now) ? now - frames->last_frame : 0;
}

void sp_frame_tracker_end(sp_frame_tracker *frames, sp_time now, sp_windowed_stats *stats) {
    sp_frame_tracker_update(frames, now, stats);
    if (frames_due(frames, now) > 1) count_gap(frames, now, stats);
    frames->tick_rate = 0;
}
