/* Turns a match into messages for its viewers, and queues them for the lobby.
 *
 * There is one stream of frames for each detail. A stream is encoded once, only while someone
 * wants it. The tick's thread writes and the lobby's reads. When the queue is full a message is
 * dropped, and the gap in its stream's serials sends the viewers to the next keyframe. */
#pragma once

#include "common/base/queue.h"
#include "common/wire/packet.h"
#include "server/engine/match/match.h"
#include "server/stream/picture_encoder.h"

enum {
    SP_PICTURE_STREAMS = 4, /* stream i has detail 2^i */
    SP_STATS_STREAM = 4,    /* DETAIL_NONE */
    SP_STREAMS = 5,
    SP_MAX_SHOWN_LEAVES = 200000, /* larger fields are not sent */
};

/* What the viewers are waiting for. */
typedef struct {
    uint32_t streams, keyframes; /* a bit for each stream */
    uint32_t fields;             /* a bit for each team */
} sp_demand;

/* What the lobby needs to know about a message to pass it on. */
typedef struct {
    enum { SP_DELTA, SP_KEYFRAME, SP_FIELD_VIEW } kind;
    int index;       /* the stream, or the field's team */
    uint32_t serial; /* one more in each delta; a keyframe has that of the delta it can replace */
    size_t size;
} sp_frame_info;

typedef struct {
    sp_picture_encoder *picture;
    sp_box regions;
    sp_coded_region *deltas, *keys;
    bool running;
    uint32_t serial;
    uint32_t next_keyframe; /* the frame before which it makes no more */
} sp_stream;

typedef struct {
    sp_stream streams[SP_STREAMS];
    uint32_t frame_count; /* frames so far, sent or not */
    uint8_t *coded, *payload, *message;
    size_t capacity;
    sp_queue queue;
} sp_stream_encoder;

/* Returns false when memory runs out; destroy it even then. */
bool sp_stream_encoder_create(sp_stream_encoder *encoder, const sp_arena *arena);
void sp_stream_encoder_destroy(sp_stream_encoder *encoder);

/* For the tick, once a frame. A match that is `still` sends only the keyframes asked for.
 * `fields` has each team's. Returns whether it queued anything. Allocates nothing. */
bool sp_stream_encoder_send(sp_stream_encoder *encoder, sp_match *match,
                            const sp_field *const *fields, sp_demand demand, bool still);

/* One stream's part of that. */
bool sp_stream_encoder_send_stream(sp_stream_encoder *encoder, sp_match *match, int index,
                                   bool wants_keyframe, bool still);

/* For the lobby. Returns NULL when the queue is empty. The caller releases the packet. */
sp_packet *sp_stream_encoder_receive(sp_stream_encoder *encoder, sp_frame_info *info);
