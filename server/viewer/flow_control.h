/* How much one viewer's link carries, and whether it is keeping up.
 *
 * A socket hides its backlog in buffers all along the way. A ping waits in line behind the frames,
 * so the time that it takes beyond the bare round trip is the whole backlog, and its answer shows
 * that those frames have arrived. A viewer whose backlog is too long is `behind`: it gets no frames
 * until it has drained. */
#pragma once

#include "common/base/numbers.h"

#include <stdbool.h>

#define SP_MAX_BACKLOG (250 * SP_MILLISECOND)
#define SP_SHORT_BACKLOG (80 * SP_MILLISECOND) /* a ping that takes no more than this is prompt */

typedef struct {
    uint32_t ping_number;
    sp_time ping_sent;     /* SP_NEVER unless a ping is unanswered */
    sp_time last_ping;     /* when the last was sent */
    sp_time ping_interval; /* between that and the one before */
    sp_time last_pong;
    bool ping_is_bare; /* no frames were ahead of it */
    sp_time base_rtt, last_rtt;
    bool behind;
    sp_time late_since; /* when the present run of late answers began, or SP_NEVER */

    /* Bytes of frames and padding: in all, up to the last ping, and up to the last answered. */
    int64_t sent, pinged, received;
    int64_t throughput; /* bytes a second, between the last two answers */
    int64_t capacity;   /* bytes a second that the link is taken to carry */
    bool saturated;     /* it has been too slow, so `capacity` is not just a lower bound */
} sp_flow_control;

sp_flow_control sp_flow_control_start(sp_time now);

/* Whether none is unanswered, and the last is this old. One who is behind is pinged at once. */
bool sp_flow_control_ping_is_due(const sp_flow_control *flow, sp_time gap, sp_time now);

/* Notes that a ping goes out, and raises `ping_number` for it. */
void sp_flow_control_ping(sp_flow_control *flow, sp_time now);

typedef enum {
    SP_PONG_STRAY, /* it answers no ping */
    SP_PONG_PROMPT,
    SP_PONG_LATE,
    SP_PONG_LATER, /* than the one before, which was late too: the backlog grows */
} sp_pong;
sp_pong sp_flow_control_pong(sp_flow_control *flow, uint32_t number, sp_time now);

/* The round trip, or the age of the unanswered ping if that is more. */
sp_time sp_flow_control_lag(const sp_flow_control *flow, sp_time now);

/* Whether the unanswered ping shows a backlog of more than this. */
bool sp_flow_control_is_overdue(const sp_flow_control *flow, sp_time backlog, sp_time now);

/* The bytes that the link carries in this time. */
static inline int64_t sp_flow_control_bytes_in(const sp_flow_control *flow, sp_time time) {
    return flow->capacity * (time / SP_MILLISECOND) / 1000;
}
