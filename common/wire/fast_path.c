#include "common/wire/fast_path.h"

#include <string.h>

#define LIST_FIELD(...) 0,
#define FIELD_COUNT(type) sizeof((char[]){type##_FIELDLIST(LIST_FIELD, unused)})
_Static_assert(FIELD_COUNT(spate_Input) == 3 && FIELD_COUNT(spate_Team) == 14 &&
                   FIELD_COUNT(spate_Frame) == 10 && FIELD_COUNT(spate_Standings) == 5 &&
                   FIELD_COUNT(spate_Leader) == 5 && FIELD_COUNT(spate_Side) == 3 &&
                   FIELD_COUNT(spate_Takeover) == 3,
               "a new field must be read and written here, or its message declined");

/* Every tag here is below 16, so its key is one byte. So is the size of any message that has only
 * numbers. */
enum {
    MAX_VARINT_BYTES = 5,
    MAX_FIELD_BYTES = 1 + MAX_VARINT_BYTES, /* of a number, or before a payload */
    MAX_TEAMS = pb_arraysize(spate_Frame, teams),
    MAX_HEAD_BYTES = 4 * MAX_FIELD_BYTES + MAX_TEAMS * (2 + 14 * MAX_FIELD_BYTES),
    CHECKSUM_BYTES = 4,
    MAX_STANDINGS_BYTES = spate_Standings_size,
};

static uint8_t key_of(int tag, pb_wire_type_t wire_type) {
    return (uint8_t)(tag << 3 | wire_type);
}

/* Each of these returns the end of what it wrote. */
static uint8_t *put_varint(uint8_t *to, uint32_t value) {
    for (; value >= 0x80; value >>= 7)
        *to++ = (uint8_t)(value | 0x80);
    *to++ = (uint8_t)value;
    return to;
}

static uint8_t *put_number(uint8_t *to, int tag, uint32_t value) {
    if (!value) return to;
    *to = key_of(tag, PB_WT_VARINT);
    return put_varint(to + 1, value);
}

static uint8_t *put_signed(uint8_t *to, int tag, int32_t value) {
    return put_number(to, tag, value < 0 ? ~((uint32_t)value << 1) : (uint32_t)value << 1);
}

static uint8_t *put_size(uint8_t *to, int tag, size_t size) {
    *to = key_of(tag, PB_WT_STRING);
    return put_varint(to + 1, (uint32_t)size);
}

static uint8_t *put_team(uint8_t *to, const spate_Team *team) {
    uint8_t *end = put_number(to + 2, spate_Team_cursor_x_tag, team->cursor_x);
    end = put_number(end, spate_Team_cursor_y_tag, team->cursor_y);
    end = put_number(end, spate_Team_army_tag, team->army);
    end = put_number(end, spate_Team_sequence_tag, team->sequence);
    end = put_number(end, spate_Team_centre_x_tag, team->centre_x);
    end = put_number(end, spate_Team_centre_y_tag, team->centre_y);
    end = put_number(end, spate_Team_cooldown_tag, team->cooldown);
    end = put_number(end, spate_Team_score_tag, team->score);
    end = put_number(end, spate_Team_respawn_tag, team->respawn);
    end = put_number(end, spate_Team_power_tag, team->power);
    end = put_number(end, spate_Team_power_ticks_tag, team->power_ticks);
    end = put_number(end, spate_Team_team_tag, team->team);
    end = put_number(end, spate_Team_rank_tag, team->rank);
    end = put_number(end, spate_Team_taken_by_tag, team->taken_by);
    put_size(to, spate_Frame_teams_tag, (size_t)(end - to - 2));
    return end;
}

static uint8_t *put_leader(uint8_t *to, const spate_Leader *leader) {
    uint8_t *end = put_number(to + 2, spate_Leader_team_tag, leader->team);
    end = put_number(end, spate_Leader_army_tag, leader->army);
    end = put_number(end, spate_Leader_score_tag, leader->score);
    end = put_number(end, spate_Leader_cursor_x_tag, leader->cursor_x);
    end = put_number(end, spate_Leader_cursor_y_tag, leader->cursor_y);
    put_size(to, spate_Standings_leaders_tag, (size_t)(end - to - 2));
    return end;
}

