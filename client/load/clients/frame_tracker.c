#include "client/load/clients/frame_tracker.h"

#include "common/base/limits.h"

void sp_frame_tracker_begin(sp_frame_tracker *gaze, int tick_rate, sp_time since) {
    gaze->tick_rate = tick_rate;
    gaze->has_tick = false;
    gaze->last_frame = gaze->counted = since;
}

static int frame_rate(const sp_frame_tracker *gaze) {
    return sp_min(gaze->tick_rate, SP_FRAMES_PER_SECOND);
}

/* How many frames were due since the last. */
static int64_t frames_due(const sp_frame_tracker *gaze, sp_time now) {
    if (gaze->impaired || gaze->last_frame > now) return 0;
    return ((now - gaze->last_frame) * frame_rate(gaze) + SP_SECOND / 2) / SP_SECOND;
}

/* A stretch of time is measured if any of it is. */
static sp_time moment_of(const sp_windowed_stats *books, sp_time start, sp_time end) {
    return start < books->until && end >= books->until ? books->until - 1 : end;
}

static void count_play(sp_frame_tracker *gaze, uint32_t ticks, sp_time now,
                       sp_windowed_stats *books) {
    sp_time when = moment_of(books, gaze->counted, now);
    int64_t microseconds = (now - gaze->counted) / 1000;
    sp_windowed_stats_count(books, SP_STAT_TICKS, ticks, when);
    sp_windowed_stats_count(books, SP_STAT_PLAY_MICROSECONDS, microseconds, when);
    sp_windowed_stats_count(books, SP_STAT_MILLITICKS_DUE,
                            (microseconds * gaze->tick_rate + 500) / 1000, when);
    gaze->counted = now;
}

static void count_gap(const sp_frame_tracker *gaze, sp_time now, sp_windowed_stats *books) {
    int64_t due = frames_due(gaze, now);
    if (due)
        sp_windowed_stats_time(books, SP_FRAME_GAP, now - gaze->last_frame, due,
                               moment_of(books, gaze->last_frame, now));
}

/* Frames are a whole number of ticks apart, so this is the fewest that can have been left out. */
static void count_skips(sp_frame_tracker *gaze, uint32_t ticks, sp_time now,
                        sp_windowed_stats *books) {
    int64_t skipped = (int64_t)(ticks - 1) * frame_rate(gaze) / gaze->tick_rate;
    sp_windowed_stats_count(books, gaze->impaired ? SP_STAT_SKIPPED_IMPAIRED : SP_STAT_SKIPPED,
                            skipped, now);
    if (!sp_windowed_stats_cover(books, now)) return;
    gaze->skipped += skipped;
    gaze->counted_skips = true;
}

void sp_frame_tracker_frame(sp_frame_tracker *gaze, uint32_t tick, sp_time now,
                            sp_windowed_stats *books) {
    if (!gaze->tick_rate || (gaze->has_tick && tick == gaze->tick)) return; /* a change of detail */
    bool follows = gaze->has_tick && tick > gaze->tick;
    if (follows) count_skips(gaze, tick - gaze->tick, now, books);
    if (follows && !gaze->impaired) count_play(gaze, tick - gaze->tick, now, books);
    count_gap(gaze, now, books);
    gaze->has_tick = true;
    gaze->tick = tick;
    gaze->last_frame = gaze->counted = now;
}

sp_time sp_frame_tracker_update(sp_frame_tracker *gaze, sp_time now, sp_windowed_stats *books) {
    if (frames_due(gaze, now) > frame_rate(gaze) / 3) count_play(gaze, 0, now, books);
    return frames_due(gaze, now) ? now - gaze->last_frame : 0;
}

void sp_frame_tracker_end(sp_frame_tracker *gaze, sp_time now, sp_windowed_stats *books) {
    sp_frame_tracker_update(gaze, now, books);
    if (frames_due(gaze, now) > 1) count_gap(gaze, now, books);
    gaze->tick_rate = 0;
}
