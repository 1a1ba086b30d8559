#include "server/viewer/link_probe.h"

#include <stdlib.h>

enum { SAMPLES = 3, MIN_PADDED_RATE = 16000 };
enum { HEADROOM_PERCENT = 125 }; /* so that a stream that varies a little still fits */

#define PROBE_TIME (10 * SP_SECOND)
#define MAX_FRAME_GAP (100 * SP_MILLISECOND) /* a longer pause is not made up for */
#define MAX_PADDED_BACKLOG (200 * SP_MILLISECOND)

void sp_link_probe_start(sp_link_probe *probe, const sp_selection *candidate, sp_time now) {
    *probe = (sp_link_probe){SP_PROBE_MEASURING, now + PROBE_TIME, *candidate};
}

void sp_link_probe_add_demand(const sp_link_probe *probe, sp_demand *demand) {
    if (probe->phase != SP_PROBE_MEASURING) return;
    /* A match that stands still has no deltas to measure. */
    bool urgent = demand->urgent[probe->candidate.rate];
    sp_demand_add(demand, &probe->candidate, probe->key_bytes ? &probe->candidate : NULL);
    demand->urgent[probe->candidate.rate] = urgent;
}

void sp_link_probe_on_frame(sp_link_probe *probe, const sp_coded_frame *frame,
                            const sp_flow_control *flow, sp_time now) {
    const sp_selection *candidate = &probe->candidate;
    if (probe->phase != SP_PROBE_MEASURING || frame->rates[candidate->rate].still) return;
    if (sp_coded_frame_covers(frame, candidate, NULL))
        probe->key_bytes = (int64_t)sp_coded_frame_measure(frame, candidate, NULL);
    if (!probe->key_bytes || !sp_coded_frame_covers(frame, candidate, candidate)) return;
    probe->delta_bytes += (int64_t)sp_coded_frame_measure(frame, candidate, candidate);
    if (++probe->samples < SAMPLES) return;
    int64_t for_deltas =
        probe->delta_bytes * frame->rates[candidate->rate].frames_per_second / SAMPLES;
    int64_t for_key = probe->key_bytes * SP_SECOND / SP_MAX_FRAME_TIME;
    probe->needed = sp_max64(for_deltas, for_key) * HEADROOM_PERCENT / 100;
    probe->carried = sp_max64(flow->saturated ? flow->capacity : flow->throughput, MIN_PADDED_RATE);
    probe->padded_until = now;
    probe->phase = SP_PROBE_PADDING;
}

void sp_link_probe_on_prompt_pong(sp_link_probe *probe, const sp_flow_control *flow) {
    probe->carried = sp_max64(probe->carried, flow->throughput);
}

/* Both the rate and the bytes under way are bounded by what the link has just carried. So however
 * slow it turns out to be, the padding cannot make a long backlog. */
size_t sp_link_probe_padding(sp_link_probe *probe, const sp_flow_control *flow, size_t frame_size,
                             sp_time now) {
    if (probe->phase != SP_PROBE_PADDING) return 0;
    int64_t rate = flow->saturated ? probe->carried * 3 / 2 : probe->carried * 2;
    rate = sp_min64(rate, probe->needed * HEADROOM_PERCENT / 100);
    sp_time span = sp_min64(now - probe->padded_until, MAX_FRAME_GAP);
    probe->padded_until = now;
    int64_t due = rate * span / SP_SECOND - (int64_t)frame_size;
    sp_time window = MAX_PADDED_BACKLOG + 3 * flow->base_rtt;
    int64_t room =
        probe->carried * (window / SP_MILLISECOND) / 1000 - (flow->sent - flow->received);
    return (size_t)sp_max64(sp_min64(due, room), 0);
}

sp_probe_verdict sp_link_probe_judge(sp_link_probe *probe, const sp_flow_control *flow,
                                     sp_time now) {
    if (probe->phase == SP_PROBE_IDLE) return SP_PROBE_UNDECIDED;
    bool failed = flow->behind || flow->late_since != SP_NEVER || now > probe->deadline ||
                  sp_flow_control_is_overdue(flow, SP_SHORT_BACKLOG, now);
    bool passed = probe->phase == SP_PROBE_PADDING && flow->capacity >= probe->needed;
    if (!failed && !passed) return SP_PROBE_UNDECIDED;
    probe->phase = SP_PROBE_IDLE;
    return failed ? SP_PROBE_FAILED : SP_PROBE_PASSED;
}

sp_packet *sp_padding_packet(size_t size) {
    uint8_t *zeros = calloc(size, 1);
    if (!zeros) return NULL;
    sp_packet *packet = sp_packet_of(&(spate_ServerMessage){
        .which_kind = spate_ServerMessage_padding_tag, .kind.padding.zeros = {zeros, size}});
    free(zeros);
    return packet;
}
