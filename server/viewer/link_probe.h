/* Finds out whether a link can carry a dearer stream, without sending it.
 *
 * First the stream is encoded for a few frames, to learn its cost. If the link has not yet carried
 * that much, the viewer's frames are then padded, a little more after each prompt answer to a ping.
 * The padding stops at the first sign of a backlog. The frames go on throughout, so a probe that
 * fails costs the viewer a moment's lag, where a real try would cost it seconds of pictures. */
#pragma once

#include "server/stream/coded_frame.h"
#include "server/viewer/flow_control.h"

/* No frame should take the link longer than this, or the viewer would see the picture stop. */
#define SP_MAX_FRAME_TIME (200 * SP_MILLISECOND)

typedef enum { SP_PROBE_IDLE, SP_PROBE_MEASURING, SP_PROBE_PADDING } sp_probe_phase;

/* Starts zeroed. */
typedef struct {
    sp_probe_phase phase;
    sp_time deadline;
    sp_selection candidate; /* the owner keeps its area up to date */
    int samples;
    int64_t delta_bytes, key_bytes; /* the sum of the samples, and one keyframe */
    int64_t needed;                 /* bytes a second */
    int64_t carried;                /* the most so far, likewise */
    sp_time padded_until;
} sp_link_probe;

typedef enum { SP_PROBE_UNDECIDED, SP_PROBE_PASSED, SP_PROBE_FAILED } sp_probe_verdict;

void sp_link_probe_start(sp_link_probe *probe, const sp_selection *candidate, sp_time now);
void sp_link_probe_add_demand(const sp_link_probe *probe, sp_demand *demand);
void sp_link_probe_on_frame(sp_link_probe *probe, const sp_coded_frame *frame,
                            const sp_flow_control *flow, sp_time now);
void sp_link_probe_on_prompt_pong(sp_link_probe *probe, const sp_flow_control *flow);

/* How many bytes to send after a frame of this size. */
size_t sp_link_probe_padding(sp_link_probe *probe, const sp_flow_control *flow, size_t frame_size,
                             sp_time now);

/* After any other verdict than UNDECIDED it is idle. */
sp_probe_verdict sp_link_probe_judge(sp_link_probe *probe, const sp_flow_control *flow,
                                     sp_time now);

/* A `Padding` message of about this size. Returns NULL when memory runs out. */
sp_packet *sp_padding_packet(size_t size);
