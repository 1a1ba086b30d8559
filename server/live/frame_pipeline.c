/* Every atomic here is sequentially consistent. */
#include "server/live/frame_pipeline.h"

#include "common/base/backoff.h"
#include "common/base/queue.h"
#include "server/stream/stream_encoder.h"

#include <stdlib.h>

enum { CAPTURES = 2, MAX_QUEUED_FRAMES = 64, MAX_QUEUED_BYTES = 16 << 20 };

/* The encoder is strained if it makes the ticker skip a fifth of the frames, second after second.
 * One bad second proves nothing: ticks that catch up after a delay come too fast for any. */
enum { SKIPPED_SHARE = 5, BAD_SECONDS = 2 };
#define MIN_STRAIN_TIME (10 * SP_SECOND)
#define MAX_STRAIN_TIME (160 * SP_SECOND)

enum { NEW_DEMAND = 4 }; /* a flag beside the index of a demand */

typedef struct {
    int ticks, frames, skipped; /* in this second */
    int bad_seconds;
    sp_time now; /* by the count of ticks */
    sp_backoff fast_rate, detail;
} strain_meter;

struct sp_frame_pipeline {
    sp_metrics *metrics;
    atomic_uint shown_tick;
    atomic_int strain;

    /* A triple buffer: the lobby and the ticker each swap theirs with the one in between. */
    sp_demand demands[3];
    int lobby_demand, ticker_demand;
    atomic_int spare_demand;

    /* A capture is the ticker's while its number is 0, and otherwise the encoder's. The second is
     * used only while the first is busy, so mostly its memory is never touched. */
    sp_capture captures[CAPTURES];
    atomic_uint_least64_t numbers[CAPTURES];

    sp_queue queue; /* of coded frames */
    atomic_int queued_frames;
    atomic_size_t queued_bytes;

    /* The ticker's. */
    uint64_t captured;
    int credits[SP_RATES]; /* a frame is due each time that one reaches the tick rate */
    bool moved[SP_RATES];  /* since the last frame */
    uint32_t slow_frames;  /* so far, wanted or not */
    bool captured_last;
    strain_meter meter;

    /* The encoder's. */
    sp_stream_encoder *encoder;
    uint64_t encoded;
};

sp_frame_pipeline *sp_frame_pipeline_create(uint32_t shown_tick, sp_metrics *metrics) {
    sp_frame_pipeline *pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline) return NULL;
    pipeline->metrics = metrics;
    pipeline->shown_tick = shown_tick;
    pipeline->ticker_demand = 1;
    pipeline->spare_demand = 2;
    pipeline->encoder = sp_stream_encoder_create();
    /* It has room too for the captures under way, and for a match's last. */
    size_t capacity = (MAX_QUEUED_FRAMES + CAPTURES + 1) * sizeof(sp_coded_frame *);
    if (pipeline->encoder && sp_queue_create(&pipeline->queue, capacity)) return pipeline;
    sp_frame_pipeline_destroy(pipeline);
    return NULL;
}

void sp_frame_pipeline_destroy(sp_frame_pipeline *pipeline) {
    if (!pipeline) return;
    for (sp_coded_frame *frame; (frame = sp_frame_pipeline_receive(pipeline));)
        sp_coded_frame_destroy(frame);
    sp_queue_destroy(&pipeline->queue);
    for (int i = 0; i < CAPTURES; i++)
        sp_capture_destroy(&pipeline->captures[i]);
    sp_stream_encoder_destroy(pipeline->encoder);
    free(pipeline);
}

bool sp_frame_pipeline_prepare(sp_frame_pipeline *pipeline, const sp_layout *layout) {
    for (int i = 0; i < CAPTURES; i++)
        if (!sp_capture_create(&pipeline->captures[i], layout)) return false;
    return true;
}

void sp_frame_pipeline_demand(sp_frame_pipeline *pipeline, const sp_demand *demand) {
    sp_demand_copy(&pipeline->demands[pipeline->lobby_demand], demand);
    pipeline->lobby_demand =
        atomic_exchange(&pipeline->spare_demand, pipeline->lobby_demand | NEW_DEMAND) & ~NEW_DEMAND;
}

