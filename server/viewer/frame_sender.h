/* Which frames one viewer gets. It starts with all that the viewer asks for, steps down as soon as
 * the link shows that this is too much, and steps up only after a probe has shown that there is
 * room. It sends nothing itself. The caller supplies the time. */
#pragma once

#include "common/base/backoff.h"
#include "server/stream/feed.h"
#include "server/viewer/link_probe.h"
#include "server/viewer/quality.h"

/* Callers use `flow` for pings, and may read the rest. */
typedef struct {
    sp_feed feed;
    sp_selection wanted; /* as it last told the match */
    sp_quality quality;
    sp_flow_control flow;
    bool batched;    /* the caller's; pings are then too rare and too late to steer by */
    sp_time changed; /* when the detail or the step last did */
    sp_link_probe probe;
    sp_quality_step probed_step;
    sp_backoff probes;
    int cells_at_failure;                   /* in the view, when the link was last too slow */
    sp_time budget_spent_until, slow_until; /* in a crowd */
    bool over_budget;
    int64_t padded; /* `flow.sent` after the last padding */
} sp_frame_sender;

void sp_frame_sender_init(sp_frame_sender *sender, sp_time now);

/* The first two return false if there is no such value. */
bool sp_frame_sender_set_detail(sp_frame_sender *sender, spate_Detail detail, sp_time now);
bool sp_frame_sender_set_frame_rate(sp_frame_sender *sender, spate_FrameRate rate, sp_time now);
void sp_frame_sender_set_view(sp_frame_sender *sender, const spate_View *view, sp_time now);

/* The viewer steers this team, or none if it is negative. */
void sp_frame_sender_set_team(sp_frame_sender *sender, int team);

/* The streams have started again, on this map. */
void sp_frame_sender_restart(sp_frame_sender *sender, sp_point map_size);

void sp_frame_sender_add_demand(sp_frame_sender *sender, sp_quality_limit limit, sp_demand *demand);

/* The viewer's part of a coded frame, or NULL. The packet is lent, and counts as sent. */
sp_packet *sp_frame_sender_next(sp_frame_sender *sender, sp_frame_cache *cache, sp_time now);

/* How many bytes of padding to send after that. They count as sent. */
size_t sp_frame_sender_padding(sp_frame_sender *sender, size_t frame_size, sp_time now);

/* Whether a ping should follow that at once, to keep close watch on the link. */
bool sp_frame_sender_wants_ping(const sp_frame_sender *sender, sp_time now);

void sp_frame_sender_on_pong(sp_frame_sender *sender, uint32_t number, sp_time now);

/* Judges the link. `oldest` is when the oldest packet that waits for the socket was put. */
void sp_frame_sender_update(sp_frame_sender *sender, sp_time oldest, sp_time now);

/* A frame could not be sent. */
void sp_frame_sender_fall_behind(sp_frame_sender *sender, sp_time now);
