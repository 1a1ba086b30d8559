/* The limits that the operator sets on a server, with their options. */
#pragma once

#include "common/base/numbers.h"
#include "common/options/options.h"

typedef struct {
    int max_connections;
    int max_per_address; /* 0 means the default, from which loopback is exempt */
    int max_rooms;
    int max_cells; /* of all matches in play */
    int max_leaves;
    int max_replays;    /* rooms */
    int max_broadcasts; /* rooms */
    int max_upload_cells;
    sp_time handshake_time, silence_time, seat_time, idle_time, pause_time, drain_time;
} sp_limits;

extern const sp_option SP_LIMIT_OPTIONS[];

static inline int sp_limits_connections_per_address(const sp_limits *limits) {
    return limits->max_per_address ? limits->max_per_address : 32;
}
