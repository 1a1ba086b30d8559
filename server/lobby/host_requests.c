#include "server/lobby/requests.h"

#include "server/lobby/host.h"
#include "server/lobby/match_room.h"
#include "server/lobby/moderation.h"
#include "server/lobby/pause.h"
#include "server/lobby/replay_room.h"
#include "server/lobby/room.h"
#include "server/lobby/room_state.h"
#include "server/lobby/seats.h"
#include "server/lobby/settings.h"
#include "server/lobby/spectator_delay.h"
#include "server/lobby/upload.h"

#include <string.h>

static bool set_seat(sp_room *room, const spate_SetSeat *wish, sp_error *error) {
    int bot = SP_NO_BOT;
    for (int kind = 0; SP_BOT_NAMES[kind]; kind++)
        if (strcmp(SP_BOT_NAMES[kind], wish->bot) == 0) bot = kind;
    if (wish->bot[0] && bot == SP_NO_BOT)
        return sp_fail(error, "There is no bot called %s.", wish->bot);
    if (wish->alliance > SP_MAX_TEAMS)
        return sp_fail(error, "Alliances are numbered from 1 to %d.", SP_MAX_TEAMS);
    sp_seat *seat = &room->seats[wish->team];
    bool reopens = seat->alliance != wish->alliance || room->phase == spate_PHASE_RESULT;
    seat->bot = bot;
    seat->alliance = (uint8_t)wish->alliance;
    if (reopens) sp_settings_reopen_lobby(room);
    sp_room_state_changed(room);
    return true;
}

static bool hand_over(const sp_connection *host, uint32_t number, sp_error *error) {
    sp_connection *taker = sp_room_find_member(host->room, number);
    return taker ? sp_host_hand_over(host, taker, error)
                 : sp_fail(error, "That member is not in the room.");
}

static bool between_matches(const sp_room *room, sp_error *error) {
    return !room->live || sp_fail(error, "That must wait until the match is over.");
}

static bool in_match(const sp_room *room, sp_error *error) {
    return room->live || sp_fail(error, "No match is being played.");
}

/* A host who is out of the match, even one who has taken another seat since, has no say in it. */
static bool may_interrupt(const sp_connection *host, sp_error *error) {
    const sp_room *room = host->room;
    if (!in_match(room, error)) return false;
    uint32_t own = sp_seats_teams_of(host);
    bool is_out = own & ~sp_live_living(room->live) || (own && host->team == SP_NO_TEAM);
    return host->is_operator || !is_out || !sp_seats_others_fight(room, host->member.number) ||
           sp_fail(error, "You are out of this match, so you cannot stop those who still play.");
}

/* A host who keeps aborting other people's matches in a persistent room loses the role: after two
 * in a row, or six that had only just begun, as a wrong setting explains those. */
static void abort_match(const sp_connection *host) {
    enum { FALSE_START_SECONDS = 10, FALSE_STARTS_IN_AN_ABORT = 3, MAX_FALSE_STARTS = 6 };
    sp_room *room = host->room;
    bool counts = room->standing && !host->is_operator && room->verdict == spate_ENDING_UNKNOWN &&
                  sp_seats_others_fight(room, host->member.number);
    sp_match_room_stop(room, spate_ENDING_ABORT, 0);
    if (!counts) return;
    uint32_t seconds = sp_live_shown_tick(room->live) / (uint32_t)room->settings.rules.tick_rate;
    room->aborts += seconds < FALSE_START_SECONDS ? 1 : FALSE_STARTS_IN_AN_ABORT;
    if (room->aborts >= MAX_FALSE_STARTS) sp_host_replace(room, "you kept aborting matches");
}

static bool set_delay(const sp_connection *host, uint32_t seconds, sp_error *error) {
    sp_room *room = host->room;
    if (!host->is_operator && seconds < (uint32_t)room->min_spectator_delay)
        return sp_fail(error, "The server's operator delays spectators by at least %d seconds.",
                       room->min_spectator_delay);
    if (seconds > SP_MAX_DELAY_SECONDS)
        return sp_fail(error, "Spectators can be delayed by at most %d seconds.",
                       SP_MAX_DELAY_SECONDS);
    if (!sp_spectator_delay_set_delay(room, (int)seconds))
        return sp_fail(error, "The server is out of memory.");
    if (host->is_operator) room->min_spectator_delay = (int)seconds;
    sp_room_state_changed(room);
    return true;
}

static bool run_matches(sp_connection *host, spate_ClientMessage *message, sp_error *error) {
    sp_room *room = host->room;
    switch (message->which_kind) {
    case spate_ClientMessage_set_delay_tag:
        return between_matches(room, error) &&
               set_delay(host, message->kind.set_delay.seconds, error);
    case spate_ClientMessage_upload_tag:
        return (message->kind.upload.offset || between_matches(room, error)) &&
               sp_upload_receive(host, &message->kind.upload, error);
    case spate_ClientMessage_configure_tag:
        if (!between_matches(room, error) ||
            !sp_settings_configure(room, &message->kind.configure, error))
            return false;
        room->operator_set_rules = host->is_operator;
        return true;
    case spate_ClientMessage_set_seat_tag:
        return between_matches(room, error) && set_seat(room, &message->kind.set_seat, error);
    case spate_ClientMessage_start_tag:
        return between_matches(room, error) && sp_match_room_start(room, host, error);
    case spate_ClientMessage_pause_tag:
        if (message->kind.pause.paused)
            return may_interrupt(host, error) && sp_pause_begin(host, error);
        if (!in_match(room, error)) return false;
        if (room->phase == spate_PHASE_PAUSED && room->pause.by_operator && !host->is_operator)
            return sp_fail(error, "The server's operator has paused this match.");
        sp_pause_end(room, host);
        return true;
    case spate_ClientMessage_abort_tag:
        if (!may_interrupt(host, error)) return false;
        abort_match(host);
        return true;
    default: return sp_fail(error, "That can be done only in a replay.");
    }
}

static bool carry_out(sp_connection *host, spate_ClientMessage *message, sp_error *error) {
    sp_room *room = host->room;
    switch (message->which_kind) {
    case spate_ClientMessage_kick_tag:
        return sp_moderation_kick(host, message->kind.kick.member, error);
    case spate_ClientMessage_mute_tag: return sp_moderation_mute(host, &message->kind.mute, error);
    case spate_ClientMessage_hand_over_tag:
        return hand_over(host, message->kind.hand_over.member, error);
    default:
        return room->cinema ? sp_replay_room_control(room, message, error)
                            : run_matches(host, message, error);
    }
}

bool sp_request_of_host(sp_connection *connection, spate_ClientMessage *message) {
    if (!sp_room_is_host(connection->room, connection))
        return sp_connection_reject_request(connection, spate_REASON_NOT_ALLOWED,
                                            "Only the room's host can do that.");
    if (message->which_kind == spate_ClientMessage_set_seat_tag &&
        !sp_request_check_team(connection, message->kind.set_seat.team))
        return false;
    sp_error error;
    return carry_out(connection, message, &error) ||
           sp_connection_reject_request(connection, spate_REASON_BAD_VALUE, "%s", error.text);
}
