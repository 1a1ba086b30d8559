#include "server/lobby/fanout.h"

#include "server/lobby/channel.h"
#include "server/lobby/room.h"
#include "server/lobby/segment_publisher.h"

#include <stdlib.h>

enum { LEAF_BYTES = 5 };
enum { SLOWED_STRAIN = 2 }; /* the two finest streams are most of the cost of encoding */

static sp_packet *encode_leaves(const sp_quadtree *tree) {
    size_t size = (size_t)LEAF_BYTES * tree->leaf_count;
    uint8_t *bytes = malloc(size);
    if (!bytes) return NULL;
    uint8_t *out = bytes;
    for (const sp_leaf *leaf = tree->leaves; leaf < tree->leaves + tree->leaf_count; leaf++) {
        *out++ = (uint8_t)leaf->x;
        *out++ = (uint8_t)(leaf->x >> 8);
        *out++ = (uint8_t)leaf->y;
        *out++ = (uint8_t)(leaf->y >> 8);
        *out++ = (uint8_t)leaf->side;
    }
    spate_ServerMessage message = {.which_kind = spate_ServerMessage_leaves_tag,
                                   .kind.leaves = {{bytes, size}}};
    sp_packet *packet = sp_packet_of(&message);
    free(bytes);
    return packet;
}

static void offer_field(sp_connection *viewer, const sp_frame_info *label, sp_packet *packet) {
    sp_channel *screen = viewer->screen;
    if (viewer->shown_field != label->index || viewer->pace.behind || viewer->writing) return;
    if (!screen->leaves) screen->leaves = encode_leaves(&sp_live_arena(viewer->room->live)->tree);
    if (!viewer->has_leaves) sp_connection_send(viewer, screen->leaves, SP_SEND_RELIABLE);
    viewer->has_leaves = true;
    sp_connection_send(viewer, packet, SP_SEND_FRAME);
}

static void offer_frame(sp_connection *viewer, const sp_frame_info *label, sp_packet *packet) {
    sp_lobby *lobby = viewer->lobby;
    if (!sp_flow_control_accept(&viewer->pace, label)) return;
    if (sp_connection_send(viewer, packet, SP_SEND_FRAME)) {
        lobby->counts.frames_sent++;
        return;
    }
    lobby->counts.skips++;
    sp_flow_control_fall_behind(&viewer->pace, lobby->now);
}

static void offer(sp_connection *viewer, const sp_channel *screen, const sp_frame_info *label,
                  sp_packet *packet) {
    if (!viewer || viewer->screen != screen) return;
    if (label->kind == SP_FIELD_VIEW)
        offer_field(viewer, label, packet);
    else
        offer_frame(viewer, label, packet);
}

static sp_demand gather_demand(sp_room *room, const sp_channel *screen) {
    sp_demand demand = {0};
    int strain = room->lobby->strain.level;
    if (room->live && sp_live_is_slowed(room->live)) strain = sp_max(strain, SLOWED_STRAIN);
    sp_connection *viewer;
    SP_EACH_MEMBER(viewer, room) {
        if (viewer->screen != screen) continue;
        sp_connection_review(viewer);
        sp_flow_control_ration(&viewer->pace, viewer->team == SP_NO_TEAM ? strain : 0);
        sp_flow_control_add_demand(&viewer->pace, &demand);
        if (viewer->shown_field != SP_NO_TEAM && !viewer->pace.behind)
            demand.fields |= 1U << viewer->shown_field;
    }
    if (screen == sp_channel_of_public(room)) sp_segment_publisher_add_demand(room, &demand);
    return demand;
}

void sp_fanout(sp_room *room, sp_channel *screen) {
    sp_live_match *live = sp_channel_live(room, screen);
    sp_frame_info label;
    /* A match that outruns this loop must not keep the thread from its sockets for ever. */
    for (int left = 4 * SP_FRAMES_PER_SECOND * SP_STREAMS; left > 0; left--) {
        sp_packet *packet = sp_live_receive(live, &label);
        if (!packet) break;
        for (int team = 0; team < room->settings.teams; team++) /* players before any crowd */
            offer(room->seats[team].connection, screen, &label, packet);
        sp_connection *viewer;
        SP_EACH_MEMBER(viewer, room)
            if (viewer->team == SP_NO_TEAM) offer(viewer, screen, &label, packet);
        if (screen == sp_channel_of_public(room)) sp_segment_publisher_offer(room, &label, packet);
        sp_packet_release(packet);
    }
    sp_live_demand(live, gather_demand(room, screen));
}
