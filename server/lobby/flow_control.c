#include "server/lobby/flow_control.h"

#define QUICK_PINGS (250 * SP_MILLISECOND)
#define SLOW_PINGS SP_SECOND
#define SETTLING_TIME (8 * SP_SECOND)
#define MIN_PATIENCE (4 * SP_SECOND)
#define MAX_PATIENCE (128 * SP_SECOND)

/* Nobody's screen shows more, and a finer picture of a huge map would cost the tick too much. */
enum { MAX_AUTOMATIC_BLOCKS = 1 << 20, NO_STREAM = -1 };

sp_flow_control sp_flow_control_start(sp_time now) {
    return (sp_flow_control){.ping_sent = SP_NEVER,
                             .last_ping = now - SLOW_PINGS,
                             .base_rtt = SP_SECOND,
                             .current = NO_STREAM,
                             .changed = now,
                             .patience = MIN_PATIENCE};
}

void sp_flow_control_ration(sp_flow_control *pace, int level) {
    pace->least = sp_max(pace->finest, level);
    pace->wanted = pace->automatic ? sp_max(pace->wanted, pace->least)
                                   : sp_max(pace->chosen, level ? pace->finest : 0);
}

static void fit_to_map(sp_flow_control *pace, int cells) {
    pace->finest = 0;
    while (cells >> 2 * pace->finest > MAX_AUTOMATIC_BLOCKS)
        pace->finest++;
    sp_flow_control_ration(pace, 0);
}

bool sp_flow_control_choose(sp_flow_control *pace, spate_Detail detail, int cells, sp_time now) {
    unsigned size = detail;
    if (size > spate_DETAIL_NONE || (size & (size - 1))) return false;
    pace->automatic = detail == spate_DETAIL_AUTO;
    pace->wanted = pace->chosen = pace->automatic ? 0 : sp_lowest_bit(size);
    pace->changed = now;
    pace->on_trial = false;
    fit_to_map(pace, cells);
    return true;
}

void sp_flow_control_restart(sp_flow_control *pace, int cells) {
    pace->current = NO_STREAM;
    if (pace->automatic && pace->wanted == pace->finest) pace->wanted = 0;
    fit_to_map(pace, cells);
}

bool sp_flow_control_is_settling(const sp_flow_control *pace, sp_time now) {
    return now - pace->changed < SETTLING_TIME;
}

bool sp_flow_control_ping_is_due(const sp_flow_control *pace, bool often, sp_time now) {
    sp_time gap = often ? QUICK_PINGS : SLOW_PINGS;
    return pace->ping_sent == SP_NEVER && (pace->behind || now - pace->last_ping >= gap);
}

void sp_flow_control_ping(sp_flow_control *pace, sp_time now) {
    pace->ping_number++;
    pace->ping_sent = pace->last_ping = now;
    pace->ping_is_bare = !pace->loaded;
    pace->loaded = false;
}

void sp_flow_control_pong(sp_flow_control *pace, uint32_t number, sp_time now) {
    if (pace->ping_sent == SP_NEVER || number != pace->ping_number) return;
    pace->last_rtt = now - pace->ping_sent;
    pace->ping_sent = SP_NEVER;
    /* Only a bare ping can show that the route itself has become slower. */
    if (pace->ping_is_bare || pace->last_rtt < pace->base_rtt) pace->base_rtt = pace->last_rtt;
    if (!pace->loaded && pace->last_rtt <= pace->base_rtt + SP_MAX_BACKLOG) pace->behind = false;
}

sp_time sp_flow_control_lag(const sp_flow_control *pace, sp_time now) {
    return pace->ping_sent < now - pace->last_rtt ? now - pace->ping_sent : pace->last_rtt;
}

void sp_flow_control_fall_behind(sp_flow_control *pace, sp_time now) {
    if (pace->behind) return;
    pace->behind = true;
    pace->current = NO_STREAM;
    if (pace->on_trial && now - pace->changed < 2 * SETTLING_TIME)
        pace->patience = sp_min64(2 * pace->patience, MAX_PATIENCE);
    if (pace->automatic) pace->wanted = sp_min(pace->wanted + 1, SP_PICTURE_STREAMS - 1);
    pace->changed = now;
    pace->on_trial = false;
}

void sp_flow_control_review(sp_flow_control *pace, sp_time oldest, sp_time now) {
    if (pace->ping_sent < now - pace->base_rtt - SP_MAX_BACKLOG || oldest < now - SP_MAX_BACKLOG)
        sp_flow_control_fall_behind(pace, now);
    bool at_ease = !pace->behind && now - pace->changed > pace->patience &&
                   pace->last_rtt - pace->base_rtt < SP_MAX_BACKLOG / 4;
    if (!pace->automatic || !at_ease || pace->wanted <= pace->least) return;
    pace->wanted--;
    pace->changed = now;
    pace->on_trial = true;
}

/* A viewer who is changing detail keeps to the old stream until the new one has a keyframe. */
bool sp_flow_control_accept(sp_flow_control *pace, const sp_frame_info *frame) {
    if (frame->index == pace->current && frame->serial - pace->serial > 1)
        pace->current = NO_STREAM;
    bool follows = frame->index == pace->current;
    bool accepted = frame->kind == SP_DELTA ? follows
                                            : frame->index == pace->wanted &&
                                                  !(follows && frame->serial == pace->serial);
    if (!accepted || pace->behind) return false;
    pace->current = frame->index;
    pace->serial = frame->serial;
    pace->loaded = true;
    return true;
}

void sp_flow_control_add_demand(const sp_flow_control *pace, sp_demand *demand) {
    if (pace->behind) return;
    demand->streams |= 1U << pace->wanted;
    if (pace->current != NO_STREAM) demand->streams |= 1U << pace->current;
    if (pace->current != pace->wanted) demand->keyframes |= 1U << pace->wanted;
}
