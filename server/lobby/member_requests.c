#include "server/lobby/requests.h"

#include "common/text/text.h"
#include "server/lobby/channel.h"
#include "server/lobby/idle.h"
#include "server/lobby/room.h"
#include "server/lobby/room_state.h"
#include "server/lobby/seats.h"
#include "server/lobby/segment_publisher.h"

/* An address may be a household or a hall, so it gets as much as a few members. */
enum { CHAT_BURST = 5, MEMBERS_OF_AN_ADDRESS = 4 };
#define CHAT_COST SP_SECOND

bool sp_request_check_team(sp_connection *connection, uint32_t team) {
    int teams = connection->room->settings.teams;
    if (connection->room->cinema)
        return sp_connection_reject_request(connection, spate_REASON_NOT_ALLOWED,
                                            "A replay has no seats or fields.");
    return team < (uint32_t)teams ||
           sp_connection_reject_request(connection, spate_REASON_BAD_VALUE,
                                        "Teams are numbered from 0 to %d.", teams - 1);
}

static bool set_detail(sp_connection *connection, spate_Detail detail) {
    if (!sp_flow_control_choose(&connection->pace, detail, connection->screen->cells,
                                connection->lobby->now))
        return sp_connection_reject_request(connection, spate_REASON_BAD_VALUE,
                                            "There is no detail %d.", (int)detail);
    sp_room_state_send_effects(connection);
    return true;
}

static bool set_ready(sp_connection *connection, bool ready) {
    sp_room *room = connection->room;
    if (connection->team == SP_NO_TEAM)
        return sp_connection_reject_request(connection, spate_REASON_NOT_ALLOWED,
                                            "Take a seat first.");
    if (room->live) return true; /* it crossed with the start */
    sp_seat *seat = &room->seats[connection->team];
    seat->ready = ready;
    if (!ready || !seat->waiting_since) seat->waiting_since = ready ? room->lobby->now : 0;
    sp_room_state_changed(room);
    return true;
}

static bool take_seat(sp_connection *connection, uint32_t team) {
    if (!sp_request_check_team(connection, team)) return false;
    sp_error error;
    spate_Reason refusal = sp_seats_take(connection, (int)team, &error);
    if (refusal) return sp_connection_reject_request(connection, refusal, "%s", error.text);
    sp_channel_seat(connection);
    return true;
}

static bool stand(sp_connection *connection) {
    if (connection->team != SP_NO_TEAM)
        sp_seats_vacate(connection->room, connection->team, SP_SEAT_GIVEN_UP);
    sp_channel_seat(connection);
    return true;
}

static bool check_chat(sp_connection *connection, const char *text) {
    int characters = sp_text_characters(text);
    if (characters < 0)
        return sp_connection_reject_request(connection, spate_REASON_BAD_TEXT,
                                            "Chat must be UTF-8 text with no control characters.");
    if (characters > SP_MAX_CHAT_CHARACTERS)
        return sp_connection_reject_request(connection, spate_REASON_BAD_TEXT,
                                            "A line may have at most %d characters.",
                                            SP_MAX_CHAT_CHARACTERS);
    if (connection->member.muted)
        return sp_connection_reject_request(connection, spate_REASON_NOT_ALLOWED,
                                            "The host has muted you.");
    sp_time now = connection->lobby->now;
    if (!sp_rate_limit_spend(&connection->member.chat, CHAT_COST, CHAT_BURST, now))
        return sp_connection_reject_request(connection, spate_REASON_TOO_FAST,
                                            "Slow down: one line a second.");
    return sp_connection_is_exempt(connection) ||
           sp_rate_limit_spend(&connection->guard->chat, CHAT_COST / MEMBERS_OF_AN_ADDRESS,
                               CHAT_BURST * MEMBERS_OF_AN_ADDRESS, now) ||
           sp_connection_reject_request(connection, spate_REASON_TOO_FAST,
                                        "Slow down: %d lines a second from one address.",
                                        MEMBERS_OF_AN_ADDRESS);
}

/* Spectators are each other's allies. */
static bool hears_allied_chat(const sp_connection *listener, const sp_connection *speaker) {
    if (listener->team == SP_NO_TEAM || speaker->team == SP_NO_TEAM)
        return listener->team == speaker->team;
    return sp_room_are_allies(speaker->room, listener->team, speaker->team);
}

