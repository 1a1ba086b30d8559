#include "server/room/room_list.h"

#include "server/room/room_state.h"

void sp_room_list_visit(const sp_room_registry *registry, bool with_unlisted,
                        sp_room_visitor *visit, void *context) {
    const sp_room *room;
    SP_EACH_ROOM(room, registry) {
        const sp_publication *state =
            sp_channel_latest(sp_room_public_channel(room), SP_PUBLISH_STATE);
        if (!state || (room->unlisted && !with_unlisted)) continue;
        spate_RoomInfo info = state->summary;
        info.spectators = (uint32_t)sp_room_spectators(room);
        if (!room->delay) info.players = (uint32_t)sp_room_players(room);
        visit(context, &info, room);
    }
}

bool sp_room_is_unlisted(const sp_room *room) {
    return room->unlisted;
}

int sp_member_team(const sp_member *member) {
    return member->team;
}
