/* The way in: a hello, and then joining a room. */
#include "common/text/text.h"
#include "server/session/account.h"

enum { FREE_GUESSES = 4, MAX_DOUBLINGS = 6, STALE_TOKEN_BURST = 32, HALL_BURST = 1024 };
#define FORGET_TIME (600 * SP_SECOND)
#define STALE_TOKEN_COST (2 * SP_SECOND)

static bool check_name(const sp_session *session, const char *what, char *name) {
    sp_text_trim(name);
    int characters = sp_text_characters(name);
    if (characters < 0)
        return sp_viewer_disconnect(session->viewer, spate_REASON_BAD_TEXT,
                                    "%s must be UTF-8 text with no control characters.", what);
    return characters <= SP_MAX_NAME_CHARACTERS ||
           sp_viewer_disconnect(session->viewer, spate_REASON_BAD_TEXT,
                                "%s may have at most %d characters.", what, SP_MAX_NAME_CHARACTERS);
}

/* After a few wrong guesses, the address must wait before another secret of its is looked at. The
 * wait doubles with each, up to a minute. */
static bool check_secret(const sp_session *session, const sp_secret *secret, const char *guess,
                         const char *what) {
    sp_address_slot *slot = session->slot;
    sp_time since = sp_session_now(session) - slot->last_failure;
    int doublings = sp_min(slot->failures - FREE_GUESSES - 1, MAX_DOUBLINGS);
    sp_time wait = doublings < 0 ? 0 : (SP_SECOND << doublings) - since;
    if (wait > 0)
        return sp_viewer_disconnect(session->viewer, spate_REASON_TOO_FAST,
                                    "Too many wrong guesses. Try again in %d seconds.",
                                    (int)((wait + SP_SECOND - 1) / SP_SECOND));
    sp_secret guessed = sp_secret_of(guess);
    if (sp_secret_equal(secret, &guessed)) return true;
    slot->failures = since > FORGET_TIME ? 1 : slot->failures + 1;
    slot->last_failure = sp_session_now(session);
    return sp_viewer_disconnect(session->viewer, spate_REASON_WRONG_PASSWORD, "That is not %s.",
                                what);
}

void sp_handshake_hello(sp_session *session, spate_Hello *hello) {
    const sp_session_pool *pool = session->pool;
    if (hello->version < SP_OLDEST_PROTOCOL_VERSION || hello->version > SP_PROTOCOL_VERSION) {
        sp_viewer_disconnect(
            session->viewer, spate_REASON_WRONG_VERSION,
            "This server speaks version %d of the protocol, not %u. Update the older of the two.",
            SP_PROTOCOL_VERSION, hello->version);
        return;
    }
    if (!check_name(session, "A name", hello->name)) return;
    session->is_operator = session->has_token = hello->operator_token[0];
    if (session->is_operator && !check_secret(session, &pool->operator_token, hello->operator_token,
                                              "the operator's token"))
        return;
    SP_TEXT_SET(session->name, hello->name);
    session->version = hello->version;
    if (session->version < SP_PROTOCOL_VERSION) sp_viewer_limit_teams(session->viewer);
    sp_sign_in_start(session, hello);
}

bool sp_handshake_check_detail(const sp_session *session, spate_Detail detail) {
    return session->version == SP_PROTOCOL_VERSION || detail == spate_DETAIL_NONE ||
           sp_viewer_disconnect(session->viewer, spate_REASON_WRONG_VERSION,
                                "This server's pictures need version %d of the protocol, and this "
                                "client speaks version %u. Upgrade the client, or reload the page.",
                                SP_PROTOCOL_VERSION, session->version);
}

/* After a restart a whole hall comes with stale tokens, and some of a hall mistype a password. */
static bool spend_guess(const sp_session *session, sp_rate_limit *guesses) {
    bool hall = session->pool->config.game->config.limits.expects_halls;
    return sp_rate_limit_spend(guesses, STALE_TOKEN_COST, hall ? HALL_BURST : STALE_TOKEN_BURST,
                               sp_session_now(session)) ||
           sp_viewer_disconnect(session->viewer, spate_REASON_TOO_FAST,
                                "Too many wrong guesses. Try again in a few seconds.");
}

