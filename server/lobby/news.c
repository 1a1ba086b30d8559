#include "server/lobby/news.h"

#include "common/base/text.h"
#include "server/lobby/room.h"
#include "server/match/describe.h"

#define CHANGE_GAP (50 * SP_MILLISECOND)
#define COUNT_GAP SP_SECOND
#define ROSTER_GAP SP_SECOND

static pb_size_t list_maps(const sp_catalog *catalog, uint32_t skip, spate_MapInfo *list,
                           int most) {
    pb_size_t count = 0;
    for (uint32_t i = skip; i < (uint32_t)catalog->count && count < most; i++) {
        const sp_named_map *named = &catalog->maps[i];
        spate_MapInfo *info = &list[count++];
        *info = (spate_MapInfo){.width = (uint32_t)named->map.width,
                                .height = (uint32_t)named->map.height};
        SP_TEXT_SET(info->name, named->name);
        SP_TEXT_SET(info->title, named->map.look.title);
    }
    return count;
}

void sp_news_list_maps(sp_connection *connection, uint32_t skip) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_map_list_tag,
                                   .kind.map_list.skip = skip};
    spate_MapList *list = &message.kind.map_list;
    list->maps_count =
        list_maps(connection->lobby->config.catalog, skip, list->maps, SP_COUNT(list->maps));
    sp_connection_tell(connection, &message, SP_PASSING);
}

sp_packet *sp_news_welcome(const sp_lobby *lobby) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_welcome_tag};
    spate_Welcome *welcome = &message.kind.welcome;
    *welcome = (spate_Welcome){.version = SP_PROTOCOL_VERSION, .release = SP_RELEASE};
    welcome->map_count = (uint32_t)lobby->config.catalog->count;
    welcome->maps_count =
        list_maps(lobby->config.catalog, 0, welcome->maps, SP_COUNT(welcome->maps));
    sp_rules usual = sp_rules_default();
    for (const sp_option *rule = SP_RULE_OPTIONS; rule->name; rule++) {
        spate_RuleInfo *info = &welcome->rules[welcome->rules_count++];
        *info = (spate_RuleInfo){.least = (int32_t)rule->least,
                                 .most = (int32_t)rule->most,
                                 .usual = sp_rule_value(&usual, rule)};
        SP_TEXT_SET(info->name, rule->name);
        SP_TEXT_SET(info->help, rule->help);
    }
    for (; SP_BOT_NAMES[welcome->bots_count]; welcome->bots_count++)
        SP_TEXT_SET(welcome->bots[welcome->bots_count], SP_BOT_NAMES[welcome->bots_count]);
    return sp_packet_of(&message);
}

void sp_news_list_rooms(sp_connection *connection) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_room_list_tag};
    spate_RoomList *list = &message.kind.room_list;
    list->rooms_count = 0;
    const sp_room *room;
    TAILQ_FOREACH(room, &connection->lobby->rooms, in_lobby) {
        if (list->rooms_count == SP_COUNT(list->rooms)) break;
        if (room->unlisted && !connection->is_operator) continue;
        spate_RoomInfo *info = &list->rooms[list->rooms_count++];
        *info = (spate_RoomInfo){.phase = room->phase,
                                 .teams = (uint32_t)room->settings.teams,
                                 .players = (uint32_t)sp_room_players(room),
                                 .spectators = (uint32_t)sp_room_spectators(room),
                                 .locked = room->password.text[0]};
        SP_TEXT_SET(info->name, room->name);
        SP_TEXT_SET(info->map, room->settings.map->name);
    }
    sp_connection_tell(connection, &message, SP_PASSING);
}

/* The lobby keeps holding it. */
static sp_packet *map_packet(const sp_room *room) {
    sp_packet **packet = &room->lobby->maps[room->settings.map - room->lobby->config.catalog->maps];
    if (!*packet) *packet = sp_describe_map(room->settings.map->name, &room->settings.map->map);
    return *packet;
}

