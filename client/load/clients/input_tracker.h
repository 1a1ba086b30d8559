/* One player's inputs: when each is due, and what became of it. It touches no clock or socket.
 *
 * Inputs are due on a fixed schedule that never waits for an answer, and latency runs from when
 * one was due. So a stall of a second costs a second's inputs, not one. A server applies only the
 * newest input, so an echo answers all before it as well. */
#pragma once

#include "client/load/stats/stats.h"

/* Starts zeroed but for `period` and `timeout`. */
typedef struct {
    sp_time period, timeout;
    bool running;
    bool lost_any;      /* an input went unanswered */
    uint32_t settled;   /* the sequence of the last input that is accounted for */
    uint32_t sent;      /* and of the last that was sent */
    sp_time oldest_due; /* of the one after `settled` */
} sp_input_tracker;

void sp_input_tracker_start(sp_input_tracker *inputs, sp_time first_due);

/* When the next input is due, or SP_NEVER. */
sp_time sp_input_tracker_next_due(const sp_input_tracker *inputs);

/* When the oldest input that awaits an answer was due, or SP_NEVER. */
sp_time sp_input_tracker_oldest(const sp_input_tracker *inputs);

/* Returns the sequence for the input that is due. */
uint32_t sp_input_tracker_send(sp_input_tracker *inputs);

void sp_input_tracker_echo(sp_input_tracker *inputs, uint32_t sequence, sp_time now,
                           sp_windowed_stats *stats);

/* Gives up on the inputs that have waited for `timeout`. That is the latency that they count with,
 * and they are failures whether or not they were due in the measured time. */
void sp_input_tracker_expire(sp_input_tracker *inputs, sp_time now, sp_windowed_stats *stats);

/* Play has ended or paused, so no frame can answer what waits. The news of that is its answer. */
void sp_input_tracker_cut_short(sp_input_tracker *inputs, sp_time now, sp_windowed_stats *stats);

/* The connection broke: all that waits is unanswered. */
void sp_input_tracker_fail_pending(sp_input_tracker *inputs, sp_windowed_stats *stats);
