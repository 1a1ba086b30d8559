#include "server/lobby/listing.h"

#include "common/text/text.h"
#include "server/lobby/channel.h"
#include "server/lobby/parts.h"
#include "server/lobby/room.h"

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

void sp_listing_maps(sp_connection *connection, uint32_t skip) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_map_list_tag,
                                   .kind.map_list.skip = skip};
    spate_MapList *list = &message.kind.map_list;
    list->maps_count =
        list_maps(connection->lobby->config.catalog, skip, list->maps, SP_COUNT(list->maps));
    sp_connection_tell(connection, &message, SP_SEND_DROPPABLE);
}

sp_packet *sp_listing_welcome(const sp_lobby *lobby) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_welcome_tag};
    spate_Welcome *welcome = &message.kind.welcome;
    *welcome =
        (spate_Welcome){.version = SP_PROTOCOL_VERSION,
                        .release = SP_RELEASE,
                        .upload_bytes = lobby->config.allows_uploads ? SP_MAX_UPLOAD_BYTES : 0,
                        .recordings = lobby->services.archive.recorder};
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

static bool is_listed(sp_room *room, const sp_connection *asker) {
    return sp_channel_of_public(room)->state && (!room->unlisted || asker->is_operator);
}

/* Rooms are listed as spectators see them, which may be some time behind. */
void sp_listing_rooms(sp_connection *connection) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_room_list_tag,
                                   .kind.room_list.total = 0};
    spate_RoomList *list = &message.kind.room_list;
    sp_room *room;
    TAILQ_FOREACH(room, &connection->lobby->rooms, in_lobby)
        list->total += is_listed(room, connection);
    sp_packet *parts = sp_packet_create(0);
    TAILQ_FOREACH(room, &connection->lobby->rooms, in_lobby) {
        if (!is_listed(room, connection)) continue;
        if (list->rooms_count == SP_COUNT(list->rooms)) {
            sp_parts_append(&parts, &message);
            list->skip += list->rooms_count;
            list->rooms_count = 0;
        }
        spate_RoomInfo *info = &list->rooms[list->rooms_count++];
        *info = sp_channel_of_public(room)->summary;
        info->spectators = (uint32_t)sp_room_spectators(room);
        if (!room->gallery) info->players = (uint32_t)sp_room_players(room);
    }
    sp_parts_append(&parts, &message);
    /* A long list is this client's own memory, so one who does not read cannot pile them up. */
    if (!list->skip || !connection->writing || !connection->outbox.count)
        sp_connection_send(connection, parts, SP_SEND_DROPPABLE);
    sp_packet_release(parts);
}

void sp_listing_recordings(sp_connection *connection, uint32_t skip) {
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_recording_list_tag,
                                   .kind.recording_list.total = 0};
    const sp_recorder_ops *archive = &connection->lobby->services.archive;
    if (archive->recorder) archive->list(archive->recorder, skip, &message.kind.recording_list);
    sp_connection_tell(connection, &message, SP_SEND_DROPPABLE);
}