/* Word from the present waits its turn for delayed spectators. Theirs can spoil nothing. */
static void pass_on(sp_connection *speaker, sp_packet *line, bool to_allies) {
    sp_room *room = speaker->room;
    bool delayed = speaker->screen != &room->screen;
    if (!to_allies && !delayed) {
        sp_room_state_show(room, line);
        return;
    }
    sp_connection *listener;
    SP_EACH_MEMBER(listener, room)
        if ((delayed || listener->screen == speaker->screen) &&
            (!to_allies || hears_allied_chat(listener, speaker)))
            sp_connection_send(listener, line, SP_SEND_DROPPABLE);
    if (!to_allies) sp_segment_publisher_show(room, line);
}

static bool chat(sp_connection *connection, spate_Chat *said) {
    sp_text_trim(said->text);
    if (!said->text[0] || !check_chat(connection, said->text)) return false;
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_chat_line_tag,
                                   .kind.chat_line = {.team = connection->team,
                                                      .to_allies = said->to_allies,
                                                      .member = connection->member.number}};
    connection->member.has_spoken = true;
    spate_ChatLine *line = &message.kind.chat_line;
    sp_text_copy(line->name, sizeof line->name, connection->member.name);
    sp_text_copy(line->text, sizeof line->text, said->text);
    sp_room *room = connection->room;
    if (room->recording && !said->to_allies)
        room->lobby->services.archive.chat(room->recording, line->team, line->name, line->text);
    sp_packet *packet = sp_packet_of(&message);
    pass_on(connection, packet, said->to_allies);
    sp_packet_release(packet);
    return true;
}

static bool show_field(sp_connection *connection, const spate_ShowField *wish) {
    const sp_live_match *live = connection->room->live;
    connection->shown_field = SP_NO_TEAM;
    if (!wish->shown) return true;
    if (!sp_request_check_team(connection, wish->team)) return false;
    if (connection->screen != &connection->room->screen)
        return sp_connection_reject_request(connection, spate_REASON_NOT_ALLOWED,
                                            "Fields are not shown to delayed spectators.");
    if (live && sp_live_state_of(live) == SP_LIVE_READY &&
        sp_live_arena(live)->tree.leaf_count > SP_MAX_SHOWN_LEAVES)
        return sp_connection_reject_request(
            connection, spate_REASON_TOO_LARGE,
            "This map's field has more than the %s leaves that can be shown.",
            sp_grouped(SP_MAX_SHOWN_LEAVES).text);
    connection->shown_field = (int)wish->team;
    return true;
}

static bool fire(sp_connection *connection, spate_Aura aura) {
    const sp_room *room = connection->room;
    if (!room->settings.rules.powers || connection->team == SP_NO_TEAM)
        return sp_connection_reject_request(
            connection, spate_REASON_NOT_ALLOWED,
            "Only players can throw, and only under the rule powers.");
    if (aura == spate_AURA_NONE || (unsigned)aura >= SP_AURA_KINDS)
        return sp_connection_reject_request(connection, spate_REASON_BAD_VALUE,
                                            "There is no aura %d.", (int)aura);
    if (room->phase == spate_PHASE_PLAYING)
        sp_live_fire(room->live, connection->team, (sp_aura)aura);
    return true;
}

bool sp_request_of_member(sp_connection *connection, spate_ClientMessage *message) {
    if (message->which_kind != spate_ClientMessage_set_detail_tag)
        sp_idle_note_activity(connection);
    switch (message->which_kind) {
    case spate_ClientMessage_set_detail_tag:
        return set_detail(connection, message->kind.set_detail.detail);
    case spate_ClientMessage_ready_tag: return set_ready(connection, message->kind.ready.ready);
    case spate_ClientMessage_take_seat_tag:
        return take_seat(connection, message->kind.take_seat.team);
    case spate_ClientMessage_stand_tag: return stand(connection);
    case spate_ClientMessage_chat_tag: return chat(connection, &message->kind.chat);
    case spate_ClientMessage_show_field_tag:
        return show_field(connection, &message->kind.show_field);
    case spate_ClientMessage_fire_tag: return fire(connection, message->kind.fire.aura);
    default: return sp_request_of_host(connection, message);
    }
}
