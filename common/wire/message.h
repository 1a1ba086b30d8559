/* Messages to and from bytes. On the wire each follows its size, as four bytes, high byte first.
 * A client's first byte is therefore 0, which starts no HTTP request. */
#pragma once

#include "common/base/error.h"
#include "common/base/limits.h"
#include "proto/spate.pb.h"

enum {
    SP_PROTOCOL_VERSION = 2,
    SP_PREFIX_BYTES = 4,
    SP_MAX_CLIENT_MESSAGE = 4096,
    SP_MAX_SERVER_MESSAGE = 32 << 20,
    SP_MAX_CHAT_CHARACTERS = 280,
};

/* For JSON and logs. Indexed by `spate_Ending`. */
extern const char *const SP_REASON_NAMES[spate_REASON_SHUTTING_DOWN + 1]; /* of goodbyes */
extern const char *const SP_ENDING_NAMES[_spate_Ending_ARRAYSIZE];

/* The choices of --detail, which end with NULL. Choice i is the detail 2^i / 2. */
extern const char *const SP_DETAIL_WORDS[];

/* The choices of --frame-rate, which end with NULL. Indexed by `spate_FrameRate`. */
extern const char *const SP_FRAME_RATE_WORDS[];

/* Copies text into a message's field, with `sp_text_copy`. */
#define SP_TEXT_SET(field, text) sp_text_copy(field, sizeof(field), text)

/* Writes the prefix and the message, and returns their size, or 0 if they do not fit.
 * With `output` NULL it only measures. */
size_t sp_message_encode(const pb_msgdesc_t *type, const void *message, uint8_t *output,
                         size_t capacity);

/* `body` is a message without its prefix. A client's message with a list or string that is too long
 * is malformed. A server's is not, since a newer server may have more to say: the start of each is
 * kept. So compare a team's number with its list's count before using it as an index. */
bool sp_message_decode(const pb_msgdesc_t *type, void *message, sp_bytes body, sp_error *error);

/* A team's entry in a frame of any number of teams, or NULL if the frame does not list it. */
const spate_Team *sp_frame_team(const spate_Frame *frame, int team);

/* The team that entry `index` of a result's `teams` is about. */
static inline int sp_result_team(const spate_Result *result, int index) {
    return result->team_count ? (int)result->teams[index].team : index;
}

/* As assignments, but they leave out the unused parts of the lists: most of the size. A frame with
 * no standings leaves the last ones in `to->standings`. */
void sp_room_copy(spate_Room *to, const spate_Room *from);
void sp_frame_copy(spate_Frame *to, const spate_Frame *from);
