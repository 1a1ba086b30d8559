#include "server/stream/stream_encoder.h"

#include "server/stream/picture_encoder.h"

#include <stdlib.h>
#include <string.h>

enum { IDLE_FRAMES = 120 }; /* after which a stream's memory is freed */
enum { KEYFRAMES_A_SECOND = 5, CROWD_OVERVIEWS_A_SECOND = 6 };

typedef struct {
    sp_picture_encoder *picture; /* NULL while it is idle */
    sp_region_set coded;         /* in its last frame */
    uint32_t serial;             /* of that */
    int idle_frames;
} stream;

struct sp_stream_encoder {
    uint32_t serials[SP_RATES];
    /* Frames until `lacked` regions get keys again. The levels wait together, since a viewer needs
     * the keys of a view and of the overview in one frame. */
    int key_waits[SP_RATES];
    stream streams[SP_RATES][SP_PICTURE_LEVELS];
};

sp_stream_encoder *sp_stream_encoder_create(void) {
    return calloc(1, sizeof(sp_stream_encoder));
}

void sp_stream_encoder_destroy(sp_stream_encoder *encoder) {
    if (!encoder) return;
    for (int rate = 0; rate < SP_RATES; rate++)
        for (int level = 0; level < SP_PICTURE_LEVELS; level++)
            sp_picture_encoder_destroy(encoder->streams[rate][level].picture);
    free(encoder);
}

/* The regions of a row that somebody may hold from the frame before this one. */
static uint64_t held_in_row(const stream *self, uint32_t serial, int row) {
    return serial - self->serial == 1 ? self->coded.rows[row] : 0;
}

/* Whether it asks for keys of regions that would otherwise need only deltas. */
static bool asks_for_keyframe(const stream *self, const sp_stream_demand *demand, uint32_t serial) {
    for (int row = 0; row < SP_MAX_REGIONS_ACROSS; row++)
        if (demand->lacked.rows[row] & held_in_row(self, serial, row)) return true;
    return false;
}

/* Withdraws the demand for keyframes if some were made a moment ago. */
static void ration_keyframes(sp_stream_encoder *encoder, sp_capture *capture, sp_rate rate) {
    int *wait = &encoder->key_waits[rate];
    bool asked = false;
    for (int level = 0; level < SP_PICTURE_LEVELS; level++) {
        if (!(capture->demand.levels[rate] >> level & 1)) continue;
        sp_stream_demand *demand = &capture->demand.streams[rate][level];
        if (*wait)
            demand->lacked = (sp_region_set){0};
        else
            asked |=
                asks_for_keyframe(&encoder->streams[rate][level], demand, encoder->serials[rate]);
    }
    if (asked) *wait = sp_frames_per_second(rate, capture->tick_rate) / KEYFRAMES_A_SECOND;
    *wait = sp_max(*wait - 1, 0);
}

/* Nobody can hold a region that the frame before lacked, so that needs a key and no delta. */
static sp_coded_stream *plan_stream(stream *self, const sp_stream_demand *demand, sp_box all,
                                    uint32_t serial) {
    size_t count = (size_t)sp_box_size(all);
    sp_coded_stream *coded = malloc(sizeof *coded + 2 * count * sizeof(sp_coded_region));
    if (!coded) return NULL;
    *coded = (sp_coded_stream){all, .deltas = coded->entries, .keys = coded->entries + count};
    for (int row = 0; row < all.bottom; row++) {
        uint64_t seen = demand->seen.rows[row] & sp_region_columns(all);
        uint64_t before = held_in_row(self, serial, row);
        coded->with_delta.rows[row] = seen & before;
        coded->with_key.rows[row] =
            seen & (demand->entered.rows[row] | demand->lacked.rows[row] | ~before);
        self->coded.rows[row] = seen;
    }
    self->serial = serial;
    return coded;
}

/* The entries of one region. Either is NULL if it is not wanted. */
typedef struct {
    sp_coded_region *delta, *key;
} entries;

static entries entries_of(const sp_coded_stream *coded, int column, int row) {
    int index = row * coded->all.right + column;
    return (entries){coded->with_delta.rows[row] >> column & 1 ? &coded->deltas[index] : NULL,
                     coded->with_key.rows[row] >> column & 1 ? &coded->keys[index] : NULL};
}

/* The frames from one look at a region to the next. Among a crowd's many fronts, an overview in
 * every frame would take a third of the time and of the bytes, for what is mostly a minimap. */
static int refresh_gap(const sp_capture *capture, sp_rate rate, int level) {
    if (level != SP_OVERVIEW_LEVEL || !capture->frame.team_count || capture->still[rate] ||
        capture->demand.coarsest[rate])
        return 1;
    return sp_divide_up(sp_frames_per_second(rate, capture->tick_rate), CROWD_OVERVIEWS_A_SECOND);
}

/* One stream of one frame. Band `i` is every row of regions whose number modulo `bands` is `i`. */
typedef struct {
    stream *self;
    const sp_board *board;
    sp_coded_stream *coded;
    int gap, bands;
    int region_counts[SP_MAX_BANDS]; /* that were encoded */
} stream_job;

/* Regions take turns at being looked at, so that every frame costs the same. Returns how many were.
 */
