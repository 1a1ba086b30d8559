#include "common/wire/message.h"

#include "common/wire/fast_path.h"
#include "common/wire/truncate.h"

#include <pb_encode.h>
#include <string.h>

const char *const SP_REASON_NAMES[] = {
    "other",        "malformed",   "too_large", "wrong_version",  "out_of_turn",
    "bad_text",     "timed_out",   "stalled",   "too_fast",       "server_full",
    "no_such_room", "room_exists", "room_full", "wrong_password", "not_allowed",
    "bad_value",    "kicked",      "replaced",  "left",           "shutting_down"};
const char *const SP_ENDING_NAMES[] = {"unknown", "win", "time", "tie", "forfeit", "abort"};
const char *const SP_DETAIL_WORDS[] = {"auto", "1", "2", "4", "8", NULL};
const char *const SP_FRAME_RATE_WORDS[] = {"30", "60", "auto", NULL};

bool sp_bytes_callback(pb_istream_t *istream, pb_ostream_t *ostream, const pb_field_t *field) {
    sp_bytes *bytes = field->pData;
    if (ostream)
        return !bytes->size || (pb_encode_tag_for_field(ostream, field) &&
                                pb_encode_string(ostream, bytes->data, bytes->size));
    /* The state of a stream made by `pb_istream_from_buffer` is its place in the buffer. A field
     * sent with the wrong wire type comes in a copy on nanopb's stack, of ten bytes at most, so
     * the message's own bytes are told apart when it has been decoded. */
    *bytes = (sp_bytes){istream->state, istream->bytes_left};
    return pb_read(istream, NULL, istream->bytes_left);
}

/* Returns the size, which is over `capacity` if the message was not written, or SIZE_MAX. */
static size_t encode_body(const pb_msgdesc_t *type, const void *message, uint8_t *output,
                          size_t capacity) {
    size_t size = 0;
    if (type == spate_ServerMessage_fields) size = sp_fast_encode_frame(message, output, capacity);
    if (type == spate_ClientMessage_fields) size = sp_fast_encode_input(message, output, capacity);
    if (size) return size;
    pb_ostream_t stream = PB_OSTREAM_SIZING;
    if (output) stream = pb_ostream_from_buffer(output, capacity);
    return pb_encode(&stream, type, message) ? stream.bytes_written : SIZE_MAX;
}

size_t sp_message_encode(const pb_msgdesc_t *type, const void *message, uint8_t *output,
                         size_t capacity) {
    if (!output) {
        size_t size = encode_body(type, message, NULL, 0);
        return size == SIZE_MAX ? 0 : SP_PREFIX_BYTES + size;
    }
    if (capacity < SP_PREFIX_BYTES) return 0;
    size_t size = encode_body(type, message, output + SP_PREFIX_BYTES, capacity - SP_PREFIX_BYTES);
    if (size > capacity - SP_PREFIX_BYTES) return 0;
    for (int i = 0; i < SP_PREFIX_BYTES; i++)
        output[i] = (uint8_t)(size >> 8 * (SP_PREFIX_BYTES - 1 - i));
    return SP_PREFIX_BYTES + size;
}

static bool lies_in(sp_bytes part, sp_bytes body) {
    return !part.size || (uintptr_t)part.data - (uintptr_t)body.data < body.size;
}

static bool payloads_lie_in(const spate_ServerMessage *message, sp_bytes body) {
    const spate_Map *map = &message->kind.map;
    switch (message->which_kind) {
    case spate_ServerMessage_map_tag:
        return lies_in(map->walls, body) && lies_in(map->auras, body) &&
               lies_in(map->currents, body) && lies_in(map->texture, body);
    case spate_ServerMessage_frame_tag: return lies_in(message->kind.frame.picture, body);
    case spate_ServerMessage_leaves_tag: return lies_in(message->kind.leaves.leaves, body);
    case spate_ServerMessage_field_tag: return lies_in(message->kind.field.ways, body);
    case spate_ServerMessage_padding_tag: return lies_in(message->kind.padding.zeros, body);
    case spate_ServerMessage_effects_tag: return lies_in(message->kind.effects.set, body);
    case spate_ServerMessage_document_tag: return lies_in(message->kind.document.json, body);
    default: return true;
    }
}

bool sp_message_decode(const pb_msgdesc_t *type, void *message, sp_bytes body, sp_error *error) {
    if (type == spate_ClientMessage_fields && sp_fast_decode_input(message, body)) return true;
    if (type == spate_ServerMessage_fields && sp_fast_decode_frame(message, body)) return true;
    pb_istream_t stream = pb_istream_from_buffer(body.data, body.size);
    bool decoded = pb_decode(&stream, type, message);
    if (!decoded && type == spate_ServerMessage_fields) {
        memset(message, 0, sizeof(spate_ServerMessage));
        stream = pb_istream_from_buffer(body.data, body.size);
        decoded = sp_decode_truncating(&stream, type, message);
    }
    if (!decoded) return sp_fail(error, "a message is malformed: %s.", PB_GET_ERROR(&stream));
    return type != spate_ServerMessage_fields || payloads_lie_in(message, body) ||
           sp_fail(error, "a message is malformed: wrong wire type.");
}

const spate_Team *sp_frame_team(const spate_Frame *frame, int team) {
    if (!frame->team_count)
        return team >= 0 && team < frame->teams_count ? &frame->teams[team] : NULL;
    for (int i = 0; i < frame->teams_count; i++)
        if (frame->teams[i].team == (uint32_t)team) return &frame->teams[i];
    return NULL;
}

void sp_room_copy(spate_Room *to, const spate_Room *from) {
    size_t rest = offsetof(spate_Room, seats) + sizeof to->seats;
    memcpy(to, from, offsetof(spate_Room, seats) + from->seats_count * sizeof *to->seats);
    memcpy((char *)to + rest, (const char *)from + rest, sizeof *to - rest);
}

void sp_frame_copy(spate_Frame *to, const spate_Frame *from) {
    memcpy(to, from, offsetof(spate_Frame, teams) + from->teams_count * sizeof *to->teams);
    to->picture = from->picture;
    to->checksum = from->checksum;
    to->projectiles_count = from->projectiles_count;
    to->ground_effects_count = from->ground_effects_count;
    to->team_count = from->team_count;
    to->has_standings = from->has_standings;
    if (from->has_standings) to->standings = from->standings;
    memcpy(to->projectiles, from->projectiles, from->projectiles_count * sizeof *to->projectiles);
    memcpy(to->ground_effects, from->ground_effects,
           from->ground_effects_count * sizeof *to->ground_effects);
}