static void describe_seat(const sp_room *room, int team, spate_Seat *out) {
    const sp_seat *seat = &room->seats[team];
    *out = (spate_Seat){.member = seat->member.number,
                        .alliance = seat->alliance,
                        .ready = seat->ready,
                        .away = seat->member.number && !seat->connection};
    sp_room_name_team(room, team, out->name, sizeof out->name);
    if (!seat->connection && out->name[0])
        SP_TEXT_SET(out->bot, SP_BOT_NAMES[sp_room_steerer(room, team)]);
}

static sp_packet *state_packet(const sp_room *room) {
    sp_time left = room->phase_ends == SP_NEVER ? 0 : room->phase_ends - room->lobby->now;
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_room_tag};
    spate_Room *state = &message.kind.room;
    *state = (spate_Room){.unlisted = room->unlisted,
                          .locked = room->password.text[0],
                          .phase = room->phase,
                          .countdown_ms = (uint32_t)sp_max((int)(left / SP_MILLISECOND), 0),
                          .match = room->match_number,
                          .host = room->host ? room->host->member.number : 0,
                          .seats_count = (pb_size_t)room->settings.teams,
                          .spectators = (uint32_t)sp_room_spectators(room)};
    SP_TEXT_SET(state->name, room->name);
    SP_TEXT_SET(state->map, room->settings.map->name);
    sp_describe_rules(state, &room->settings.rules);
    for (int team = 0; team < room->settings.teams; team++)
        describe_seat(room, team, &state->seats[team]);
    return sp_packet_of(&message);
}

void sp_news_brief(sp_connection *connection) {
    const sp_room *room = connection->room;
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_joined_tag,
                                   .kind.joined.member = connection->member.number};
    SP_TEXT_SET(message.kind.joined.room, room->name);
    SP_TEXT_SET(message.kind.joined.name, connection->member.name);
    SP_TEXT_SET(message.kind.joined.token, connection->member.token.text);
    sp_connection_tell(connection, &message, SP_VITAL);
    sp_connection_send(connection, map_packet(room), SP_VITAL);
    sp_packet *state = state_packet(room);
    sp_connection_send(connection, state, SP_LATEST);
    sp_packet_release(state);
    if (room->phase == spate_PHASE_RESULT) sp_connection_send(connection, room->result, SP_VITAL);
}

void sp_news_changed(sp_room *room) {
    room->announce_at = sp_earlier(room->announce_at, room->announced + CHANGE_GAP);
}

void sp_news_count_changed(sp_room *room) {
    room->announce_at = sp_earlier(room->announce_at, room->announced + COUNT_GAP);
}

void sp_news_tell_all(sp_room *room, sp_packet *packet, sp_urgency urgency) {
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        sp_connection_send(member, packet, urgency);
}

void sp_news_announce(sp_room *room) {
    room->announced = room->lobby->now;
    room->announce_at = SP_NEVER;
    sp_packet *state = state_packet(room);
    sp_news_tell_all(room, state, SP_LATEST);
    sp_packet_release(state);
}

void sp_news_announce_map(sp_room *room) {
    sp_news_tell_all(room, map_packet(room), SP_VITAL);
}

static void list_member(spate_Roster *roster, const sp_connection *member) {
    if (roster->members_count == SP_COUNT(roster->members)) return;
    spate_Member *out = &roster->members[roster->members_count++];
    *out = (spate_Member){
        .member = member->member.number,
        .team = member->team,
        .lag_ms = (uint32_t)(sp_pace_lag(&member->pace, member->lobby->now) / SP_MILLISECOND),
        .muted = member->member.muted};
    SP_TEXT_SET(out->name, member->member.name);
}

static void send_roster(sp_room *room) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_roster_tag,
                                   .kind.roster.members_count = 0};
    for (int team = 0; team < room->settings.teams; team++)
        if (room->seats[team].connection)
            list_member(&message.kind.roster, room->seats[team].connection);
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (member->team == SP_NO_TEAM) list_member(&message.kind.roster, member);
    SP_EACH_MEMBER(member, room)
        if (member == room->host || member->is_operator)
            sp_connection_tell(member, &message, SP_PASSING);
}

void sp_news_send_due(sp_room *room) {
    sp_time now = room->lobby->now;
    if (now >= room->announce_at) sp_news_announce(room);
    if (now < room->next_roster) return;
    room->next_roster = now + ROSTER_GAP;
    send_roster(room);
}
