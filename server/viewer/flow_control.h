/* How fast one viewer's link is, and so which frames it gets.
 *
 * A socket hides its backlog in buffers all along the way. A ping waits in line behind the frames,
 * so the time that it takes beyond the bare round trip is the whole backlog. A viewer whose backlog
 * is too long gets no frames until it has drained, and then a keyframe. */
#pragma once

#include "server/stream/stream_encoder.h"

#define SP_MAX_BACKLOG (250 * SP_MILLISECOND)

typedef struct {
    uint32_t ping_number;
    sp_time ping_sent; /* SP_NEVER unless a ping is unanswered */
    sp_time last_ping; /* when the last was sent */
    bool loaded;       /* frames have gone out since then */
    bool ping_is_bare; /* no frames were ahead of it */
    sp_time base_rtt, last_rtt;
    bool behind;

    bool automatic;
    int chosen;         /* stream, unless it is `automatic` */
    int finest;         /* stream that suits the map */
    int finest_allowed; /* stream that `automatic` may choose: that, or a coarser one under load */
    int wanted;         /* stream */
    int current;        /* the stream whose picture the viewer has, or -1 */
    uint32_t serial;
    sp_time changed;       /* when `wanted` did, or the viewer last fell behind */
    bool upgraded;         /* that change was to a finer stream */
    sp_time upgrade_delay; /* how long all must go well before a finer one is tried */
} sp_flow_control;

sp_flow_control sp_flow_control_start(sp_time now);

/* Returns false if there is no such detail. */
bool sp_flow_control_choose(sp_flow_control *flow, spate_Detail detail, int cells, sp_time now);

/* The streams have started again, on a map of this many cells. */
void sp_flow_control_restart(sp_flow_control *flow, int cells);

/* Under load `auto` gets no stream finer than `level`, and nobody one too fine for the map. */
void sp_flow_control_limit_detail(sp_flow_control *flow, int level);

/* Players are pinged more often, and so are those whose detail has just changed. */
bool sp_flow_control_ping_is_due(const sp_flow_control *flow, bool plays, bool batched,
                                 sp_time now);

/* Notes that a ping goes out, and raises `ping_number` for it. */
void sp_flow_control_ping(sp_flow_control *flow, sp_time now);
void sp_flow_control_pong(sp_flow_control *flow, uint32_t number, sp_time now);

/* The round trip, or the age of the unanswered ping if that is more. */
sp_time sp_flow_control_lag(const sp_flow_control *flow, sp_time now);

/* Judges the link. `oldest` is when the oldest packet that waits for the socket was put. */
void sp_flow_control_update(sp_flow_control *flow, sp_time oldest, sp_time now);

/* Whether the viewer should be sent this frame. If so it is taken to have it. */
bool sp_flow_control_accept(sp_flow_control *flow, const sp_frame_info *frame);

/* A frame that it accepted could not be sent. */
void sp_flow_control_fall_behind(sp_flow_control *flow, sp_time now);

void sp_flow_control_add_demand(const sp_flow_control *flow, sp_demand *demand);
