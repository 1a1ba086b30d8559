#include "server/lobby/channel.h"

#include "server/lobby/room.h"
#include "server/lobby/room_state.h"
#include "server/lobby/segment_publisher.h"
#include "server/lobby/spectator_delay.h"

sp_channel *sp_channel_of_public(sp_room *room) {
    return room->gallery ? sp_spectator_delay_screen(room->gallery) : &room->screen;
}

sp_live_match *sp_channel_live(const sp_room *room, const sp_channel *screen) {
    return screen == &room->screen ? room->live : sp_spectator_delay_live(room->gallery);
}

/* Returns how the packet is to be sent. */
static sp_delivery remember(sp_channel *screen, sp_packet *packet) {
    spate_ServerMessage message;
    if (!sp_packet_decode(packet, &message, &(sp_error){{0}})) return SP_SEND_DROPPABLE;
    switch (message.which_kind) {
    case spate_ServerMessage_map_tag:
        screen->cells = (int)(message.kind.map.width * message.kind.map.height);
        sp_packet_replace(&screen->map, packet);
        return SP_SEND_RELIABLE;
    case spate_ServerMessage_room_tag:
        screen->summary = sp_room_state_summary(&message.kind.room);
        if (message.kind.room.phase != spate_PHASE_RESULT) sp_packet_replace(&screen->result, NULL);
        sp_packet_replace(&screen->state, packet);
        return SP_SEND_COALESCE;
    case spate_ServerMessage_timeline_tag:
        sp_packet_replace(&screen->timeline, packet);
        return SP_SEND_RELIABLE;
    case spate_ServerMessage_result_tag:
        sp_packet_replace(&screen->result, packet);
        return SP_SEND_RELIABLE;
    default: return SP_SEND_DROPPABLE;
    }
}

void sp_channel_show(sp_room *room, sp_channel *screen, sp_packet *packet) {
    sp_delivery urgency = packet ? remember(screen, packet) : SP_SEND_RELIABLE;
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (member->screen == screen) sp_connection_send(member, packet, urgency);
    if (packet && screen == sp_channel_of_public(room)) sp_segment_publisher_show(room, packet);
}

static void restart_viewer(sp_connection *viewer) {
    sp_flow_control_restart(&viewer->pace, viewer->screen->cells);
    viewer->has_leaves = false;
}

void sp_channel_restart(sp_room *room, sp_channel *screen) {
    sp_packet_replace(&screen->leaves, NULL);
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (member->screen == screen) restart_viewer(member);
    if (screen == sp_channel_of_public(room)) sp_segment_publisher_restart(room);
}

void sp_channel_seat(sp_connection *member) {
    sp_room *room = member->room;
    bool insider = member->team != SP_NO_TEAM || sp_room_is_host(room, member);
    sp_channel *screen = insider ? &room->screen : sp_channel_of_public(room);
    const sp_channel *old = member->screen;
    if (screen == old) return;
    member->screen = screen;
    restart_viewer(member);
    if (screen->map && (!old || old->map != screen->map))
        sp_connection_send(member, screen->map, SP_SEND_RELIABLE);
    if (screen->timeline) sp_connection_send(member, screen->timeline, SP_SEND_RELIABLE);
    sp_packet *state =
        screen == &room->screen ? sp_room_state_state(room) : sp_packet_retain(screen->state);
    if (state) sp_connection_send(member, state, SP_SEND_COALESCE);
    sp_packet_release(state);
    if (screen->result && (!old || old->result != screen->result))
        sp_connection_send(member, screen->result, SP_SEND_RELIABLE);
}

void sp_channel_copy(sp_channel *to, const sp_channel *from) {
    *to = (sp_channel){.map = sp_packet_retain(from->map),
                       .state = sp_packet_retain(from->state),
                       .result = sp_packet_retain(from->result),
                       .cells = from->cells,
                       .summary = from->summary};
}

void sp_channel_clear(sp_channel *screen) {
    sp_packet *packets[] = {screen->map, screen->timeline, screen->state, screen->result,
                            screen->leaves};
    for (int i = 0; i < SP_COUNT(packets); i++)
        sp_packet_release(packets[i]);
    *screen = (sp_channel){0};
}