static uint8_t *put_side(uint8_t *to, const spate_Side *side) {
    uint8_t *end = put_number(to + 2, spate_Side_teams_tag, side->teams);
    end = put_number(end, spate_Side_army_tag, side->army);
    end = put_number(end, spate_Side_score_tag, side->score);
    put_size(to, spate_Standings_sides_tag, (size_t)(end - to - 2));
    return end;
}

static uint8_t *put_takeover(uint8_t *to, const spate_Takeover *takeover) {
    uint8_t *end = put_number(to + 2, spate_Takeover_tick_tag, takeover->tick);
    end = put_number(end, spate_Takeover_winner_tag, takeover->winner);
    end = put_number(end, spate_Takeover_loser_tag, takeover->loser);
    put_size(to, spate_Standings_takeovers_tag, (size_t)(end - to - 2));
    return end;
}

static uint8_t *put_standings(uint8_t *to, const spate_Standings *standings) {
    uint8_t body[MAX_STANDINGS_BYTES];
    uint8_t *end = body;
    for (int i = 0; i < standings->leaders_count; i++)
        end = put_leader(end, &standings->leaders[i]);
    end = put_number(end, spate_Standings_ranked_tag, standings->ranked);
    for (int i = 0; i < standings->sides_count; i++)
        end = put_side(end, &standings->sides[i]);
    for (int i = 0; i < standings->takeovers_count; i++)
        end = put_takeover(end, &standings->takeovers[i]);
    end = put_number(end, spate_Standings_ticks_left_tag, standings->ticks_left);
    size_t size = (size_t)(end - body);
    return mempcpy(put_size(to, spate_Frame_standings_tag, size), body, size);
}

static uint8_t *put_checksum(uint8_t *to, uint32_t checksum) {
    if (!checksum) return to;
    *to++ = key_of(spate_Frame_checksum_tag, PB_WT_32BIT);
    for (int i = 0; i < CHECKSUM_BYTES; i++)
        *to++ = (uint8_t)(checksum >> 8 * i);
    return to;
}

/* All that comes before the picture's bytes. */
static uint8_t *put_frame_head(uint8_t *to, const spate_Frame *frame) {
    to = put_number(to, spate_Frame_tick_tag, frame->tick);
    to = put_number(to, spate_Frame_detail_tag, frame->detail);
    to = put_number(to, spate_Frame_keyframe_tag, frame->keyframe);
    for (int team = 0; team < frame->teams_count; team++)
        to = put_team(to, &frame->teams[team]);
    return frame->picture.size ? put_size(to, spate_Frame_picture_tag, frame->picture.size) : to;
}

size_t sp_fast_encode_input(const spate_ClientMessage *message, uint8_t *output, size_t capacity) {
    if (message->which_kind != spate_ClientMessage_input_tag) return 0;
    const spate_Input *input = &message->kind.input;
    uint8_t bytes[2 + 3 * MAX_FIELD_BYTES];
    uint8_t *end = put_number(bytes + 2, spate_Input_sequence_tag, input->sequence);
    end = put_signed(end, spate_Input_x_tag, input->x);
    end = put_signed(end, spate_Input_y_tag, input->y);
    size_t size = (size_t)(end - bytes);
    put_size(bytes, spate_ClientMessage_input_tag, size - 2);
    if (size <= capacity) memcpy(output, bytes, size);
    return size;
}

