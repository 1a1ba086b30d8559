#include "server/viewer/flow_control.h"

#define QUICK_PINGS (250 * SP_MILLISECOND)
#define SLOW_PINGS SP_SECOND
#define SETTLING_TIME (8 * SP_SECOND)
#define MIN_UPGRADE_DELAY (4 * SP_SECOND)
#define MAX_UPGRADE_DELAY (128 * SP_SECOND)

/* Nobody's screen shows more, and a finer picture of a huge map would cost the tick too much. */
enum { MAX_AUTOMATIC_BLOCKS = 1 << 20, NO_STREAM = -1 };

sp_flow_control sp_flow_control_start(sp_time now) {
    return (sp_flow_control){.ping_sent = SP_NEVER,
                             .last_ping = now - SLOW_PINGS,
                             .base_rtt = SP_SECOND,
                             .current = NO_STREAM,
                             .changed = now,
                             .upgrade_delay = MIN_UPGRADE_DELAY};
}

void sp_flow_control_limit_detail(sp_flow_control *flow, int level) {
    flow->finest_allowed = sp_max(flow->finest, level);
    flow->wanted = flow->automatic ? sp_max(flow->wanted, flow->finest_allowed)
                                   : sp_max(flow->chosen, level ? flow->finest : 0);
}

static void fit_to_map(sp_flow_control *flow, int cells) {
    flow->finest = 0;
    while (cells >> 2 * flow->finest > MAX_AUTOMATIC_BLOCKS)
        flow->finest++;
    sp_flow_control_limit_detail(flow, 0);
}

bool sp_flow_control_choose(sp_flow_control *flow, spate_Detail detail, int cells, sp_time now) {
    unsigned size = detail;
    if (size > spate_DETAIL_NONE || (size & (size - 1))) return false;
    flow->automatic = detail == spate_DETAIL_AUTO;
    flow->wanted = flow->chosen = flow->automatic ? 0 : sp_lowest_bit(size);
    flow->changed = now;
    flow->upgraded = false;
    fit_to_map(flow, cells);
    return true;
}

void sp_flow_control_restart(sp_flow_control *flow, int cells) {
    flow->current = NO_STREAM;
    if (flow->automatic && flow->wanted == flow->finest) flow->wanted = 0;
    fit_to_map(flow, cells);
}

bool sp_flow_control_ping_is_due(const sp_flow_control *flow, bool plays, bool batched,
                                 sp_time now) {
    bool settling = now - flow->changed < SETTLING_TIME;
    sp_time gap = plays || (settling && !batched) ? QUICK_PINGS : SLOW_PINGS;
    return flow->ping_sent == SP_NEVER && (flow->behind || now - flow->last_ping >= gap);
}

void sp_flow_control_ping(sp_flow_control *flow, sp_time now) {
    flow->ping_number++;
    flow->ping_sent = flow->last_ping = now;
    flow->ping_is_bare = !flow->loaded;
    flow->loaded = false;
}

void sp_flow_control_pong(sp_flow_control *flow, uint32_t number, sp_time now) {
    if (flow->ping_sent == SP_NEVER || number != flow->ping_number) return;
    flow->last_rtt = now - flow->ping_sent;
    flow->ping_sent = SP_NEVER;
    /* Only a bare ping can show that the route itself has become slower. */
    if (flow->ping_is_bare || flow->last_rtt < flow->base_rtt) flow->base_rtt = flow->last_rtt;
    if (!flow->loaded && flow->last_rtt <= flow->base_rtt + SP_MAX_BACKLOG) flow->behind = false;
}

sp_time sp_flow_control_lag(const sp_flow_control *flow, sp_time now) {
    return flow->ping_sent < now - flow->last_rtt ? now - flow->ping_sent : flow->last_rtt;
}

void sp_flow_control_fall_behind(sp_flow_control *flow, sp_time now) {
    if (flow->behind) return;
    flow->behind = true;
    flow->current = NO_STREAM;
    if (flow->upgraded && now - flow->changed < 2 * SETTLING_TIME)
        flow->upgrade_delay = sp_min64(2 * flow->upgrade_delay, MAX_UPGRADE_DELAY);
    if (flow->automatic) flow->wanted = sp_min(flow->wanted + 1, SP_PICTURE_STREAMS - 1);
    flow->changed = now;
    flow->upgraded = false;
}

void sp_flow_control_update(sp_flow_control *flow, sp_time oldest, sp_time now) {
    if (flow->ping_sent < now - flow->base_rtt - SP_MAX_BACKLOG || oldest < now - SP_MAX_BACKLOG)
        sp_flow_control_fall_behind(flow, now);
    bool is_clear = !flow->behind && now - flow->changed > flow->upgrade_delay &&
                    flow->last_rtt - flow->base_rtt < SP_MAX_BACKLOG / 4;
    if (!flow->automatic || !is_clear || flow->wanted <= flow->finest_allowed) return;
    flow->wanted--;
    flow->changed = now;
    flow->upgraded = true;
}

/* A viewer who is changing detail keeps to the old stream until the new one has a keyframe. */
bool sp_flow_control_accept(sp_flow_control *flow, const sp_frame_info *frame) {
    if (frame->index == flow->current && frame->serial - flow->serial > 1)
        flow->current = NO_STREAM;
    bool follows = frame->index == flow->current;
    bool accepted = frame->kind == SP_DELTA ? follows
                                            : frame->index == flow->wanted &&
                                                  !(follows && frame->serial == flow->serial);
    if (!accepted || flow->behind) return false;
    flow->current = frame->index;
    flow->serial = frame->serial;
    flow->loaded = true;
    return true;
}

void sp_flow_control_add_demand(const sp_flow_control *flow, sp_demand *demand) {
    if (flow->behind) return;
    demand->streams |= 1U << flow->wanted;
    if (flow->current != NO_STREAM) demand->streams |= 1U << flow->current;
    if (flow->current != flow->wanted) demand->keyframes |= 1U << flow->wanted;
}
