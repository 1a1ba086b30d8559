#include "server/room/rated_room.h"

#include "common/text/text.h"
#include "server/room/members.h"
#include "server/room/phase.h"
#include "server/room/room_state.h"

#define NO_SHOW_COST (60 * SP_SECOND)
enum { FREE_NO_SHOWS = 4 };

void sp_send_search_state(sp_viewer *viewer, spate_SearchState state, const char *text) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_search_tag,
                                   .kind.search.state = state};
    SP_TEXT_SET(message.kind.search.text, text);
    sp_viewer_send_message(viewer, &message, SP_SEND_RELIABLE);
}

bool sp_rated_room_invite(sp_room *room, const sp_client *players) {
    int teams = room->settings.teams;
    room->rated = true;
    for (int team = 0; team < teams; team++)
        if (!sp_members_reserve(room, &players[team], team)) return false;
    for (int team = 0; team < teams; team++) {
        spate_ServerMessage message = {.which_kind = spate_ServerMessage_search_tag,
                                       .kind.search.state = spate_SEARCH_FOUND};
        SP_TEXT_SET(message.kind.search.room, room->name);
        SP_TEXT_SET(message.kind.search.token, room->seats[team].member->token.text);
        sp_viewer_send_message(players[team].viewer, &message, SP_SEND_RELIABLE);
    }
    sp_phase_enter(room, spate_PHASE_LOBBY, sp_room_now(room) + SP_RELOAD_TIME);
    return true;
}

bool sp_rated_room_check_no_shows(const sp_client *client, sp_time now, sp_error *error) {
    sp_rate_limit trial = client->address->no_shows;
    return client->exempt || sp_rate_limit_spend(&trial, NO_SHOW_COST, FREE_NO_SHOWS, now) ||
           sp_fail(error, "Your address has missed several quick matches. Try again in a minute.");
}

void sp_rated_room_call_off(sp_room *room, const char *why) {
    for (int team = 0; team < room->settings.teams; team++) {
        sp_member *player = room->seats[team].member;
        if (!player) continue;
        if (player->viewer) sp_send_search_state(player->viewer, spate_SEARCH_CALLED_OFF, why);
        sp_members_drop(player, false);
    }
    sp_phase_set_end(room, SP_NEVER);
}

/* Those who have come move to the first seats, and the match is made for that many. */
static void close_up_seats(sp_room *room) {
    int teams = 0;
    for (int team = 0; team < room->settings.teams; team++) {
        sp_seat seat = room->seats[team];
        if (!seat.member) continue;
        room->seats[team].member = NULL;
        seat.member->team = teams;
        room->seats[teams++] = seat;
    }
    room->settings.teams = teams;
}

bool sp_rated_room_is_ready(sp_room *room) {
    if (room->phase_ends == SP_NEVER) return false;
    for (int team = 0; team < room->settings.teams; team++) {
        sp_member *player = room->seats[team].member;
        if (!player || player->viewer) continue;
        if (sp_room_now(room) < room->phase_ends) return false;
        sp_rate_limit_spend(&player->address->no_shows, NO_SHOW_COST, FREE_NO_SHOWS,
                            sp_room_now(room));
        sp_members_drop(player, false);
    }
    if (sp_room_players(room) < 2) {
        sp_rated_room_call_off(room, "The others did not come.");
        return false;
    }
    close_up_seats(room);
    return true;
}
