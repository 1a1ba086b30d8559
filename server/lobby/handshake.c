#include "server/lobby/handshake.h"

#include "common/text/name_key.h"
#include "common/text/text.h"
#include "server/lobby/match_launcher.h"
#include "server/lobby/moderation.h"
#include "server/lobby/replay_room.h"
#include "server/lobby/room.h"
#include "server/lobby/room_state.h"
#include "server/lobby/seats.h"

#include <string.h>

enum { MADE_UP_NAME_SIZE = 8, TOKEN_BURST = 32 };
#define TOKEN_COST (2 * SP_SECOND)

static bool check_name(sp_connection *connection, const char *what, char *name) {
    sp_text_trim(name);
    int characters = sp_text_characters(name);
    if (characters < 0)
        return sp_connection_disconnect(connection, spate_REASON_BAD_TEXT,
                                        "%s must be UTF-8 text with no control characters.", what);
    return characters <= SP_MAX_NAME_CHARACTERS ||
           sp_connection_disconnect(connection, spate_REASON_BAD_TEXT,
                                    "%s may have at most %d characters.", what,
                                    SP_MAX_NAME_CHARACTERS);
}

static bool may_guess(sp_connection *connection) {
    sp_time wait = sp_guard_wait(connection->guard, connection->lobby->now);
    return !wait || sp_connection_disconnect(connection, spate_REASON_TOO_FAST,
                                             "Too many wrong guesses. Try again in %d seconds.",
                                             (int)((wait + SP_SECOND - 1) / SP_SECOND));
}

static bool check_secret(sp_connection *connection, const sp_secret *secret, const char *guess,
                         const char *what) {
    if (!may_guess(connection)) return false;
    sp_secret guessed = sp_secret_of(guess);
    if (sp_secret_equal(secret, &guessed)) return true;
    sp_guard_note_failure(connection->guard, connection->lobby->now);
    return sp_connection_disconnect(connection, spate_REASON_WRONG_PASSWORD, "That is not %s.",
                                    what);
}

bool sp_handshake_hello(sp_connection *connection, spate_Hello *hello) {
    sp_lobby *lobby = connection->lobby;
    if (hello->version != SP_PROTOCOL_VERSION)
        return sp_connection_disconnect(
            connection, spate_REASON_WRONG_VERSION,
            "This server speaks version %d of the protocol, not %u. Update the older of the two.",
            SP_PROTOCOL_VERSION, hello->version);
    if (!check_name(connection, "A name", hello->name)) return false;
    connection->is_operator = hello->operator_token[0];
    if (connection->is_operator && !check_secret(connection, &lobby->operator_token,
                                                 hello->operator_token, "the operator's token"))
        return false;
    sp_text_copy(connection->member.name, sizeof connection->member.name, hello->name);
    connection->greeted = true;
    if (!sp_connection_is_exempt(connection))
        connection->requests = connection->guard->requests_owed;
    sp_connection_send(connection, lobby->welcome, SP_SEND_RELIABLE);
    sp_connection_check(connection); /* the first ping, while the line is still empty */
    return true;
}

/* Forty random bits, in letters and digits that are hard to mistake for each other. */
static void make_up_name(sp_lobby *lobby, char *name) {
    do {
        uint8_t chance[MADE_UP_NAME_SIZE];
        lobby->services.random(lobby->services.context, chance, sizeof chance);
        for (int i = 0; i < MADE_UP_NAME_SIZE; i++)
            name[i] = "abcdefghijkmnpqrstuvwxyz23456789"[chance[i] % 32];
        name[MADE_UP_NAME_SIZE] = '\0';
    } while (sp_room_find(lobby, name));
}

