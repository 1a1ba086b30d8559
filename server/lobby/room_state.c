#include "server/lobby/room_state.h"

#include "common/text/text.h"
#include "server/lobby/channel.h"
#include "server/lobby/replay_room.h"
#include "server/lobby/room.h"
#include "server/lobby/segment_publisher.h"
#include "server/lobby/spectator_delay.h"
#include "server/stream/match_messages.h"

#define CHANGE_GAP (50 * SP_MILLISECOND)
#define COUNT_GAP SP_SECOND

spate_RoomInfo sp_room_state_summary(const spate_Room *state) {
    spate_RoomInfo info = {.phase = state->phase,
                           .teams = state->seats_count,
                           .locked = state->locked,
                           .replay = state->replay};
    for (int team = 0; team < state->seats_count; team++)
        info.players += state->seats[team].member != 0;
    SP_TEXT_SET(info.name, state->name);
    SP_TEXT_SET(info.map, state->map);
    SP_TEXT_SET(info.broadcast, state->broadcast);
    return info;
}

static void describe_seat(const sp_room *room, int team, spate_Seat *out) {
    const sp_seat *seat = &room->seats[team];
    *out = (spate_Seat){.member = seat->member.number,
                        .alliance = seat->alliance,
                        .ready = seat->ready,
                        .away = seat->member.number && !seat->connection};
    sp_room_name_team(room, team, out->name, sizeof out->name);
    if ((!seat->connection || (seat->idle && room->live)) && out->name[0])
        SP_TEXT_SET(out->bot, SP_BOT_NAMES[sp_room_steerer(room, team)]);
}

static void describe_match(const sp_room *room, spate_Room *state) {
    sp_time left = room->phase_ends == SP_NEVER ? 0 : room->phase_ends - room->lobby->now;
    *state = (spate_Room){.phase = room->phase,
                          .countdown_ms = (uint32_t)sp_max((int)(left / SP_MILLISECOND), 0),
                          .match = room->match_number,
                          .seats_count = (pb_size_t)room->settings.teams,
                          .spectator_delay = (uint32_t)room->spectator_delay,
                          .min_spectator_delay = (uint32_t)room->min_spectator_delay};
    SP_TEXT_SET(state->map, room->settings.map->name);
    sp_describe_rules(state, &room->settings.rules);
    for (int team = 0; team < room->settings.teams; team++)
        describe_seat(room, team, &state->seats[team]);
}

sp_packet *sp_room_state_state(const sp_room *room) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_room_tag};
    spate_Room *state = &message.kind.room;
    if (!room->cinema)
        describe_match(room, state);
    else if (!sp_replay_room_describe(room, state))
        return NULL;
    SP_TEXT_SET(state->name, room->name);
    state->unlisted = room->unlisted;
    state->locked = room->password.text[0];
    state->host = room->host ? room->host->member.number : 0;
    state->spectators = (uint32_t)sp_room_spectators(room);
    sp_segment_publisher_path(room, state->broadcast, sizeof state->broadcast);
    return sp_packet_of(&message);
}

void sp_room_state_send_effects(sp_connection *connection) {
    sp_packet *effects = connection->lobby->effects;
    if (!effects || connection->has_effects || connection->pace.chosen == SP_STATS_STREAM) return;
    connection->has_effects = true;
    sp_connection_send(connection, effects, SP_SEND_RELIABLE);
}

void sp_room_state_brief(sp_connection *connection) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_joined_tag,
                                   .kind.joined.member = connection->member.number};
    SP_TEXT_SET(message.kind.joined.room, connection->room->name);
    SP_TEXT_SET(message.kind.joined.name, connection->member.name);
    SP_TEXT_SET(message.kind.joined.token, connection->member.token.text);
    sp_connection_tell(connection, &message, SP_SEND_RELIABLE);
    sp_room_state_send_effects(connection);
    sp_channel_seat(connection);
}

void sp_room_state_changed(sp_room *room) {
    room->announce_at = sp_min64(room->announce_at, room->announced + CHANGE_GAP);
}

void sp_room_state_count_changed(sp_room *room) {
    room->announce_at = sp_min64(room->announce_at, room->announced + COUNT_GAP);
}

void sp_room_state_show(sp_room *room, sp_packet *packet) {
    sp_channel_show(room, &room->screen, packet);
    sp_spectator_delay_show(room, packet);
}

void sp_room_state_tell_room(sp_room *room, const spate_ServerMessage *message) {
    sp_packet *packet = sp_packet_of(message);
    sp_room_state_show(room, packet);
    sp_packet_release(packet);
}

void sp_room_state_announce(sp_room *room) {
    room->announced = room->lobby->now;
    room->announce_at = SP_NEVER;
    sp_packet *state = sp_room_state_state(room);
    if (state) sp_room_state_show(room, state);
    sp_packet_release(state);
}

/* A map of the catalog is encoded once, and the lobby keeps it. */
void sp_room_state_announce_map(sp_room *room) {
    const sp_named_map *named = room->settings.map;
    sp_packet *own = NULL;
    sp_packet **packet =
        room->own_map ? &own : &room->lobby->maps[named - room->lobby->config.catalog->maps];
    if (!*packet) *packet = sp_describe_map(named->name, &named->map);
    sp_room_state_show(room, *packet);
    sp_packet_release(own);
}

void sp_room_state_send_due(sp_room *room) {
    if (room->lobby->now >= room->announce_at) sp_room_state_announce(room);
}
