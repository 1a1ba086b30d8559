#include "server/lobby/requests.h"

#include "common/base/text.h"
#include "server/lobby/news.h"
#include "server/lobby/play.h"
#include "server/lobby/room.h"

#include <string.h>

static bool apply(const sp_room *room, const spate_Configure *wish, sp_settings *settings,
                  sp_error *error) {
    if (wish->map[0]) settings->map = sp_catalog_find(room->lobby->config.catalog, wish->map);
    if (!settings->map) return sp_fail(error, "There is no map called %s.", wish->map);
    if (wish->teams == 1 || wish->teams > SP_MAX_TEAMS)
        return sp_fail(error, "A match has 2 to %d teams.", SP_MAX_TEAMS);
    if (wish->teams) settings->teams = (int)wish->teams;
    for (int team = settings->teams; team < room->settings.teams; team++)
        if (room->seats[team].connection)
            return sp_fail(error, "%s sits in seat %d, and must move first.",
                           room->seats[team].member.name, team + 1);
    for (int i = 0; i < wish->rules_count; i++)
        if (!sp_rules_set(&settings->rules, wish->rules[i].name, wish->rules[i].value, error))
            return false;
    return sp_army_size(&settings->map->map, settings->teams, settings->rules.particles, error);
}

/* Players said that they were ready for something else. */
static void reopen_lobby(sp_room *room) {
    for (int team = 0; team < room->settings.teams; team++)
        room->seats[team].ready = false;
    room->phase = spate_PHASE_LOBBY;
    sp_news_changed(room);
}

static bool configure(sp_room *room, const spate_Configure *wish, sp_error *error) {
    sp_settings settings = room->settings;
    if (!apply(room, wish, &settings, error)) return false;
    bool new_map = settings.map != room->settings.map;
    for (int team = settings.teams; team < SP_MAX_TEAMS; team++)
        room->seats[team] = (sp_seat){.bot = SP_NO_BOT};
    room->settings = settings;
    if (new_map) sp_news_announce_map(room);
    reopen_lobby(room);
    return true;
}

static bool set_seat(sp_room *room, const spate_SetSeat *wish, sp_error *error) {
    int bot = SP_NO_BOT;
    for (int kind = 0; SP_BOT_NAMES[kind]; kind++)
        if (strcmp(SP_BOT_NAMES[kind], wish->bot) == 0) bot = kind;
    if (wish->bot[0] && bot == SP_NO_BOT)
        return sp_fail(error, "There is no bot called %s.", wish->bot);
    if (wish->alliance > SP_MAX_TEAMS)
        return sp_fail(error, "Alliances are numbered from 1 to %d.", SP_MAX_TEAMS);
    sp_seat *seat = &room->seats[wish->team];
    if (seat->alliance != wish->alliance || room->phase == spate_PHASE_RESULT) reopen_lobby(room);
    seat->bot = bot;
    seat->alliance = (uint8_t)wish->alliance;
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

static bool kick(sp_room *room, uint32_t number, sp_error *error) {
    for (int team = 0; number && team < room->settings.teams; team++) {
        if (room->seats[team].member.number != number || room->seats[team].connection) continue;
        sp_room_vacate(room, team);
        return true;
    }
    sp_connection *member = find_member(room, number, error);
    if (member)
        sp_connection_dismiss(member, spate_REASON_KICKED, "Removed from the room by its host.");
    return member;
}

static bool mute(sp_room *room, const spate_Mute *wish, sp_error *error) {
    sp_connection *member = find_member(room, wish->member, error);
    if (member) member->member.muted = wish->muted;
    room->next_roster = 0;
    return member;
}

static bool between_matches(const sp_room *room, sp_error *error) {
    return !room->live || sp_fail(error, "That must wait until the match is over.");
}

static bool in_match(const sp_room *room, sp_error *error) {
    return room->live || sp_fail(error, "No match is being played.");
}

static bool carry_out(sp_room *room, const spate_ClientMessage *message, sp_error *error) {
    switch (message->which_kind) {
    case spate_ClientMessage_configure_tag:
        return between_matches(room, error) && configure(room, &message->kind.configure, error);
    case spate_ClientMessage_set_seat_tag:
        return between_matches(room, error) && set_seat(room, &message->kind.set_seat, error);
    case spate_ClientMessage_start_tag:
        return between_matches(room, error) && sp_play_start(room, error);
    case spate_ClientMessage_kick_tag: return kick(room, message->kind.kick.member, error);
    case spate_ClientMessage_mute_tag: return mute(room, &message->kind.mute, error);
    case spate_ClientMessage_pause_tag:
        if (!in_match(room, error)) return false;
        sp_play_pause(room, message->kind.pause.paused);
        return true;
    case spate_ClientMessage_abort_tag:
        if (!in_match(room, error)) return false;
        sp_play_stop(room, spate_ENDING_ABORT, 0);
        return true;
    default: return sp_fail(error, "That is not a request.");
    }
}

bool sp_request_of_host(sp_connection *connection, const spate_ClientMessage *message) {
    if (connection != connection->room->host && !connection->is_operator)
        return sp_connection_refuse(connection, spate_REASON_NOT_ALLOWED,
                                    "Only the room's host can do that.");
    if (message->which_kind == spate_ClientMessage_set_seat_tag &&
        !sp_request_check_team(connection, message->kind.set_seat.team))
        return false;
    sp_error error;
    return carry_out(connection->room, message, &error) ||
           sp_connection_refuse(connection, spate_REASON_BAD_VALUE, "%s", error.text);
}
