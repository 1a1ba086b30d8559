#include "server/viewer/frame_sender.h"

#define MIN_PROBE_DELAY (2 * SP_SECOND)
#define MAX_PROBE_DELAY (32 * SP_SECOND)
#define CLOSE_PINGS (100 * SP_MILLISECOND)

/* The most that may be under way, beyond a few round trips' worth, while there is less to send. */
#define WINDOW_TIME (300 * SP_MILLISECOND)

/* Answers that stay late mean a slower route, which only a drained link can measure. */
#define MAX_LATE_TIME (4 * SP_SECOND)

/* A crowd is likely to share one network. So there `auto` has the fast rate only within a budget of
 * 3.5 Mbit/s, whatever its own link could carry. */
enum { CROWD_BYTES_A_SECOND = 3500000 / 8 };
#define CROWD_BURST_TIME (400 * SP_MILLISECOND)
#define OVER_BUDGET_TIME (10 * SP_SECOND)

void sp_frame_sender_init(sp_frame_sender *sender, sp_time now) {
    *sender = (sp_frame_sender){.flow = sp_flow_control_start(now), .changed = now};
}

static void take_step(sp_frame_sender *sender, sp_quality_step step, sp_time now) {
    sender->quality.step = step;
    sender->probe.phase = SP_PROBE_IDLE;
    sender->changed = now;
}

bool sp_frame_sender_set_detail(sp_frame_sender *sender, spate_Detail detail, sp_time now) {
    if (!sp_quality_set_detail(&sender->quality, detail)) return false;
    take_step(sender, (sp_quality_step){0}, now);
    return true;
}

bool sp_frame_sender_set_frame_rate(sp_frame_sender *sender, spate_FrameRate rate, sp_time now) {
    if ((unsigned)rate > _spate_FrameRate_MAX) return false;
    sender->quality.frame_rate = rate;
    int level = sender->quality.step.level;
    take_step(sender, (sp_quality_step){level, level && rate != spate_FRAME_RATE_60}, now);
    return true;
}

/* After zooming in, what was too much for the link may fit, so the next probe need not wait. */
void sp_frame_sender_set_view(sp_frame_sender *sender, const spate_View *view, sp_time now) {
    sp_quality_set_view(&sender->quality, view);
    if (2 * sp_box_size(sender->quality.cells) <= sender->cells_at_failure)
        sender->probes.until = sp_min64(sender->probes.until, now);
}

void sp_frame_sender_set_team(sp_frame_sender *sender, int team) {
    sender->quality.own = sender->wanted.focus.own = team + 1;
}

void sp_frame_sender_restart(sp_frame_sender *sender, sp_point map_size) {
    sender->feed = (sp_feed){0};
    sender->probe.phase = SP_PROBE_IDLE;
    sp_point before = sender->quality.map_size;
    if (map_size.x != before.x || map_size.y != before.y)
        sender->quality.step = (sp_quality_step){0};
    sp_quality_set_map(&sender->quality, map_size);
    sender->wanted = sp_quality_select(&sender->quality, sender->quality.step);
}

void sp_frame_sender_add_demand(sp_frame_sender *sender, sp_quality_limit limit,
                                sp_demand *demand) {
    sp_quality *quality = &sender->quality;
    quality->limit = limit;
    quality->limit.slow_only |= sender->over_budget;
    sender->wanted = sp_quality_select(quality, quality->step);
    if (sender->flow.behind) return;
    sp_feed_add_demand(&sender->feed, &sender->wanted, demand);
    if (sender->probe.phase == SP_PROBE_IDLE) return;
    /* The view or the limit may have changed what the probe was for. */
    sp_selection candidate = sp_quality_select(quality, sender->probed_step);
    if (!sp_same_stream(&candidate, &sender->probe.candidate)) sender->probe.phase = SP_PROBE_IDLE;
    sender->probe.candidate = candidate;
    sp_link_probe_add_demand(&sender->probe, demand);
}

static void delay_probes(sp_frame_sender *sender, sp_time now) {
    sp_backoff_fail(&sender->probes, MIN_PROBE_DELAY, MAX_PROBE_DELAY, now);
    sender->cells_at_failure = sp_box_size(sender->quality.cells);
}

/* A backlog that padding may have made says nothing against the viewer's stream. */
static bool has_padding_under_way(const sp_frame_sender *sender) {
    return sender->flow.received < sender->padded;
}

/* A wait that is running is not begun again, or a link that stalls now and then would never be
 * probed. */
static void step_down(sp_frame_sender *sender, sp_time now) {
    sp_quality_step step = sender->quality.step;
    sp_quality_step_down(&sender->quality, &step);
    take_step(sender, step, now);
    if (sp_backoff_is_over(&sender->probes, now)) delay_probes(sender, now);
}

void sp_frame_sender_fall_behind(sp_frame_sender *sender, sp_time now) {
    if (sender->flow.behind) return;
    sender->flow.behind = true;
    sender->feed = (sp_feed){0};
    bool has_frames_under_way = sender->flow.received < sender->flow.sent;
    if (has_frames_under_way && !has_padding_under_way(sender)) step_down(sender, now);
}

static void judge_probe(sp_frame_sender *sender, sp_time now) {
    sp_probe_verdict verdict = sp_link_probe_judge(&sender->probe, &sender->flow, now);
    if (verdict == SP_PROBE_FAILED) delay_probes(sender, now);
    if (verdict != SP_PROBE_PASSED) return;
    take_step(sender, sender->probed_step, now);
    sender->probes = (sp_backoff){0};
}

