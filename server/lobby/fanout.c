#include "server/lobby/fanout.h"

#include "server/lobby/room.h"

#include <stdlib.h>

enum { LEAF_BYTES = 5 };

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

static void offer_field(sp_connection *viewer, const sp_label *label, sp_packet *packet) {
    sp_room *room = viewer->room;
    if (viewer->shown_field != label->index || viewer->pace.behind || viewer->writing) return;
    if (!room->leaves) room->leaves = encode_leaves(&sp_live_arena(room->live)->tree);
    if (!viewer->has_leaves) sp_connection_send(viewer, room->leaves, SP_VITAL);
    viewer->has_leaves = true;
    sp_connection_send(viewer, packet, SP_PICTURES);
}

static void offer(sp_connection *viewer, const sp_label *label, sp_packet *packet) {
    if (label->kind == SP_FIELD_VIEW)
        offer_field(viewer, label, packet);
    else if (sp_pace_accept(&viewer->pace, label) &&
             !sp_connection_send(viewer, packet, SP_PICTURES))
        sp_pace_fall_behind(&viewer->pace, viewer->lobby->now);
}

void sp_fanout(sp_room *room) {
    sp_connection *viewer;
    sp_label label;
    /* A match that outruns this loop must not keep the thread from its sockets for ever. */
    for (int left = 4 * SP_FRAMES_PER_SECOND * SP_STREAMS; left > 0; left--) {
        sp_packet *packet = sp_live_receive(room->live, &label);
        if (!packet) break;
        for (int team = 0; team < room->settings.teams; team++) /* players before any crowd */
            if (room->seats[team].connection) offer(room->seats[team].connection, &label, packet);
        SP_EACH_MEMBER(viewer, room)
            if (viewer->team == SP_NO_TEAM) offer(viewer, &label, packet);
        sp_packet_release(packet);
    }
    sp_demand demand = {0};
    SP_EACH_MEMBER(viewer, room) {
        sp_connection_review(viewer);
        sp_pace_add_demand(&viewer->pace, &demand);
        if (viewer->shown_field != SP_NO_TEAM && !viewer->pace.behind)
            demand.fields |= 1U << viewer->shown_field;
    }
    sp_live_demand(room->live, demand);
}
