#include "server/stream/stream_encoder.h"

#include "server/stream/match_messages.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEYFRAME_GAP = 6, /* frames; however many viewers ask, a stream's keyframes cost this little */
    FIELD_GAP = 10,
    HEADER_BYTES = 8192, /* more than all of a frame but its picture */
    QUEUE_SPARE_BYTES = 256 << 10,
};

bool sp_stream_encoder_create(sp_stream_encoder *encoder, const sp_arena *arena) {
    *encoder = (sp_stream_encoder){0};
    for (int i = 0; i < SP_PICTURE_STREAMS; i++) {
        sp_stream *stream = &encoder->streams[i];
        stream->picture = sp_picture_encoder_create(arena->map->width, arena->map->height, 1 << i);
        stream->regions = sp_map_regions(arena->map->width, arena->map->height, 1 << i);
        stream->deltas = calloc((size_t)sp_box_size(stream->regions), sizeof *stream->deltas);
        stream->keys = calloc((size_t)sp_box_size(stream->regions), sizeof *stream->keys);
        if (!stream->picture || !stream->deltas || !stream->keys) return false;
    }
    size_t largest = (size_t)sp_box_size(encoder->streams[0].regions) * (SP_MAX_REGION_BYTES + 1);
    encoder->coded = malloc(2 * largest);
    size_t field = (size_t)2 * sp_min((int)arena->tree.leaf_count, SP_MAX_SHOWN_LEAVES);
    encoder->capacity = (largest > field ? largest : field) + HEADER_BYTES;
    encoder->payload = malloc(encoder->capacity);
    encoder->message = malloc(sizeof(sp_frame_info) + encoder->capacity);
    return encoder->coded && encoder->payload && encoder->message &&
           sp_queue_create(&encoder->queue, encoder->capacity + QUEUE_SPARE_BYTES);
}

void sp_stream_encoder_destroy(sp_stream_encoder *encoder) {
    for (int i = 0; i < SP_PICTURE_STREAMS; i++) {
        sp_picture_encoder_destroy(encoder->streams[i].picture);
        free(encoder->streams[i].deltas);
        free(encoder->streams[i].keys);
    }
    free(encoder->coded);
    free(encoder->payload);
    free(encoder->message);
    sp_queue_destroy(&encoder->queue);
}

static bool enqueue(sp_stream_encoder *encoder, sp_frame_info info,
                    const spate_ServerMessage *message) {
    info.size = sp_message_encode(spate_ServerMessage_fields, message,
                                  encoder->message + sizeof info, encoder->capacity);
    memcpy(encoder->message, &info, sizeof info);
    return info.size && sp_queue_write(&encoder->queue, encoder->message, sizeof info + info.size);
}

static bool send_frame(sp_stream_encoder *encoder, sp_match *match, int index, bool keyframe) {
    const sp_stream *stream = &encoder->streams[index];
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_frame_tag};
    spate_Frame *frame = &message.kind.frame;
    *frame = (spate_Frame){.tick = match->world->tick, .detail = 1 << index, .keyframe = keyframe};
    sp_describe_frame(frame, match, index == SP_STATS_STREAM);
    if (index != SP_STATS_STREAM) {
        sp_layer layer = {stream->regions, keyframe ? stream->keys : stream->deltas};
        frame->picture = (sp_bytes){encoder->payload, sp_snapshot_size(&layer, NULL)};
        frame->checksum = sp_snapshot_write(&layer, NULL, encoder->payload);
    }
    sp_frame_info info = {
        .kind = keyframe ? SP_KEYFRAME : SP_DELTA, .index = index, .serial = stream->serial};
    return enqueue(encoder, info, &message);
}

bool sp_stream_encoder_send_stream(sp_stream_encoder *encoder, sp_match *match, int index,
                                   bool wants_keyframe, bool still) {
    sp_stream *stream = &encoder->streams[index];
    bool keyframe =
        !stream->running || (wants_keyframe && encoder->frame_count >= stream->next_keyframe);
    if (still && !keyframe) return false;
    uint8_t *output = encoder->coded;
    for (int i = 0; i < sp_box_size(stream->regions); i++) {
        sp_point region = {i % stream->regions.right, i / stream->regions.right};
        output += sp_picture_encoder_encode(stream->picture, &match->world->board, region, output,
                                            stream->running ? &stream->deltas[i] : NULL,
                                            keyframe ? &stream->keys[i] : NULL);
    }
    stream->serial++;
    bool sent = stream->running && send_frame(encoder, match, index, false);
    stream->running = true;
    if (!keyframe) return sent;
    stream->next_keyframe = encoder->frame_count + KEYFRAME_GAP;
    return send_frame(encoder, match, index, true) || sent;
}

static bool send_field(sp_stream_encoder *encoder, const sp_world *world, int team,
                       const sp_field *field) {
    size_t leaves = world->setup.arena->tree.leaf_count;
    if (leaves > SP_MAX_SHOWN_LEAVES) return false;
    uint32_t farthest = 1;
    for (sp_leaf_id leaf = 0; leaf < leaves; leaf++)
        if (sp_field_distance(field, leaf) > farthest) farthest = sp_field_distance(field, leaf);
    uint8_t *entry = encoder->payload;
    for (sp_leaf_id leaf = 0; leaf < leaves; leaf++) {
        *entry++ = sp_field_heading(field, leaf);
        *entry++ = (uint8_t)(sp_field_distance(field, leaf) * 255 / farthest);
    }
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_field_tag,
                                   .kind.field = {(uint32_t)team, {encoder->payload, 2 * leaves}}};
    return enqueue(encoder, (sp_frame_info){.kind = SP_FIELD_VIEW, .index = team}, &message);
}

bool sp_stream_encoder_send(sp_stream_encoder *encoder, sp_match *match,
                            const sp_field *const *fields, sp_demand demand, bool still) {
    bool sent = false;
    for (int index = 0; index < SP_STREAMS; index++) {
        if (demand.streams >> index & 1)
            sent |= sp_stream_encoder_send_stream(encoder, match, index,
                                                  demand.keyframes >> index & 1, still);
        else
            encoder->streams[index].running = false;
    }
    for (int team = 0; team < match->world->teams; team++)
        if (demand.fields >> team & 1 && (encoder->frame_count + team) % FIELD_GAP == 0)
            sent |= send_field(encoder, match->world, team, fields[team]);
    encoder->frame_count++;
    return sent;
}

sp_packet *sp_stream_encoder_receive(sp_stream_encoder *encoder, sp_frame_info *info) {
    while (sp_queue_read(&encoder->queue, info, sizeof *info)) {
        sp_packet *packet = sp_packet_create(info->size);
        sp_queue_read(&encoder->queue, packet ? packet->bytes : NULL, info->size);
        if (packet) return packet;
    }
    return NULL;
}