static void start_probe_if_due(sp_frame_sender *sender, sp_time now) {
    const sp_quality *quality = &sender->quality;
    if (sender->probe.phase != SP_PROBE_IDLE || !sp_backoff_is_over(&sender->probes, now) ||
        sender->flow.late_since != SP_NEVER || !sp_quality_step_up(quality, &sender->probed_step))
        return;
    sp_selection candidate = sp_quality_select(quality, sender->probed_step);
    sp_link_probe_start(&sender->probe, &candidate, now);
}

static bool can_step_down(const sp_frame_sender *sender) {
    sp_quality_step step;
    return sp_quality_step_down(&sender->quality, &step);
}

/* Returns false if the frame is too much for the link, having seen to it that the next is less. */
static bool admit(sp_frame_sender *sender, int64_t size, sp_time now) {
    const sp_flow_control *flow = &sender->flow;
    sp_quality_step step;
    if (size > sp_flow_control_bytes_in(flow, SP_MAX_FRAME_TIME) &&
        sp_quality_step_coarser(&sender->quality, &step)) {
        /* Only a frame at the level that it now wants says anything about that level. */
        if (sender->feed.held.level >=
            sp_quality_select(&sender->quality, sender->quality.step).level)
            take_step(sender, step, now);
        sender->feed = (sp_feed){0};
        return false;
    }
    int64_t under_way = flow->sent - flow->received;
    if (under_way <= sp_flow_control_bytes_in(flow, WINDOW_TIME + 3 * flow->base_rtt) ||
        sender->batched || has_padding_under_way(sender) || !can_step_down(sender))
        return true;
    sp_frame_sender_fall_behind(sender, now);
    return false;
}

static void charge_budget(sp_frame_sender *sender, const spate_Frame *frame, size_t size,
                          sp_time now) {
    bool applies = frame->team_count && sender->quality.frame_rate == spate_FRAME_RATE_AUTO;
    if (applies && sender->feed.held.rate == SP_FAST) {
        sender->budget_spent_until = sp_max64(sender->budget_spent_until, now) +
                                     (sp_time)size * SP_SECOND / CROWD_BYTES_A_SECOND;
        if (sender->budget_spent_until > now + CROWD_BURST_TIME)
            sender->slow_until = now + OVER_BUDGET_TIME;
    }
    sender->over_budget = applies && now < sender->slow_until;
}

sp_packet *sp_frame_sender_next(sp_frame_sender *sender, sp_frame_cache *cache, sp_time now) {
    if (sender->flow.behind) return NULL;
    sp_packet *packet = sp_feed_next(&sender->feed, &sender->wanted, cache);
    /* While a match stands still, a large frame holds up no other. */
    bool moves = packet && !cache->frame->rates[sender->feed.held.rate].still;
    if (moves && !admit(sender, (int64_t)packet->size, now)) return NULL;
    if (packet) {
        sender->flow.sent += (int64_t)packet->size;
        charge_budget(sender, &cache->frame->shared, packet->size, now);
    }
    sp_link_probe_on_frame(&sender->probe, cache->frame, &sender->flow, now);
    judge_probe(sender, now);
    if (moves) start_probe_if_due(sender, now);
    /* Nothing can be probed then, so a link that has never been too slow gets the finest. */
    if (packet && !moves && sender->quality.step.level && !sender->flow.saturated)
        take_step(sender, (sp_quality_step){0}, now);
    return packet;
}

size_t sp_frame_sender_padding(sp_frame_sender *sender, size_t frame_size, sp_time now) {
    size_t size = sp_link_probe_padding(&sender->probe, &sender->flow, frame_size, now);
    sender->flow.sent += (int64_t)size;
    if (size) sender->padded = sender->flow.sent;
    return size;
}

bool sp_frame_sender_wants_ping(const sp_frame_sender *sender, sp_time now) {
    const sp_flow_control *flow = &sender->flow;
    if (flow->ping_sent != SP_NEVER) return false;
    bool is_time = now - flow->last_ping >= CLOSE_PINGS;
    if (sender->probe.phase == SP_PROBE_PADDING) return is_time;
    if (sender->batched) return false;
    return ((is_time && flow->late_since != SP_NEVER) ||
            flow->sent - flow->pinged > sp_flow_control_bytes_in(flow, CLOSE_PINGS)) &&
           can_step_down(sender);
}

void sp_frame_sender_on_pong(sp_frame_sender *sender, uint32_t number, sp_time now) {
    sp_flow_control *flow = &sender->flow;
    bool padded = has_padding_under_way(sender);
    /* A backlog may go on growing for a moment after a step down. */
    bool follows_change = flow->last_ping - flow->ping_interval >= sender->changed;
    sp_pong pong = sp_flow_control_pong(flow, number, now);
    if (pong == SP_PONG_PROMPT) sp_link_probe_on_prompt_pong(&sender->probe, flow);
    judge_probe(sender, now);
    if (pong < SP_PONG_LATE || flow->behind || sender->batched || padded) return;
    bool adapts = sender->quality.detail == spate_DETAIL_AUTO ||
                  sender->quality.frame_rate != spate_FRAME_RATE_30;
    if (adapts && now - flow->late_since > MAX_LATE_TIME)
        sp_frame_sender_fall_behind(sender, now);
    else if (pong == SP_PONG_LATER && follows_change)
        step_down(sender, now);
}

void sp_frame_sender_update(sp_frame_sender *sender, sp_time oldest, sp_time now) {
    if (sp_flow_control_is_overdue(&sender->flow, SP_MAX_BACKLOG, now) ||
        oldest < now - SP_MAX_BACKLOG)
        sp_frame_sender_fall_behind(sender, now);
}
