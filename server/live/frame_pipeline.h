/* Takes a match's frames from its ticker, through an encoder, to the lobby, and the lobby's demand
 * back to the ticker. Each of the three may be a thread of its own, and none waits for another.
 *
 * The ticker only copies what is wanted into one of two captures. If both still wait for the
 * encoder, or the lobby has too many frames to collect, it skips the frame. Viewers lose nothing
 * else by that, since the next delta is from the last frame that was encoded. */
#pragma once

#include "server/live/metrics.h"
#include "server/stream/coded_frame.h"

typedef struct sp_frame_pipeline sp_frame_pipeline;

#define SP_NOTHING_SHOWN UINT32_MAX

/* `metrics` may be NULL. Returns NULL when memory runs out. */
sp_frame_pipeline *sp_frame_pipeline_create(uint32_t shown_tick, sp_metrics *metrics);
void sp_frame_pipeline_destroy(sp_frame_pipeline *pipeline); /* accepts NULL */

/* For the builder, before the first tick. Returns false when memory runs out. */
bool sp_frame_pipeline_prepare(sp_frame_pipeline *pipeline, const sp_layout *layout);

/* For the lobby. The caller destroys a frame; it is NULL when none waits. */
void sp_frame_pipeline_demand(sp_frame_pipeline *pipeline, const sp_demand *demand);
sp_coded_frame *sp_frame_pipeline_receive(sp_frame_pipeline *pipeline);

/* For any thread. No frame of this tick or an earlier one is still to reach the lobby's queue. */
uint32_t sp_frame_pipeline_shown_tick(const sp_frame_pipeline *pipeline);

/* What the viewers should give up, because the encoder has lately failed to keep up. */
typedef enum {
    SP_ENCODER_KEEPS_UP,
    SP_ENCODER_NEEDS_LESS_DETAIL, /* for spectators, who also get the slow rate */
    SP_ENCODER_NEEDS_SLOW_RATE    /* for players too */
} sp_encoder_strain;
sp_encoder_strain sp_frame_pipeline_strain(const sp_frame_pipeline *pipeline);

/* For the ticker: the teams whose fields some viewer wants to see. */
sp_team_set sp_frame_pipeline_watched_fields(sp_frame_pipeline *pipeline);

/* For the ticker, after each tick. `fields` has each team's or NULL, or is itself NULL if there are
 * none to show. Returns whether the encoder has new work. Allocates nothing. */
bool sp_frame_pipeline_tick(sp_frame_pipeline *pipeline, sp_match *match,
                            const sp_field *const *fields, bool moved);

/* For the ticker, in place of that, once the match has ended: captures its last frame, unless
 * `match` is NULL. Call it at each tick until it says that every frame is in the lobby's queue. */
bool sp_frame_pipeline_finish(sp_frame_pipeline *pipeline, sp_match *match, bool moved);

/* For the encoder. Encodes the oldest capture, or returns false if none waits. */
bool sp_frame_pipeline_encode(sp_frame_pipeline *pipeline, const sp_parallel *parallel);
