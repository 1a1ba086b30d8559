#include "client/load/clients/frame_tracker.h"

enum { LOW_RATE = 30, HIGH_RATE = 60 }; /* frames a second */

void sp_frame_tracker_begin(sp_frame_tracker *frames, int tick_rate, sp_time since) {
    frames->tick_rate = tick_rate;
    frames->has_tick = frames->fast = false;
    frames->doubtful = 0;
    frames->last_frame = frames->counted = since;
}

static int frame_rate(const sp_frame_tracker *frames) {
    return sp_min(frames->tick_rate, frames->asked == spate_FRAME_RATE_30 ? LOW_RATE : HIGH_RATE);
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
    if (sp_windowed_stats_cover(stats, when)) {
        frames->received += ticks > 0;
        frames->play_time += now - frames->counted;
    }
    frames->counted = now;
}

static void count_gap(const sp_frame_tracker *frames, sp_time now, sp_windowed_stats *stats) {
    int64_t due = frames_due(frames, now);
    if (due)
        sp_windowed_stats_time(stats, SP_FRAME_GAP, now - frames->last_frame, due,
                               time_of(stats, frames->last_frame, now));
}

/* Frames are a whole number of ticks apart, so this is the fewest that can have been left out. */
static int64_t skips_at(const sp_frame_tracker *frames, int rate, uint32_t ticks) {
    return (int64_t)(ticks - 1) * sp_min(rate, frames->tick_rate) / frames->tick_rate;
}

static int64_t skips_under_auto(sp_frame_tracker *frames, uint32_t ticks) {
    bool fast = ticks < (uint32_t)frames->tick_rate / LOW_RATE;
    int64_t certain = skips_at(frames, LOW_RATE, ticks);
    int64_t confirmed = fast ? frames->doubtful : 0;
    frames->doubtful = frames->fast ? skips_at(frames, HIGH_RATE, ticks) - certain : 0;
    frames->fast = fast;
    return certain + confirmed;
}

static void count_skips(sp_frame_tracker *frames, uint32_t ticks, sp_time now,
                        sp_windowed_stats *stats) {
    int64_t skipped = frames->asked == spate_FRAME_RATE_AUTO
                          ? skips_under_auto(frames, ticks)
                          : skips_at(frames, frame_rate(frames), ticks);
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

double sp_frame_tracker_rate(const sp_frame_tracker *frames) {
    return (double)frames->received * SP_SECOND / (double)frames->play_time;
}

void sp_frame_tracker_end(sp_frame_tracker *frames, sp_time now, sp_windowed_stats *stats) {
    sp_frame_tracker_update(frames, now, stats);
    if (frames_due(frames, now) > 1) count_gap(frames, now, stats);
    frames->tick_rate = 0;
}
