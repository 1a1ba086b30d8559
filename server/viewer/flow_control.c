#include "server/viewer/flow_control.h"

/* A link is taken to carry 1 Mbit/s until it has shown otherwise. */
enum { FIRST_CAPACITY = 125000, MIN_CAPACITY = 2000 };

#define MIN_SAMPLE_TIME (100 * SP_MILLISECOND) /* a shorter one would measure a burst */
#define JITTER (5 * SP_MILLISECOND)

sp_flow_control sp_flow_control_start(sp_time now) {
    return (sp_flow_control){.ping_sent = SP_NEVER,
                             .last_ping = now - SP_SECOND,
                             .last_pong = now,
                             .base_rtt = SP_SECOND,
                             .late_since = SP_NEVER,
                             .capacity = FIRST_CAPACITY};
}

bool sp_flow_control_ping_is_due(const sp_flow_control *flow, sp_time gap, sp_time now) {
    return flow->ping_sent == SP_NEVER && (flow->behind || now - flow->last_ping >= gap);
}

void sp_flow_control_ping(sp_flow_control *flow, sp_time now) {
    flow->ping_number++;
    flow->ping_interval = now - flow->last_ping;
    flow->ping_sent = flow->last_ping = now;
    flow->ping_is_bare = flow->pinged == flow->sent;
    flow->pinged = flow->sent;
}

/* The bytes arrived no faster than they were sent, and no faster than they were answered. */
static void measure_throughput(sp_flow_control *flow, sp_time now) {
    sp_time span = sp_max64(sp_max64(flow->ping_interval, now - flow->last_pong), MIN_SAMPLE_TIME);
    flow->throughput = (flow->pinged - flow->received) * 1000 / (span / SP_MILLISECOND);
    flow->received = flow->pinged;
    flow->last_pong = now;
}

/* A client that merely hangs for a moment also answers late, so one answer can only halve it. */
static void lower_capacity(sp_flow_control *flow) {
    int64_t least = sp_max64(flow->capacity / 2, MIN_CAPACITY);
    flow->capacity = sp_min64(flow->capacity, sp_max64(flow->throughput, least));
    flow->saturated = true;
}

sp_pong sp_flow_control_pong(sp_flow_control *flow, uint32_t number, sp_time now) {
    if (flow->ping_sent == SP_NEVER || number != flow->ping_number) return SP_PONG_STRAY;
    sp_time rtt_before = flow->last_rtt;
    flow->last_rtt = now - flow->ping_sent;
    flow->ping_sent = SP_NEVER;
    measure_throughput(flow, now);
    /* Only a bare ping can show that the route itself has become slower. */
    if (flow->ping_is_bare || flow->last_rtt < flow->base_rtt) flow->base_rtt = flow->last_rtt;
    if (flow->last_rtt <= flow->base_rtt + SP_SHORT_BACKLOG) {
        flow->capacity = sp_max64(flow->capacity, flow->throughput);
        flow->late_since = SP_NEVER;
        if (flow->pinged == flow->sent) flow->behind = false;
        return SP_PONG_PROMPT;
    }
    bool grows = flow->late_since != SP_NEVER && flow->last_rtt > rtt_before + JITTER;
    flow->late_since = sp_min64(flow->late_since, now);
    if (grows || flow->behind) lower_capacity(flow);
    return grows ? SP_PONG_LATER : SP_PONG_LATE;
}

sp_time sp_flow_control_lag(const sp_flow_control *flow, sp_time now) {
    return flow->ping_sent < now - flow->last_rtt ? now - flow->ping_sent : flow->last_rtt;
}

bool sp_flow_control_is_overdue(const sp_flow_control *flow, sp_time backlog, sp_time now) {
    return flow->ping_sent < now - flow->base_rtt - backlog;
}