size_t sp_fast_encode_frame(const spate_ServerMessage *message, uint8_t *output, size_t capacity) {
    const spate_Frame *frame = &message->kind.frame;
    if (message->which_kind != spate_ServerMessage_frame_tag || frame->teams_count > MAX_TEAMS ||
        frame->projectiles_count || frame->ground_effects_count || frame->picture.size > INT32_MAX)
        return 0;
    uint8_t head[MAX_HEAD_BYTES];
    uint8_t tail[3 * MAX_FIELD_BYTES + MAX_STANDINGS_BYTES];
    uint8_t wrapper[MAX_FIELD_BYTES];
    size_t head_size = (size_t)(put_frame_head(head, frame) - head);
    uint8_t *tail_end = put_checksum(tail, frame->checksum);
    tail_end = put_number(tail_end, spate_Frame_team_count_tag, frame->team_count);
    if (frame->has_standings) tail_end = put_standings(tail_end, &frame->standings);
    size_t tail_size = (size_t)(tail_end - tail);
    size_t size = head_size + frame->picture.size + tail_size;
    size_t wrapper_size =
        (size_t)(put_size(wrapper, spate_ServerMessage_frame_tag, size) - wrapper);
    if (wrapper_size + size <= capacity) {
        output = mempcpy(output, wrapper, wrapper_size);
        output = mempcpy(output, head, head_size);
        if (frame->picture.size) output = mempcpy(output, frame->picture.data, frame->picture.size);
        memcpy(output, tail, tail_size);
    }
    return wrapper_size + size;
}

/* Each of these takes its field from the front of `from`, if it is there and sound. Otherwise it
 * takes nothing, and what is left over at the end makes the caller decline. */
static bool take_varint_field(sp_bytes *from, uint8_t key, uint32_t *value) {
    if (!from->size || from->data[0] != key) return false;
    uint64_t sum = 0;
    for (size_t i = 1; i < from->size && i <= MAX_VARINT_BYTES; i++) {
        sum |= (uint64_t)(from->data[i] & 0x7f) << 7 * (i - 1);
        if (from->data[i] & 0x80) continue;
        if (sum > UINT32_MAX) return false;
        *value = (uint32_t)sum;
        *from = (sp_bytes){from->data + i + 1, from->size - i - 1};
        return true;
    }
    return false;
}

static uint32_t take_number(sp_bytes *from, int tag) {
    uint32_t value = 0;
    take_varint_field(from, key_of(tag, PB_WT_VARINT), &value);
    return value;
}

static int32_t take_signed(sp_bytes *from, int tag) {
    uint32_t value = take_number(from, tag);
    return value & 1 ? -1 - (int32_t)(value >> 1) : (int32_t)(value >> 1);
}

static bool take_part(sp_bytes *from, int tag, sp_bytes *part) {
    sp_bytes rest = *from;
    uint32_t size;
    if (!take_varint_field(&rest, key_of(tag, PB_WT_STRING), &size) || size > rest.size)
        return false;
    *part = (sp_bytes){rest.data, size};
    *from = (sp_bytes){rest.data + size, rest.size - size};
    return true;
}

static uint32_t take_checksum(sp_bytes *from) {
    if (from->size <= CHECKSUM_BYTES ||
        from->data[0] != key_of(spate_Frame_checksum_tag, PB_WT_32BIT))
        return 0;
    uint32_t checksum = 0;
    for (int i = 0; i < CHECKSUM_BYTES; i++)
        checksum |= (uint32_t)from->data[1 + i] << 8 * i;
    *from = (sp_bytes){from->data + 1 + CHECKSUM_BYTES, from->size - 1 - CHECKSUM_BYTES};
    return checksum;
}

static bool read_team(sp_bytes from, spate_Team *team) {
    team->cursor_x = take_number(&from, spate_Team_cursor_x_tag);
    team->cursor_y = take_number(&from, spate_Team_cursor_y_tag);
    team->army = take_number(&from, spate_Team_army_tag);
    team->sequence = take_number(&from, spate_Team_sequence_tag);
    team->centre_x = take_number(&from, spate_Team_centre_x_tag);
    team->centre_y = take_number(&from, spate_Team_centre_y_tag);
    team->cooldown = take_number(&from, spate_Team_cooldown_tag);
    team->score = take_number(&from, spate_Team_score_tag);
    team->respawn = take_number(&from, spate_Team_respawn_tag);
    team->power = take_number(&from, spate_Team_power_tag);
    team->power_ticks = take_number(&from, spate_Team_power_ticks_tag);
    team->team = take_number(&from, spate_Team_team_tag);
    team->rank = take_number(&from, spate_Team_rank_tag);
    team->taken_by = take_number(&from, spate_Team_taken_by_tag);
    return !from.size;
}