sp_coded_frame *sp_frame_pipeline_receive(sp_frame_pipeline *pipeline) {
    sp_coded_frame *frame;
    if (!sp_queue_read(&pipeline->queue, &frame, sizeof(sp_coded_frame *))) return NULL;
    pipeline->queued_frames--;
    pipeline->queued_bytes -= frame->size;
    return frame;
}

uint32_t sp_frame_pipeline_shown_tick(const sp_frame_pipeline *pipeline) {
    return pipeline->shown_tick;
}

sp_encoder_strain sp_frame_pipeline_strain(const sp_frame_pipeline *pipeline) {
    return pipeline->strain;
}

static const sp_demand *newest_demand(sp_frame_pipeline *pipeline) {
    if (pipeline->spare_demand & NEW_DEMAND)
        pipeline->ticker_demand =
            atomic_exchange(&pipeline->spare_demand, pipeline->ticker_demand) & ~NEW_DEMAND;
    return &pipeline->demands[pipeline->ticker_demand];
}

static bool is_encoding(const sp_frame_pipeline *pipeline) {
    for (int i = 0; i < CAPTURES; i++)
        if (pipeline->numbers[i]) return true;
    return false;
}

/* What one capture is to hold. */
typedef struct {
    bool rates[SP_RATES];
    sp_team_set fields;
} order;

static bool is_empty(order wanted) {
    return !wanted.rates[SP_SLOW] && !wanted.rates[SP_FAST] && !sp_team_set_any(wanted.fields);
}

static bool wants_frame(const sp_frame_pipeline *pipeline, const sp_demand *demand, int rate) {
    return demand->levels[rate] && (pipeline->moved[rate] || demand->urgent[rate]);
}

/* Those of the wanted fields that are shown with this slow frame. */
static sp_team_set fields_in_turn(sp_team_set wanted, const sp_field *const *ready,
                                  uint32_t slow_frames, int teams) {
    sp_team_set fields = SP_NO_TEAMS;
    for (int team = (int)(slow_frames % SP_FIELD_GAP); team < teams; team += SP_FIELD_GAP)
        if (sp_team_set_has(wanted, team) && ready[team] &&
            sp_team_set_count(fields) < SP_FIELDS_IN_A_FRAME)
            sp_team_set_add(&fields, team);
    return fields;
}

/* Returns false if no capture is free. */
static bool capture(sp_frame_pipeline *pipeline, sp_match *match, const sp_field *const *fields,
                    const sp_demand *demand, order wanted) {
    int index = 0;
    while (index < CAPTURES && pipeline->numbers[index])
        index++;
    if (index == CAPTURES) return false;
    sp_capture *copy = &pipeline->captures[index];
    sp_demand_copy(&copy->demand, demand);
    copy->demand.fields = wanted.fields;
    for (int rate = 0; rate < SP_RATES; rate++) {
        copy->still[rate] = !pipeline->moved[rate];
        if (wanted.rates[rate])
            pipeline->moved[rate] = false;
        else
            copy->demand.levels[rate] = 0;
    }
    sp_capture_take(copy, match, fields);
    pipeline->numbers[index] = ++pipeline->captured;
    return true;
}

static void judge_second(sp_frame_pipeline *pipeline) {
    strain_meter *meter = &pipeline->meter;
    bool bad = meter->skipped * SKIPPED_SHARE > meter->frames;
    meter->bad_seconds = bad ? meter->bad_seconds + 1 : 0;
    meter->ticks = meter->frames = meter->skipped = 0;
    meter->now += SP_SECOND;
    if (meter->bad_seconds == BAD_SECONDS) {
        meter->bad_seconds = 0;
        sp_backoff_fail(pipeline->strain == SP_ENCODER_KEEPS_UP ? &meter->detail
                                                                : &meter->fast_rate,
                        MIN_STRAIN_TIME, MAX_STRAIN_TIME, meter->now);
    }
    if (!sp_backoff_is_over(&meter->fast_rate, meter->now))
        pipeline->strain = SP_ENCODER_NEEDS_SLOW_RATE;
    else if (!sp_backoff_is_over(&meter->detail, meter->now))
        pipeline->strain = SP_ENCODER_NEEDS_LESS_DETAIL;
    else
        pipeline->strain = SP_ENCODER_KEEPS_UP;
}