/* A token that holds nothing may just have expired, so it is no error, but it is rate-limited. */
static bool join_by_token(sp_session *session, sp_room *room, const sp_client *client,
                          const spate_Join *join) {
    if (!join->token[0] || join->display_only || !sp_room_info_of(room).takes_tokens) return false;
    sp_rate_limit charged = session->slot->stale_tokens;
    if (!spend_guess(session, &charged)) return false;
    sp_secret token = sp_secret_of(join->token);
    if (sp_room_rejoin(room, client, &token)) return true;
    session->slot->stale_tokens = charged;
    return false;
}

static bool check_arena_password(const sp_session *session, const sp_secret *password,
                                 const char *guess) {
    sp_rate_limit charged = session->slot->arena_passwords;
    if (!spend_guess(session, &charged)) return false;
    sp_secret guessed = sp_secret_of(guess);
    if (sp_secret_equal(password, &guessed)) return true;
    session->slot->arena_passwords = charged;
    return sp_viewer_disconnect(session->viewer, spate_REASON_WRONG_PASSWORD,
                                "That is not the room's password.");
}

static bool check_password(const sp_session *session, sp_room *room, const spate_Join *join) {
    const sp_secret *password = sp_room_info_of(room).password;
    if (!password->text[0] || join->create || session->is_operator) return true;
    if (!join->password[0])
        return sp_viewer_disconnect(session->viewer, spate_REASON_WRONG_PASSWORD,
                                    "This room needs a password.");
    if (sp_room_info_of(room).is_arena)
        return check_arena_password(session, password, join->password);
    if (!check_secret(session, password, join->password, "the room's password")) return false;
    sp_room_note_password(room, join->password);
    return true;
}

static bool choose_frames(const sp_session *session, const spate_Join *join) {
    sp_viewer *viewer = session->viewer;
    if (!sp_handshake_check_detail(session, join->detail)) return false;
    if (!sp_viewer_set_detail(viewer, join->detail))
        return sp_viewer_disconnect(viewer, spate_REASON_BAD_VALUE, "There is no detail %d.",
                                    (int)join->detail);
    if (!sp_viewer_set_frame_rate(viewer, join->frame_rate))
        return sp_viewer_disconnect(viewer, spate_REASON_BAD_VALUE, "There is no frame rate %d.",
                                    (int)join->frame_rate);
    sp_viewer_set_view(viewer, &join->view);
    return true;
}

/* An operator can open a private recording by its plain name. */
static void sign_recording(const sp_session *session, spate_Join *join) {
    const sp_recorder_ops *ops = &session->pool->config.game->services.recordings;
    if (!ops->sign) return;
    spate_SignedRecording link;
    char path[SP_PATH_BYTES];
    ops->sign(ops->recorder, join->recording, &link);
    if (ops->find(ops->recorder, link.name, path)) SP_TEXT_SET(join->recording, link.name);
}

void sp_handshake_join(sp_session *session, spate_Join *join) {
    if (!check_name(session, "A room's name", join->room)) return;
    if (!choose_frames(session, join)) return;
    if (join->create && !sp_session_role(session) &&
        sp_forbidden_names_include(&sp_session_accounts(session)->forbidden_names, join->room)) {
        sp_viewer_disconnect(session->viewer, spate_REASON_BAD_TEXT,
                             "The name %s is not allowed on this server.", join->room);
        return;
    }
    sp_client client = sp_session_client(session);
    join->create |= join->recording[0] != 0;
    if (join->recording[0] && session->is_operator) sign_recording(session, join);
    sp_room_registry *rooms = session->pool->config.rooms;
    sp_room *room = join->create
                        ? sp_room_registry_make(rooms, &client, join)
                        : sp_room_registry_find(rooms, join->room[0] ? join->room : SP_MAIN_ROOM);
    if (!room && !join->create)
        sp_viewer_disconnect(session->viewer, spate_REASON_NO_SUCH_ROOM,
                             "There is no room called %s.", join->room);
    if (!room || !sp_viewer_check_teams(session->viewer, sp_room_info_of(room).teams)) return;
    session->joined = join_by_token(session, room, &client, join) ||
                      (!sp_viewer_goodbye(session->viewer) && sp_room_check_ban(room, &client) &&
                       check_password(session, room, join) && sp_room_join(room, &client, join));
    if (session->member) sp_session_explain_name(session);
}