static sp_room *create_room(sp_connection *connection, spate_Join *join) {
    sp_lobby *lobby = connection->lobby;
    char path[SP_PATH_BYTES];
    sp_recorder *recorder = lobby->services.archive.recorder;
    if (join->recording[0] &&
        (!recorder || !lobby->services.archive.find(recorder, join->recording, path))) {
        sp_connection_disconnect(connection, spate_REASON_NO_SUCH_ROOM,
                                 "There is no recording called %s.", join->recording);
        return NULL;
    }
    if (!join->room[0]) make_up_name(lobby, join->room);
    if (!sp_name_key(join->room)) {
        sp_connection_disconnect(connection, spate_REASON_BAD_TEXT,
                                 "A room's name must have something in it that shows.");
        return NULL;
    }
    if (!sp_admission_check_new_room(connection, join)) return NULL;
    sp_room *room = sp_room_create(lobby, join->room);
    if (room) {
        room->password = sp_secret_of(join->password);
        room->unlisted = join->unlisted || join->recording[0];
        room->maker = connection->guard;
        room->maker->rooms++;
        sp_room_plan plan = {.settings = lobby->config.settings,
                             .bot = lobby->config.bot,
                             .spectator_delay = lobby->config.spectator_delay};
        if (join->recording[0] ? sp_replay_room_open(room, NULL, path)
                               : sp_room_reset(room, &plan)) {
            room->owner = room->last_member_number + 1;
            return room;
        }
        sp_room_destroy(room);
    }
    sp_connection_disconnect(connection, spate_REASON_SERVER_FULL, "The server is out of memory.");
    return NULL;
}

static sp_room *find_room(sp_connection *connection, const spate_Join *join) {
    sp_room *room = sp_room_find(connection->lobby, join->room[0] ? join->room : SP_MAIN_ROOM);
    if (!room)
        sp_connection_disconnect(connection, spate_REASON_NO_SUCH_ROOM,
                                 "There is no room called %s.", join->room);
    return room;
}

/* A token that holds no seat is no error, since it may just have run out, but only so many are
 * looked at. */
static bool enter_by_token(sp_connection *connection, sp_room *room, const spate_Join *join) {
    if (!join->token[0] || join->display_only || (!room->owner && !sp_room_players(room)))
        return false;
    sp_rate_limit left = connection->guard->tokens;
    if (!sp_rate_limit_spend(&left, TOKEN_COST, TOKEN_BURST, connection->lobby->now))
        return sp_connection_disconnect(connection, spate_REASON_TOO_FAST,
                                        "Too many wrong guesses. Try again in a few seconds.");
    sp_secret token = sp_secret_of(join->token);
    if (sp_room_readmit(room, connection, &token)) return true;
    connection->guard->tokens = left;
    return false;
}

static bool enter_as_newcomer(sp_connection *connection, sp_room *room, const spate_Join *join) {
    if (!sp_moderation_admit(connection, room)) return false;
    if (room->password.text[0] && !join->create && !connection->is_operator) {
        if (!join->password[0])
            return sp_connection_disconnect(connection, spate_REASON_WRONG_PASSWORD,
                                            "This room needs a password.");
        if (!check_secret(connection, &room->password, join->password, "the room's password"))
            return false;
    }
    connection->member.display_only = join->display_only;
    sp_room_assign_identity(room, connection);
    sp_error error;
    int team = join->play ? sp_seats_find(room, &connection->member, &error) : SP_NO_TEAM;
    if (join->play && team == SP_NO_TEAM)
        return sp_connection_disconnect(connection, spate_REASON_ROOM_FULL,
                                        "%s You can still watch.", error.text);
    sp_room_add_member(room, connection);
    if (join->play) sp_seats_take(connection, team, &error);
    return true;
}

bool sp_handshake_join(sp_connection *connection, spate_Join *join) {
    sp_lobby *lobby = connection->lobby;
    if (!check_name(connection, "A room's name", join->room)) return false;
    if (!sp_flow_control_choose(&connection->pace, join->detail, 0, lobby->now))
        return sp_connection_disconnect(connection, spate_REASON_BAD_VALUE,
                                        "There is no detail %d.", (int)join->detail);
    join->create |= join->recording[0] != 0;
    sp_room *room = join->create ? create_room(connection, join) : find_room(connection, join);
    if (!room) return false;
    join->play &= !room->cinema;
    if (!enter_by_token(connection, room, join) &&
        (connection->dismissed || !enter_as_newcomer(connection, room, join)))
        return false;
    sp_lobby_log(lobby, SP_LOG_JOIN, room->name, "%s joins from %s to %s", connection->member.name,
                 connection->address.text, connection->team == SP_NO_TEAM ? "watch" : "play");
    sp_room_state_brief(connection);
    return true;
}