static bool has_room(const sp_frame_pipeline *pipeline) {
    return pipeline->queued_frames < MAX_QUEUED_FRAMES && pipeline->queued_bytes < MAX_QUEUED_BYTES;
}

sp_team_set sp_frame_pipeline_watched_fields(sp_frame_pipeline *pipeline) {
    return newest_demand(pipeline)->fields;
}

bool sp_frame_pipeline_tick(sp_frame_pipeline *pipeline, sp_match *match,
                            const sp_field *const *fields, bool moved) {
    const sp_world *world = match->world;
    int tick_rate = world->setup.rules.tick_rate;
    const sp_demand *demand = newest_demand(pipeline);
    if (++pipeline->meter.ticks == tick_rate) judge_second(pipeline);

    order wanted = {0};
    bool due[SP_RATES];
    for (int rate = 0; rate < SP_RATES; rate++) {
        pipeline->moved[rate] |= moved;
        pipeline->credits[rate] += sp_frames_per_second(rate, tick_rate);
        due[rate] = pipeline->credits[rate] >= tick_rate;
        pipeline->credits[rate] %= tick_rate;
        wanted.rates[rate] = due[rate] && wants_frame(pipeline, demand, rate);
    }
    if (due[SP_SLOW] && fields)
        wanted.fields =
            fields_in_turn(demand->fields, fields, pipeline->slow_frames++, world->teams);
    if (is_empty(wanted)) {
        if (due[SP_SLOW] && !is_encoding(pipeline)) pipeline->shown_tick = world->tick;
        return false;
    }
    bool room = has_room(pipeline);
    bool captured = room && capture(pipeline, match, fields, demand, wanted);
    pipeline->meter.frames++;
    pipeline->meter.skipped += room && !captured;
    if (pipeline->metrics && !captured) sp_counter_add(&pipeline->metrics->dropped_frames, 1);
    return captured;
}

bool sp_frame_pipeline_finish(sp_frame_pipeline *pipeline, sp_match *match, bool moved) {
    if (match && !pipeline->captured_last) {
        const sp_demand *demand = newest_demand(pipeline);
        order wanted = {0};
        for (int rate = 0; rate < SP_RATES; rate++) {
            pipeline->moved[rate] |= moved;
            wanted.rates[rate] = wants_frame(pipeline, demand, rate);
        }
        pipeline->captured_last =
            is_empty(wanted) || capture(pipeline, match, NULL, demand, wanted);
        if (!pipeline->captured_last) return false;
    }
    if (is_encoding(pipeline)) return false;
    if (match) pipeline->shown_tick = match->world->tick;
    return true;
}

bool sp_frame_pipeline_encode(sp_frame_pipeline *pipeline, const sp_parallel *parallel) {
    int index = 0;
    while (index < CAPTURES && pipeline->numbers[index] != pipeline->encoded + 1)
        index++;
    if (index == CAPTURES) return false;
    sp_capture *copy = &pipeline->captures[index];
    sp_metrics *metrics = pipeline->metrics;
    sp_time start = metrics ? metrics->clock() : 0;
    sp_coded_frame *frame = sp_stream_encoder_encode(pipeline->encoder, copy, parallel);
    if (frame && metrics) {
        sp_time_histogram_add(&metrics->encode, metrics->clock() - start);
        sp_counter_add(&metrics->encoded_regions, frame->region_count);
    }
    if (frame) {
        pipeline->queued_frames++;
        pipeline->queued_bytes += frame->size;
        sp_queue_write(&pipeline->queue, &frame, sizeof(sp_coded_frame *));
    }
    pipeline->shown_tick = copy->frame.tick;
    pipeline->encoded++;
    pipeline->numbers[index] = 0;
    return true;
}