static bool read_leader(sp_bytes from, spate_Leader *leader) {
    leader->team = take_number(&from, spate_Leader_team_tag);
    leader->army = take_number(&from, spate_Leader_army_tag);
    leader->score = take_number(&from, spate_Leader_score_tag);
    leader->cursor_x = take_number(&from, spate_Leader_cursor_x_tag);
    leader->cursor_y = take_number(&from, spate_Leader_cursor_y_tag);
    return !from.size;
}

static bool read_side(sp_bytes from, spate_Side *side) {
    side->teams = take_number(&from, spate_Side_teams_tag);
    side->army = take_number(&from, spate_Side_army_tag);
    side->score = take_number(&from, spate_Side_score_tag);
    return !from.size;
}

static bool read_takeover(sp_bytes from, spate_Takeover *takeover) {
    takeover->tick = take_number(&from, spate_Takeover_tick_tag);
    takeover->winner = take_number(&from, spate_Takeover_winner_tag);
    takeover->loser = take_number(&from, spate_Takeover_loser_tag);
    return !from.size;
}

static bool read_standings(sp_bytes from, spate_Standings *out) {
    out->leaders_count = out->sides_count = out->takeovers_count = 0;
    for (sp_bytes part; take_part(&from, spate_Standings_leaders_tag, &part);)
        if (out->leaders_count == pb_arraysize(spate_Standings, leaders) ||
            !read_leader(part, &out->leaders[out->leaders_count++]))
            return false;
    out->ranked = take_number(&from, spate_Standings_ranked_tag);
    for (sp_bytes part; take_part(&from, spate_Standings_sides_tag, &part);)
        if (out->sides_count == pb_arraysize(spate_Standings, sides) ||
            !read_side(part, &out->sides[out->sides_count++]))
            return false;
    for (sp_bytes part; take_part(&from, spate_Standings_takeovers_tag, &part);)
        if (out->takeovers_count == pb_arraysize(spate_Standings, takeovers) ||
            !read_takeover(part, &out->takeovers[out->takeovers_count++]))
            return false;
    out->ticks_left = take_number(&from, spate_Standings_ticks_left_tag);
    return !from.size;
}

bool sp_fast_decode_input(spate_ClientMessage *message, sp_bytes body) {
    sp_bytes from;
    if (!take_part(&body, spate_ClientMessage_input_tag, &from) || body.size) return false;
    message->which_kind = spate_ClientMessage_input_tag;
    spate_Input *input = &message->kind.input;
    input->sequence = take_number(&from, spate_Input_sequence_tag);
    input->x = take_signed(&from, spate_Input_x_tag);
    input->y = take_signed(&from, spate_Input_y_tag);
    return !from.size;
}

bool sp_fast_decode_frame(spate_ServerMessage *message, sp_bytes body) {
    sp_bytes from;
    if (!take_part(&body, spate_ServerMessage_frame_tag, &from) || body.size) return false;
    message->which_kind = spate_ServerMessage_frame_tag;
    spate_Frame *frame = &message->kind.frame;
    frame->teams_count = frame->projectiles_count = frame->ground_effects_count = 0;
    frame->picture = (sp_bytes){0};
    frame->tick = take_number(&from, spate_Frame_tick_tag);
    frame->detail = take_number(&from, spate_Frame_detail_tag);
    frame->keyframe = take_number(&from, spate_Frame_keyframe_tag);
    for (sp_bytes team; take_part(&from, spate_Frame_teams_tag, &team);)
        if (frame->teams_count == MAX_TEAMS ||
            !read_team(team, &frame->teams[frame->teams_count++]))
            return false;
    take_part(&from, spate_Frame_picture_tag, &frame->picture);
    frame->checksum = take_checksum(&from);
    frame->team_count = take_number(&from, spate_Frame_team_count_tag);
    sp_bytes standings;
    frame->has_standings = take_part(&from, spate_Frame_standings_tag, &standings);
    return !from.size && (!frame->has_standings || read_standings(standings, &frame->standings));
}
