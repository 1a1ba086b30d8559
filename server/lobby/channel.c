#include "server/lobby/channel.h"

#include "server/lobby/room.h"
#include "server/lobby/room_state.h"
#include "server/lobby/segment_publisher.h"
#include "server/lobby/spectator_delay.h"

sp_screen *sp_screen_of_public(sp_room *room) {
    return room->gallery ? sp_gallery_screen(room->gallery) : &room->screen;
}

sp_live *sp_screen_live(const sp_room *room, const sp_screen *screen) {
    return screen == &room->screen ? room->live : sp_gallery_live(room->gallery);
}

/* Returns how the packet is to be sent. */
static sp_urgency remember(sp_screen *screen, sp_packet *packet) {
    spate_ServerMessage message;
    if (!sp_packet_decode(packet, &message, &(sp_error){{0}})) return SP_PASSING;
    switch (message.which_kind) {
    case spate_ServerMessage_map_tag:
        screen->cells = (int)(message.kind.map.width * message.kind.map.height);
        sp_packet_replace(&screen->map, packet);
        return SP_VITAL;
    case spate_ServerMessage_room_tag:
        screen->summary = sp_news_summary(&message.kind.room);
        if (message.kind.room.phase != spate_PHASE_RESULT) sp_packet_replace(&screen->result, NULL);
        sp_packet_replace(&screen->state, packet);
        return SP_LATEST;
    case spate_ServerMessage_timeline_tag:
        sp_packet_replace(&screen->timeline, packet);
        return SP_VITAL;
    case spate_ServerMessage_result_tag:
        sp_packet_replace(&screen->result, packet);
        return SP_VITAL;
    default: return SP_PASSING;
    }
}

void sp_screen_show(sp_room *room, sp_screen *screen, sp_packet *packet) {
    sp_urgency urgency = packet ? remember(screen, packet) : SP_VITAL;
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (member->screen == screen) sp_connection_send(member, packet, urgency);
    if (packet && screen == sp_screen_of_public(room)) sp_publisher_show(room, packet);
}

static void restart_viewer(sp_connection *viewer) {
    sp_pace_restart(&viewer->pace, viewer->screen->cells);
    viewer->has_leaves = false;
}

void sp_screen_restart(sp_room *room, sp_screen *screen) {
    sp_packet_replace(&screen->leaves, NULL);
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (member->screen == screen) restart_viewer(member);
    if (screen == sp_screen_of_public(room)) sp_publisher_restart(room);
}

void sp_screen_seat(sp_connection *member) {
    sp_room *room = member->room;
    bool insider = member->team != SP_NO_TEAM || sp_room_is_host(room, member);
    sp_screen *screen = insider ? &room->screen : sp_screen_of_public(room);
    const sp_screen *old = member->screen;
    if (screen == old) return;
    member->screen = screen;
    restart_viewer(member);
    if (screen->map && (!old || old->map != screen->map))
        sp_connection_send(member, screen->map, SP_VITAL);
    if (screen->timeline) sp_connection_send(member, screen->timeline, SP_VITAL);
    sp_packet *state =
        screen == &room->screen ? sp_news_state(room) : sp_packet_hold(screen->state);
    if (state) sp_connection_send(member, state, SP_LATEST);
    sp_packet_release(state);
    if (screen->result && (!old || old->result != screen->result))
        sp_connection_send(member, screen->result, SP_VITAL);
}

void sp_screen_copy(sp_screen *to, const sp_screen *from) {
    *to = (sp_screen){.map = sp_packet_hold(from->map),
                      .state = sp_packet_hold(from->state),
                      .result = sp_packet_hold(from->result),
                      .cells = from->cells,
                      .summary = from->summary};
}

void sp_screen_clear(sp_screen *screen) {
    sp_packet *packets[] = {screen->map, screen->timeline, screen->state, screen->result,
                            screen->leaves};
    for (int i = 0; i < SP_COUNT(packets); i++)
        sp_packet_release(packets[i]);
    *screen = (sp_screen){0};
}
