#include "server/lobby/requests.h"

#include "server/lobby/cinema.h"
#include "server/lobby/gallery.h"
#include "server/lobby/news.h"
#include "server/lobby/play.h"
#include "server/lobby/room.h"
#include "server/lobby/settings.h"
#include "server/lobby/upload.h"

#include <string.h>

#define BAR_TIME (5 * 60 * SP_SECOND)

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
    sp_news_changed(room);
    return true;
}

static sp_connection *find_member(sp_room *room, uint32_t number, sp_error *error) {
    sp_connection *member;
    SP_EACH_MEMBER(member, room) {
        if (member->member.number != number || member->dismissed) continue;
        if (!member->is_operator) return member;
        sp_error_set(error, "%s is the server's operator.", member->member.name);
        return NULL;
    }
    sp_error_set(error, "That member is not in the room.");
    return NULL;
}

/* NULL for the host's own address, which a whole household or a proxy's crowd may share. */
static sp_sanction *sanction_on(const sp_connection *host, const sp_member *member) {
    if (!member->origin || member->origin == host->guard) return NULL;
    return sp_sanctions_add(&host->room->sanctions, member->origin);
}

static void bar(const sp_connection *host, const sp_member *member) {
    sp_sanction *sanction = sanction_on(host, member);
    if (sanction) sanction->barred_until = host->lobby->now + BAR_TIME;
}

static bool kick(const sp_connection *host, uint32_t number, sp_error *error) {
    sp_room *room = host->room;
    for (int team = 0; number && team < room->settings.teams; team++) {
        if (room->seats[team].member.number != number || room->seats[team].connection) continue;
        bar(host, &room->seats[team].member);
        sp_room_vacate(room, team);
        return true;
    }
    sp_connection *member = find_member(room, number, error);
    if (!member) return false;
    bar(host, &member->member);
    sp_connection_dismiss(member, spate_REASON_KICKED, "Removed from the room by its host.");
    return true;
}

static bool mute(const sp_connection *host, const spate_Mute *wish, sp_error *error) {
    sp_room *room = host->room;
    sp_connection *member = find_member(room, wish->member, error);
    if (!member) return false;
    member->member.muted = wish->muted;
    sp_sanction *sanction = wish->muted
                                ? sanction_on(host, &member->member)
                                : sp_sanctions_find(&room->sanctions, member->member.origin);
    if (sanction) sanction->muted = wish->muted;
    room->next_roster = 0;
    return true;
}

static bool between_matches(const sp_room *room, sp_error *error) {
    return !room->live || sp_fail(error, "That must wait until the match is over.");
}

static bool in_match(const sp_room *room, sp_error *error) {
    return room->live || sp_fail(error, "No match is being played.");
}

static bool set_delay(sp_room *room, uint32_t seconds, sp_error *error) {
    if (seconds > SP_MOST_DELAY_SECONDS)
        return sp_fail(error, "Spectators can be delayed by at most %d seconds.",
                       SP_MOST_DELAY_SECONDS);
    if (!sp_gallery_set_delay(room, (int)seconds))
        return sp_fail(error, "The server is out of memory.");
    sp_news_changed(room);
    return true;
}

static bool run_matches(sp_connection *host, spate_ClientMessage *message, sp_error *error) {
    sp_room *room = host->room;
    switch (message->which_kind) {
    case spate_ClientMessage_set_delay_tag:
        return between_matches(room, error) &&
               set_delay(room, message->kind.set_delay.seconds, error);
    case spate_ClientMessage_upload_tag:
        return (message->kind.upload.offset || between_matches(room, error)) &&
               sp_upload_receive(host, &message->kind.upload, error);
    case spate_ClientMessage_configure_tag:
        return between_matches(room, error) &&
               sp_settings_configure(room, &message->kind.configure, error);
    case spate_ClientMessage_set_seat_tag:
        return between_matches(room, error) && set_seat(room, &message->kind.set_seat, error);
    case spate_ClientMessage_start_tag:
        return between_matches(room, error) && sp_play_start(room, host, error);
    case spate_ClientMessage_pause_tag:
        if (!in_match(room, error)) return false;
        sp_play_pause(room, message->kind.pause.paused);
        return true;
    case spate_ClientMessage_abort_tag:
        if (!in_match(room, error)) return false;
        sp_play_stop(room, spate_ENDING_ABORT, 0);
        return true;
    default: return sp_fail(error, "That can be done only in a replay.");
    }
}

static bool carry_out(sp_connection *host, spate_ClientMessage *message, sp_error *error) {
    sp_room *room = host->room;
    switch (message->which_kind) {
    case spate_ClientMessage_kick_tag: return kick(host, message->kind.kick.member, error);
    case spate_ClientMessage_mute_tag: return mute(host, &message->kind.mute, error);
    default:
        return room->cinema ? sp_cinema_control(room, message, error)
                            : run_matches(host, message, error);
    }
}

bool sp_request_of_host(sp_connection *connection, spate_ClientMessage *message) {
    if (!sp_room_is_host(connection->room, connection))
        return sp_connection_refuse(connection, spate_REASON_NOT_ALLOWED,
                                    "Only the room's host can do that.");
    if (message->which_kind == spate_ClientMessage_set_seat_tag &&
        !sp_request_check_team(connection, message->kind.set_seat.team))
        return false;
    sp_error error;
    return carry_out(connection, message, &error) ||
           sp_connection_refuse(connection, spate_REASON_BAD_VALUE, "%s", error.text);
}