static int encode_row(const stream_job *job, int row, sp_byte_buffer *bytes) {
    uint8_t scratch[2 * SP_MAX_REGION_BYTES];
    const stream *self = job->self;
    int count = 0;
    for (uint64_t columns = self->coded.rows[row]; columns; columns &= columns - 1) {
        sp_point region = {sp_lowest_bit(columns), row};
        entries out = entries_of(job->coded, region.x, row);
        uint32_t turn = self->serial + (uint32_t)(row * job->coded->all.right + region.x);
        if (job->gap > 1 && out.delta && !out.key && turn % (uint32_t)job->gap) {
            *out.delta = sp_picture_encoder_keep(self->picture, region);
            continue;
        }
        count++;
        sp_picture_encoder_encode(self->picture, job->board, region, scratch, out.delta, out.key);
        if (out.delta) sp_put_bytes(bytes, out.delta->bytes, out.delta->size);
        if (out.key) sp_put_bytes(bytes, out.key->bytes, out.key->size);
    }
    return count;
}

static void place_entry(sp_coded_region *entry, const sp_byte_buffer *bytes, size_t *offset) {
    if (!entry) return;
    entry->bytes = entry->size ? bytes->bytes + *offset : NULL;
    *offset += entry->size;
}

/* The buffer moves as it grows, so the entries can point into it only once it is whole. */
static void encode_band(void *argument, int band) {
    stream_job *job = argument;
    sp_coded_stream *coded = job->coded;
    sp_byte_buffer bytes = {0};
    int count = 0;
    for (int row = band; row < coded->all.bottom; row += job->bands)
        count += encode_row(job, row, &bytes);
    size_t offset = 0;
    for (int row = band; row < coded->all.bottom && !bytes.failed; row += job->bands) {
        for (uint64_t columns = job->self->coded.rows[row]; columns; columns &= columns - 1) {
            entries out = entries_of(coded, sp_lowest_bit(columns), row);
            place_entry(out.delta, &bytes, &offset);
            place_entry(out.key, &bytes, &offset);
        }
    }
    coded->bands[band] = bytes;
    job->region_counts[band] = count;
}

static bool encode_stream(stream *self, const sp_capture *capture, sp_rate rate, int level,
                          const sp_parallel *parallel, sp_coded_frame *frame) {
    const sp_board *board = &capture->board;
    self->idle_frames = 0;
    if (!self->picture)
        self->picture = sp_picture_encoder_create(board->width, board->height, 1 << level);
    if (!self->picture) return false;
    sp_box all = sp_map_regions(board->width, board->height, 1 << level);
    sp_coded_stream *coded =
        plan_stream(self, &capture->demand.streams[rate][level], all, frame->rates[rate].serial);
    frame->rates[rate].streams[level] = coded;
    if (!coded) return false;
    coded->band_count = parallel ? sp_min(all.bottom, SP_MAX_BANDS) : 1;
    stream_job job = {self, board, coded, refresh_gap(capture, rate, level), coded->band_count};
    if (parallel)
        parallel->run(parallel->context, encode_band, &job, job.bands);
    else
        encode_band(&job, 0);
    frame->size += (size_t)sp_box_size(all) * 2 * sizeof(sp_coded_region);
    for (int band = 0; band < job.bands; band++) {
        if (coded->bands[band].failed) return false;
        frame->region_count += job.region_counts[band];
        frame->size += coded->bands[band].size;
    }
    return true;
}

static void leave_idle(stream *self) {
    if (!self->picture || ++self->idle_frames < IDLE_FRAMES) return;
    sp_picture_encoder_destroy(self->picture);
    *self = (stream){0};
}

static bool encode_rate(sp_stream_encoder *encoder, sp_capture *capture, sp_rate rate,
                        const sp_parallel *parallel, sp_coded_frame *frame) {
    uint32_t levels = capture->demand.levels[rate];
    frame->rates[rate].levels = levels;
    frame->rates[rate].serial = encoder->serials[rate];
    frame->rates[rate].still = capture->still[rate];
    frame->rates[rate].frames_per_second = sp_frames_per_second(rate, capture->tick_rate);
    if (levels) ration_keyframes(encoder, capture, rate);
    for (int level = 0; level < SP_PICTURE_LEVELS; level++) {
        stream *each = &encoder->streams[rate][level];
        if (!(levels >> level & 1))
            leave_idle(each);
        else if (!encode_stream(each, capture, rate, level, parallel, frame))
            return false;
    }
    return true;
}

static bool encode_fields(const sp_capture *capture, sp_coded_frame *frame) {
    SP_EACH_TEAM(team, capture->demand.fields) {
        sp_bytes ways = {capture->ways + frame->field_count * capture->field_bytes,
                         capture->field_bytes};
        sp_packet *packet = sp_packet_of(&(spate_ServerMessage){
            .which_kind = spate_ServerMessage_field_tag, .kind.field = {(uint32_t)team, ways}});
        if (!packet) return false;
        frame->fields[frame->field_count].team = team;
        frame->fields[frame->field_count++].packet = packet;
        frame->size += packet->size;
    }
    return true;
}

sp_coded_frame *sp_stream_encoder_encode(sp_stream_encoder *encoder, sp_capture *capture,
                                         const sp_parallel *parallel) {
    /* Only a crowd has so many fronts that its frames keep its players waiting. */
    if (!capture->frame.team_count) parallel = NULL;
    for (int rate = 0; rate < SP_RATES; rate++)
        encoder->serials[rate] += capture->demand.levels[rate] != 0;
    sp_coded_frame *frame = malloc(sizeof *frame);
    if (!frame) return NULL;
    memset(frame, 0, offsetof(sp_coded_frame, shared));
    sp_frame_copy(&frame->shared, &capture->frame);
    frame->size = sizeof *frame;
    if (encode_rate(encoder, capture, SP_SLOW, parallel, frame) &&
        encode_rate(encoder, capture, SP_FAST, parallel, frame) && encode_fields(capture, frame))
        return frame;
    sp_coded_frame_destroy(frame);
    return NULL;
}
